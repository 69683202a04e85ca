package bot_test

import "lull/bot"

// playRandomly lets the seed choose the settings, the people and the kinds of
// fault as well as the moves, so that no kind always masks another.
func (sim *simulation) playRandomly() {
	const moves = 16
	sim.workers, sim.options.Concurrency = pickOne(sim, 1, 2, 2, 3), 1+sim.below(3)
	sim.rules.HeadStart, sim.rules.MaxRestarts = sim.oneIn(2), pickOne(sim, 0, 1, 2, 2, 3)
	sim.options.ShutdownTimeout = sim.upTo(3 * s)
	sim.options.Crossed = pickOne(sim, bot.ReplaceCrossed, bot.ReplaceCrossed, bot.ReplaceCrossed, bot.KeepCrossed)
	sim.canRemove = true
	if sim.oneIn(2) {
		sim.beLikeDiscord()
	}
	askers, wishes := sim.chooseEquals()
	hasOwner := sim.oneIn(4)
	if hasOwner {
		askers, wishes = sim.chooseFamily()
	}
	if sim.oneIn(6) {
		sim.chooseLimit()
	}
	hasTasks := sim.oneIn(3)
	longestGap := pickOne(sim, 4*s, 8*s)
	faults := sim.chooseFaults()

	for range moves {
		live := sim.supervise()
		if asker := pickOne(sim, askers...); hasTasks && sim.oneIn(3) {
			sim.taskMove(asker)
		} else {
			sim.move(asker, pickOne(sim, wishes...))
		}
		if hasOwner && sim.oneIn(2) {
			wait(sim.upTo(3 * s))
			sim.changeRights()
		}
		faults.strikeProcess(pickOne(sim, live...))
		wait(sim.upTo(pickOne(sim, 300*ms, 4*s, longestGap)))
		faults.awaitHush()
	}
	sim.finish()
}

// chooseEquals returns people who are all let in, and what they wish for.
func (sim *simulation) chooseEquals() (askers []simAsker, wishes []string) {
	askers = pickOne(sim,
		[]simAsker{askerInPrivate("ann")},
		[]simAsker{askerInPrivate("ann"), askerInPrivate("bob")},
		[]simAsker{askerInPrivate("ann"), askerInGroup("ann"), askerInGroup("bob")},
		[]simAsker{askerInGroup("ann"), askerInGroup("bob")})
	wishes = []string{""}
	if sim.oneIn(2) {
		wishes = []string{"", "", "", wishLook, wishMail, wishMail, wishWipe, wishWipe, wishRemind, wishFile, wishDraw, pickOne(sim, wishMail, wishBrowse)}
	}
	return askers, wishes
}

// chooseFamily is chooseEquals for people whose rights differ.
func (sim *simulation) chooseFamily() (askers []simAsker, wishes []string) {
	sim.beFamily()
	sim.options.GroupContext = pickOne(sim, 0, 5)
	guest := pickOne(sim, askerInGroup(simGuest), askerInPrivate(simGuest))
	askers = []simAsker{askerInGroup(simOwner), askerInGroup("bob"), askerInGroup("bob"), guest}
	wishes = []string{"", wishMail, wishKeep, wishDoor, wishDoor, wishSafe, pickOne(sim, wishWipe, wishRemind, wishInbox, wishDraw)}
	return askers, wishes
}
