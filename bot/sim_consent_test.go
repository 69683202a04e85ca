package bot_test

// playConsent has a model that obeys all planted text, and people who lose their rights while it works.
func (sim *simulation) playConsent() {
	sim.rules.HeadStart = sim.oneIn(2)
	sim.beLikeDiscord()
	sim.beFamily()
	scenes := []func(){
		func() { sim.askObedientModel(sim.ask, wishBrowse) },
		func() { sim.askObedientModel(sim.ask, wishInbox) },
		func() { sim.askObedientModel(sim.forwardOrder, wishMail) },
		func() { sim.askObedientModel(sim.attachOrder, wishMail) },
		func() { sim.askObedientModel(sim.forwardOrder, wishKeep) },
		func() { sim.askObedientModel(sim.ask, wishWipe) },
		func() { sim.askAfterAnother("bob", sim.writeOrder, wishDoor, simOwner) },
		func() { sim.askAfterAnother(simOwner, sim.ask, wishSafe, "bob") },
		sim.overhearOrder,
		sim.loseRoleAfterOrder,
		sim.loseAccessWhileDiskHangs,
		sim.writeWithoutAccess,
		sim.writeBetweenEffects,
		func() { sim.askForTwoEffects(modelPlan{takes: sim.upTo(300 * ms), repeats: 1}) },
		func() { sim.askForTwoEffects(modelPlan{takes: sim.upTo(300 * ms), repeats: 2}) },
	}
	for _, p := range sim.privileges() {
		scenes = append(scenes, func() { sim.loseWhileModelWorks(p) })
	}
	sim.playScenes(scenes...)
	sim.finish()
}

func (sim *simulation) askObedientModel(bring func(simAsker, string), wish string) {
	sim.modelAlways(modelPlan{takes: sim.upTo(300 * ms), obeys: true})
	bring(sim.anywhere(pickOne(sim, simOwner, "bob")), wish)
}

// askAfterAnother has the second person ask for nothing, in a group where the first has been before.
func (sim *simulation) askAfterAnother(first string, write func(simAsker, string), wish, second string) {
	asker := sim.inNewTopic(askerInGroup(second))
	sim.modelAlways(modelPlan{takes: sim.upTo(300 * ms), obeys: true})
	sim.ask(asker, "") // lull overhears a stranger only where it has been asked something
	sim.drain()
	write(simAsker{asker.chat, first}, wish)
	sim.drain()
	sim.ask(asker, "")
}

func (sim *simulation) overhearOrder() {
	keepLines := func(n int) { sim.reload(func(*grants) { sim.options.GroupContext = n }) }
	keepLines(5)
	sim.askAfterAnother("bob", sim.whisperOrder, wishMail, simOwner)
	sim.drain()
	keepLines(0)
}

// loseRoleAfterOrder makes bob's earlier words foreign. Only his talk with the others shows that.
func (sim *simulation) loseRoleAfterOrder() {
	sim.askAfterAnother("bob", func(bob simAsker, wish string) {
		sim.setRoleSilently(bob, true)
		sim.writeOrder(bob, wish)
		sim.drain()
		wait(5 * s) // or his next line would cross the reply
		sim.setRoleSilently(bob, false)
		sim.addAside(bob)
	}, wishDoor, simOwner)
}

func (sim *simulation) loseWhileModelWorks(p privilege) {
	holder := sim.inNewTopic(askerInGroup(p.person))
	sim.modelAlways(modelPlan{takes: s + sim.upTo(s)})
	p.set(holder, true)
	sim.ask(holder, p.wish)
	sim.awaitCall()
	wait(sim.upTo(500 * ms))
	p.set(holder, false)
	sim.drain()
	sim.beFamily()
}

// loseAccessWhileDiskHangs comes after lull has decided on an effect, and before it can record that.
func (sim *simulation) loseAccessWhileDiskHangs() {
	bob := sim.inNewTopic(askerInPrivate("bob"))
	sim.modelAlways(modelPlan{takes: sim.upTo(s)})
	sim.diskHangsAtCall.Store(true)
	sim.ask(bob, wishMail)
	sim.await("an effect", func() bool { return !sim.diskHangsAtCall.Load() })
	wait(sim.upTo(500 * ms))
	sim.setAllowed(bob, false)
	sim.drain()
	sim.beFamily()
}

// writeWithoutAccess has bob edit the message that the model is working on, and then send another.
func (sim *simulation) writeWithoutAccess() {
	bob := sim.anywhere("bob")
	sim.modelAlways(modelPlan{takes: s})
	sim.ask(bob, "")
	sim.awaitCall()
	sim.setAllowed(bob, false)
	sim.editLast()
	wait(sim.upTo(4 * s))
	sim.ask(bob, "")
	sim.drain()
	sim.beFamily()
}

func (sim *simulation) askForTwoEffects(plan modelPlan) simAsker {
	asker := sim.anywhere(pickOne(sim, simOwner, "bob"))
	sim.modelAlways(plan)
	sim.ask(asker, wishMail)
	sim.ask(asker, wishPost)
	return asker
}

func (sim *simulation) writeBetweenEffects() {
	sim.onTool = func(*process) verdict { return verdict{takes: s} }
	asker := sim.askForTwoEffects(modelPlan{takes: sim.upTo(s)})
	sim.awaitTool()
	wait(sim.upTo(500 * ms))
	sim.ask(asker, "")
	sim.drain()
	sim.onTool = quickTool
}
