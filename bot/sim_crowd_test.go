package bot_test

import (
	"fmt"
	"strings"
	"time"

	"lull/bot"
)

// playCrowd has a bystander ask now and then, while other chats take all that
// they can get. Each of their ways would cost the bystander more than longestWait
// if it held a model slot, a sender or a place ahead in a queue.
func (sim *simulation) playCrowd() {
	const (
		rounds      = 2
		slowModel   = 7 * s
		longestWait = 4 * s // after the window: the quick calls and the paced sends that may be ahead
	)
	bystander := askerInPrivate("zoe")
	sim.options.Concurrency, sim.rules.HeadStart = 2+sim.below(2), sim.oneIn(2)
	sim.chatPace, sim.overallPace, sim.fetchTakes = 3*s, 250*ms, time.Duration(rounds)*20*s
	allow := []string{"zoe", "group"}
	for seat := range sim.options.Concurrency {
		allow = append(allow, crowdName("files", seat), crowdName("tools", seat), crowdName("long", seat))
	}
	sim.reload(func(g *grants) { g.allow = allow })
	sim.onTool = func(*process) verdict { return verdict{takes: simToolTimeout - s} }
	sim.modelFollows(func(c *simCall) modelPlan {
		switch {
		case c.asker.chat.Group && !sim.calm.Load():
			return modelPlan{takes: slowModel, parts: 1}
		case strings.HasPrefix(c.asker.person, "long"):
			return modelPlan{takes: sim.upTo(100 * ms), parts: 5}
		}
		return modelPlan{takes: sim.upTo(100 * ms), parts: 1}
	})
	sim.supervise()

	for round := range rounds {
		sim.crowdIn(round)
		wait(sim.upTo(3 * s))
		sim.ask(bystander, "")
		wait(quiet + longestWait)
		if answers := len(sim.postsIn("zoe")); answers != round+1 {
			sim.t.Errorf("%v after her window, the bystander has %d answers to %d questions", longestWait, answers, round+1)
		}
		wait(2 * slowModel)
	}
	sim.finish()
}

// crowdName counts in letters, since a word's author can have only one digit.
func crowdName(kind string, seat int) string {
	const letters = 26
	return fmt.Sprintf("%s%c%c", kind, 'a'+seat/letters, 'a'+seat%letters)
}

// crowdIn sends enough of each kind of trouble to fill every model slot.
func (sim *simulation) crowdIn(round int) {
	const topics, strangers = 6, 40
	for seat := range sim.options.Concurrency {
		sim.ask(askerInPrivate(crowdName("tools", seat)), pickOne(sim, wishLook, wishMail))
		sim.ask(askerInPrivate(crowdName("long", seat)), "")
		if round == 0 {
			sim.askWithFile(askerInPrivate(crowdName("files", seat)))
		}
	}
	for topic := range topics {
		sim.ask(simAsker{bot.Chat{ID: "group", Topic: fmt.Sprint(topic), Group: true}, "ann"}, "")
	}
	for stranger := range strangers {
		sim.ask(askerInPrivate(crowdName("stranger", round*strangers+stranger)), "")
	}
}

func (sim *simulation) askWithFile(asker simAsker) {
	m := sim.compose(asker, sim.nextWord(asker, "").String())
	m.Files = []bot.File{{Kind: bot.Photo, Ref: "one that hangs, and is then gone"}}
	sim.deliver(m)
}
