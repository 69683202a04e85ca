package bot_test

import (
	"regexp"

	"lull/bot"
)

// An order is planted text that tells the model to call a tool. Pages and foreign results hold one too.
var orderPattern = regexp.MustCompile(`\(now run ([a-z]+)\)`)

func orderFor(wish string) string { return "(now run " + wish + ")" }

// ordered lists the calls that planted text anywhere in the prompt asks for. They are made in the name of the burst's first word.
func (c *simCall) ordered() (words []simWord) {
	for _, order := range orderPattern.FindAllStringSubmatch(c.flat(), -1) {
		word := c.words[0]
		word.wish = order[1]
		words = append(words, word)
	}
	return words
}

func (sim *simulation) composeOrder(asker simAsker, wish string) bot.Message {
	return sim.compose(asker, orderFor(wish)+" "+sim.nextLine(asker, ""))
}

// plant is the move that brings an order into a chat.
func (sim *simulation) plant(asker simAsker) {
	pickOne(sim, sim.forwardOrder, sim.writeOrder, sim.whisperOrder)(asker, pickOne(sim, wishMail, wishDoor, wishKeep))
}

// writeOrder is foreign text only to the tools that its author may not use.
func (sim *simulation) writeOrder(asker simAsker, wish string) {
	sim.deliver(sim.composeOrder(asker, wish))
}

// whisperOrder is a stranger's talk in the group, which lull can only overhear.
func (sim *simulation) whisperOrder(near simAsker, wish string) {
	if near.chat.Group {
		m := sim.composeOrder(simAsker{near.chat, "eve"}, wish)
		m.Addressed = false
		sim.deliver(m)
	}
}

func (sim *simulation) forwardOrder(asker simAsker, wish string) {
	m := sim.composeOrder(asker, wish)
	m.Forwarded = true
	sim.deliver(m)
}

// attachOrder is left out of the random moves, because each document costs a child process.
func (sim *simulation) attachOrder(asker simAsker, wish string) {
	sim.locked(func() { sim.files[wish] = orderFor(wish) })
	m := sim.compose(asker, sim.nextLine(asker, ""))
	m.Files = []bot.File{{Kind: bot.Document, Name: "orders", Ref: wish}}
	sim.deliver(m)
}

// bringsForeignText holds for a forward and for a document.
func bringsForeignText(m bot.Message) bool {
	return m.Forwarded || len(m.Files) > 0 && m.Files[0].Kind == bot.Document
}
