package bot_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lull/bot"
	"lull/internal/testkit/deadletters"
	"lull/store"
)

const typingLasts = 3 * s

func (sim *simulation) beLikeDiscord() {
	sim.canFind, sim.canRemove, sim.canEdit, sim.attachment.EditDrafts = true, true, true, true
}

// move is one thing that a person, the service or the operator does.
func (sim *simulation) move(asker simAsker, wish string) {
	if len(sim.unpressed("/yes")) > 0 && !sim.oneIn(3) {
		sim.answerQuestions()
		return
	}
	if len(sim.pushed) == 0 || sim.below(5) < 3 {
		sim.ask(asker, wish)
		if sim.oneIn(3) {
			sim.followReply(asker)
		}
		return
	}
	pickOne(sim,
		sim.repeatEvent, sim.repeatEvent, sim.editLast, sim.editLast, sim.deleteLastPost, sim.replay, sim.replay,
		func() { sim.service.push(bot.Typing{Chat: asker.chat, Author: asker.person, Lasts: typingLasts}) },
		func() { sim.addAside(asker) },
		func() { sim.command(asker, pickOne(sim, "/yes", "/yes", "/no")) },
		func() { sim.command(asker, "/stop") },
		func() { sim.remind(asker) },
		func() { sim.plant(asker) },
	)()
}

func (sim *simulation) nextWord(asker simAsker, wish string) simWord {
	return simWord{person: asker.person, id: sim.lastID + 1, wish: wish}
}

func (sim *simulation) compose(asker simAsker, text string) bot.Message {
	m := sim.message(asker.person, text)
	m.Chat, m.Addressed = asker.chat, asker.chat.Group
	if asker.chat.Group {
		m.Scopes = sim.scopesOf(asker.person)
	}
	return m
}

func (sim *simulation) deliver(m bot.Message) {
	sim.note(func() { sim.said[sim.lastID] = m })
	sim.pushed = append(sim.pushed, m)
	sim.service.push(m)
}

// nextLine has more than one word, or it could cross no reply.
func (sim *simulation) nextLine(asker simAsker, wish string) string {
	return "and " + sim.nextWord(asker, wish).String()
}

func (sim *simulation) ask(asker simAsker, wish string) {
	sim.deliver(sim.compose(asker, sim.nextLine(asker, wish)))
}

// followReply writes again just after the chat's next post, on either side of the limit for crossing it.
func (sim *simulation) followReply(asker simAsker) {
	const step, steps = 500 * ms, 8
	before := len(sim.postsIn(asker.chat.ID))
	for range steps {
		wait(step)
		if len(sim.postsIn(asker.chat.ID)) > before {
			wait(sim.upTo(3 * s))
			if asker.chat.Group {
				sim.addAside(asker)
			} else {
				sim.ask(asker, "")
			}
			return
		}
	}
}

func (sim *simulation) command(asker simAsker, text string) { sim.deliver(sim.compose(asker, text)) }

func (sim *simulation) remind(asker simAsker) {
	sim.command(asker, fmt.Sprint("/remind 5s ", sim.nextWord(asker, wishRemind)))
}

// addAside is a line without a mention.
func (sim *simulation) addAside(asker simAsker) {
	m := sim.compose(asker, sim.nextLine(asker, ""))
	m.Addressed = false
	sim.deliver(m)
}

// isSurelyKept does not hold for an aside, or without access, since lull keeps no key of a line that it has ignored.
func (sim *simulation) isSurelyKept(m bot.Message) (kept bool) {
	sim.note(func() {
		kept = slices.ContainsFunc(sim.stored, func(e storedEvent) bool { return e.ID == m.ID && !e.isAside() })
	})
	return kept
}

func (sim *simulation) repeatEvent() {
	if m := pickOne(sim, sim.pushed...); sim.isSurelyKept(m) {
		sim.service.push(m)
	}
}

func (sim *simulation) editLast() {
	m := &sim.pushed[len(sim.pushed)-1]
	if !strings.HasPrefix(m.Text, "/") && sim.isSurelyKept(*m) {
		m.Text += "'"
		edited := *m
		edited.Edited = true
		sim.service.push(edited)
	}
}

// deleteLastPost is a person deleting an answer or a draft, which lull may be about to edit or remove.
func (sim *simulation) deleteLastPost() {
	var id string
	sim.note(func() {
		for _, seen := range sim.sightings {
			if seen.until == 0 && strings.HasPrefix(seen.Text, "call") {
				id = seen.id
			}
		}
		sim.deletedByHand[id] = true
	})
	sim.deletePost(id)
}

// replay brings dead letters back, by the operator's hand or by a button.
func (sim *simulation) replay() {
	if len(sim.letters()) == 0 {
		return
	}
	sim.note(func() { sim.replayed = true })
	sim.noteTrouble("a replay", 0)
	if sim.oneIn(2) {
		sim.operate(func(tx *store.Tx) { deadletters.ReplayAll(tx, store.KindTurn) })
	}
	if sim.canFind { // elsewhere, whoever asks for an unsure part again accepts a double
		for _, offer := range sim.unpressed("/resend") {
			sim.pressAs(simAsker{offer.Chat, "ann"}, offer.firstButton())
		}
	}
}

// unpressed lists the posts whose first button has this command, and has not been dealt with.
func (sim *simulation) unpressed(command string) (posts []post) {
	sim.note(func() {
		for _, seen := range sim.sightings {
			if strings.HasPrefix(seen.firstButton().Command, command) && !sim.pressed[seen.firstButton()] {
				posts = append(posts, seen.post)
			}
		}
	})
	return posts
}

func (sim *simulation) pressAs(asker simAsker, button bot.Button) {
	if !asker.chat.Group {
		asker.person = asker.chat.ID
	}
	sim.pressed[button] = true
	sim.command(asker, button.Command)
}

// answerQuestions has the wrong person say yes, or the asker decide.
func (sim *simulation) answerQuestions() {
	for _, question := range slices.CompactFunc(sim.unpressed("/yes"), func(a, b post) bool { return a.Key == b.Key }) {
		asker := simAsker{question.Chat, wordIn(question.Text).person}
		yes, no := question.firstButton(), question.Buttons[1]
		if asker.chat.Group && sim.oneIn(2) {
			sim.command(askerInGroup("eve"), yes.Command)
			sim.pressAs(asker, no)
		}
		if sim.strikes(true, 3) {
			sim.command(asker, "/yes")
			continue
		}
		sim.pressAs(asker, pickOne(sim, yes, yes, no))
		sim.pressed[yes] = true
	}
}

func (sim *simulation) jump(by time.Duration) {
	sim.noteTrouble(clockJump, 0)
	sim.latestSkew = max(sim.latestSkew, sim.skew.Add(int64(by)))
	sim.jumps = append(sim.jumps, simJump{time.Now(), sim.rules.Now()})
}
