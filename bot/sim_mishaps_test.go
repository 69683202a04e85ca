package bot_test

import (
	"time"

	"lull/bot"
)

// playMishaps aims each fault at the short while in which work is under way.
func (sim *simulation) playMishaps() {
	sim.workers, sim.rules.HeadStart = 2, sim.oneIn(2)
	sim.beLikeDiscord()
	sim.playScenes(sim.crashInEffect, sim.crashInSend, sim.crashInUpload, sim.crashUnderDraft, sim.holdUpSend,
		sim.wakeBesideSuccessor, sim.deliverTwice, sim.outlastDueTimes)
	sim.finish()
}

func (sim *simulation) crashAll(outage time.Duration) {
	sim.noteTrouble("a crash", outage)
	sim.killAll()
	wait(outage)
}

func (sim *simulation) crashInEffect() {
	sim.modelAlways(modelPlan{takes: sim.upTo(s), repeats: sim.below(2)})
	sim.onTool = func(*process) verdict { return verdict{takes: s, posted: true} }
	sim.ask(sim.anywhere("ann"), wishMail)
	sim.awaitTool()
	sim.crashAll(sim.upTo(2 * leaseTTL))
	sim.onTool = quickTool
}

// delayAnswer has the verdict on the next part of an answer take long, and returns when the chat shows that part.
func (sim *simulation) delayAnswer(by time.Duration) {
	sim.modelAlways(modelPlan{takes: sim.upTo(s), parts: 2})
	sim.locked(func() {
		sim.onSend = func(_ int, out bot.Outgoing) verdict { return sim.noteSend(out, verdict{takes: by}) }
	})
	sim.ask(sim.anywhere("ann"), "")
	sim.awaitPost()
	sim.locked(func() { sim.onSend = nil })
}

// crashInSend stays down until the service has forgotten the part's key.
func (sim *simulation) crashInSend() {
	sim.delayAnswer(s)
	sim.crashAll(nonceLifetime)
}

// crashInUpload is crashInSend for a picture, which the chat shows before lull has the verdict.
func (sim *simulation) crashInUpload() {
	sim.modelAlways(modelPlan{takes: sim.upTo(s)})
	sim.locked(func() {
		sim.onSend = func(_ int, out bot.Outgoing) verdict {
			if isFileText(out.Text) {
				return verdict{takes: s}
			}
			return verdict{}
		}
	})
	sim.ask(sim.anywhere("ann"), wishDraw)
	sim.awaitMore("an upload", func() int { return countOf(sim.sightings, func(seen *sighting) bool { return isFileText(seen.Text) }) })
	sim.locked(func() { sim.onSend = nil })
	sim.crashAll(nonceLifetime)
}

func (sim *simulation) holdUpSend() {
	wait(leaseTTL) // or an earlier crash would excuse what follows
	sim.delayAnswer(3 * leaseTTL)
}

func (sim *simulation) crashUnderDraft() {
	sim.modelAlways(modelPlan{takes: 3 * leaseTTL})
	sim.ask(sim.anywhere("ann"), "")
	sim.awaitPost()
	sim.crashAll(sim.upTo(2 * leaseTTL))
	sim.modelAlways(modelPlan{takes: sim.upTo(s)})
}

// wakeBesideSuccessor has the holder of a lease wake with an answer in hand, while its successor is still at work.
func (sim *simulation) wakeBesideSuccessor() {
	frozen := false
	sim.modelFollows(func(c *simCall) modelPlan {
		if frozen {
			return modelPlan{takes: 2 * leaseTTL, parts: 1}
		}
		frozen = true
		sim.freeze(c.process, leaseTTL+s+sim.upTo(s))
		return modelPlan{takes: sim.upTo(s), parts: 1}
	})
	sim.ask(sim.anywhere("ann"), "")
}

// deliverTwice is the service repeating a reminder's command, and then a question.
func (sim *simulation) deliverTwice() {
	asker := sim.anywhere("ann")
	sim.modelAlways(modelPlan{takes: sim.upTo(s)})
	sim.remind(asker)
	sim.ask(asker, "")
	wait(sim.upTo(4 * s))
	for _, m := range sim.pushed[len(sim.pushed)-2:] {
		sim.service.push(m)
	}
}
