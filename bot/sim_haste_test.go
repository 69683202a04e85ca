package bot_test

import "time"

// playHaste has people write before lull has finished. No fault could excuse a lost answer.
func (sim *simulation) playHaste() {
	sim.rules.HeadStart, sim.rules.MaxRestarts = sim.oneIn(2), 1+sim.below(2)
	sim.rules.Window.MaxWait = 2 * maxWait // so that the restarts run out before the cap
	sim.canRemove = true
	sim.playScenes(
		func() { sim.ask(sim.reachFinalTurn(""), "") },
		func() { sim.ask(sim.reachFinalTurn(wishMail), "") },
		func() { sim.reachFinalTurn(""); sim.editLast() },
		sim.writePastTheCap,
		sim.keepWriting,
		func() { sim.writeAfterReply(askerInPrivate("ann"), sim.upTo(s), continuation) },
		func() { sim.writeAfterReply(askerInPrivate("ann"), sim.upTo(s), reactionToReply) },
		func() { sim.writeAfterReply(askerInPrivate("ann"), 5*s+sim.upTo(3*s), continuation) },
		func() { sim.writeAfterReply(askerInGroup("ann"), sim.upTo(s), reactionToReply) },
		sim.stopBesideAnother,
	)
	sim.finish()
}

// reachFinalTurn uses up a burst's restarts, and returns while the model works on it.
func (sim *simulation) reachFinalTurn(wish string) simAsker {
	asker := sim.anywhere("ann")
	sim.modelAlways(modelPlan{takes: 3*s + sim.upTo(s)})
	for range sim.rules.MaxRestarts + 1 {
		sim.ask(asker, wish)
		wait(quiet + sim.upTo(s))
	}
	return asker
}

func (sim *simulation) writePastTheCap() {
	asker, limit := sim.anywhere("ann"), sim.rules.Window.MaxWait
	sim.modelAlways(modelPlan{takes: limit + 2*s})
	sim.ask(asker, "")
	wait(limit + sim.upTo(s))
	sim.modelAlways(modelPlan{takes: sim.upTo(s)})
	sim.ask(asker, "")
}

// keepWriting leaves it to chance whether the restarts or the cap save an answer.
func (sim *simulation) keepWriting() {
	const nudges = 5
	asker := sim.anywhere("ann")
	sim.modelAlways(modelPlan{takes: 4*s + sim.upTo(4*s)})
	for range nudges {
		sim.ask(asker, "")
		wait(quiet + sim.upTo(4*s))
	}
}

// writeAfterReply sends a line without a mention. If that leads to a removal, the first tries at it fail.
func (sim *simulation) writeAfterReply(asker simAsker, after time.Duration, judges judgement) {
	asker = sim.inNewTopic(asker)
	failures := 1 + sim.below(3)
	sim.locked(func() {
		sim.onRemove = func(_ int, id string) (v verdict) {
			if failures--; failures >= 0 {
				v.err = errDown
			}
			return sim.noteRemoval(id, v)
		}
	})
	sim.modelAlways(modelPlan{takes: sim.upTo(s), judges: judges})
	sim.ask(asker, "")
	sim.awaitPost()
	wait(after)
	sim.addAside(asker)
}

func (sim *simulation) stopBesideAnother() {
	ann := sim.inNewTopic(askerInGroup("ann"))
	bob := simAsker{ann.chat, "bob"}
	sim.modelAlways(modelPlan{takes: 3 * s})
	sim.ask(ann, "")
	sim.ask(bob, "")
	wait(sim.upTo(3 * s))
	sim.command(pickOne(sim, ann, bob), "/stop")
}
