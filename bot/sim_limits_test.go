package bot_test

import "lull/bot/contract"

// dearCall is a cost in tokens just below what lull reserves for a call.
const dearCall = 30_000

// playLimits has people press against the day's replies, and at last against the month's tokens.
func (sim *simulation) playLimits() {
	const callsAtOnce = 6 // that the month has room for
	sim.workers, sim.options.Concurrency, sim.rules.HeadStart = 1+sim.below(2), 8, sim.oneIn(2)
	sim.options.Limits = contract.Limits{RepliesPerDay: 1 + sim.below(3), TokensPerMonth: callsAtOnce * dearCall}
	sim.canRemove = true
	sim.beFamily()
	sim.playScenes(
		func() { sim.askInManyTopics("bob", wishMail, tokensPerCall) },
		sim.crossTheLastReply,
	)
	sim.askInManyTopics(simOwner, pickOne(sim, "", wishLook), dearCall-int64(sim.below(dearCall/4)))
	sim.finish()
}

// chooseLimit sets one that a random run is likely to reach.
func (sim *simulation) chooseLimit() {
	sim.options.Limits = pickOne(sim,
		contract.Limits{RepliesPerDay: 1 + sim.below(4)},
		contract.Limits{TokensPerMonth: int64(3+sim.below(10)) * tokensPerCall})
}

func (sim *simulation) askInManyTopics(person, wish string, tokens int64) {
	const topics = 12
	sim.modelFollows(func(*simCall) modelPlan { return modelPlan{takes: s + sim.upTo(s), parts: 1, tokens: tokens} })
	for range topics {
		sim.ask(sim.anywhere(person), wish)
		wait(sim.upTo(50 * ms))
	}
}

// crossTheLastReply gets a turn past the limit, since a replacement would not count. But the model keeps its reply.
func (sim *simulation) crossTheLastReply() {
	sim.modelAlways(modelPlan{takes: sim.upTo(s)})
	for range sim.options.Limits.RepliesPerDay - 1 {
		sim.ask(sim.anywhere(simGuest), "")
		sim.drain()
	}
	sim.writeAfterReply(askerInPrivate(simGuest), sim.upTo(s), reactionToReply)
}
