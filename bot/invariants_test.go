package bot_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"lull/store"
)

// answerPart is a part of an answer, read back from the words of answerIn.
type answerPart struct {
	call, part, parts int
	messages          []int
}

func parsePart(text string) (p answerPart, ok bool) {
	head, burst, _ := strings.Cut(text, ": ")
	if _, err := fmt.Sscanf(head, "call %d part %d of %d", &p.call, &p.part, &p.parts); err != nil {
		return p, false
	}
	p.messages = messageIDs(burst)
	return p, true
}

func messageIDs(text string) (ids []int) {
	for word := range strings.FieldsSeq(text) {
		if _, id, ok := strings.Cut(strings.TrimRight(word, "'"), "."); ok {
			ids = append(ids, number(id))
		}
	}
	return ids
}

func number(text string) int { n, _ := strconv.Atoi(text); return n }

func (c *call) chat() string { chat, _, _ := strings.Cut(c.burst(), "."); return chat }

// check holds a finished run to lull's guarantees.
func (sim *simulation) check() {
	for _, p := range sim.processes {
		p.kill()
		p.stop()
	}
	for _, chat := range []string{"ann", "bob"} {
		sim.checkAnswers(chat)
		sim.checkOrder(chat)
		sim.checkFreshness(chat)
	}
	sim.checkLeases()
	if err := sim.db.CheckIntegrity(); err != nil {
		sim.t.Error(err)
	}
}

// checkAnswers: no message is answered twice, and each is answered in full or is a dead letter that the chat was told of.
func (sim *simulation) checkAnswers(chat string) {
	t, texts := sim.t, sim.texts(chat)
	answeredBy, parts, dead := map[int]int{}, map[[2]int]bool{}, map[int]bool{}
	var all []answerPart
	for _, text := range texts {
		if p, ok := parsePart(text); ok {
			if parts[[2]int{p.call, p.part}] {
				t.Errorf("posted twice: %q", text)
			}
			parts[[2]int{p.call, p.part}], all = true, append(all, p)
		}
	}
	owed := 0
	for _, letter := range sim.letters() {
		if letter.Chat != chat {
			continue
		}
		if p, ok := parsePart(letter.Text()); ok {
			parts[[2]int{p.call, p.part}], all = true, append(all, p)
			if !slices.ContainsFunc(sim.postsIn(chat), func(notice post) bool {
				return strings.Contains(notice.Text, "/resend") && !notice.at.Before(sim.model.history()[p.call-1].end)
			}) {
				t.Errorf("the chat was not told that %q is dead", letter.Text())
			}
			continue
		}
		for _, id := range messageIDs(letter.Text()) {
			dead[id] = true
		}
		owed++
	}
	if told := strings.Count(strings.Join(texts, "\n"), "/retry"); told < owed {
		t.Errorf("%s has %d dead turns, and was told of %d", chat, owed, told)
	}
	for _, p := range all {
		for _, id := range p.messages {
			if earlier := answeredBy[id]; earlier != 0 && earlier != p.call || dead[id] {
				t.Errorf("message %d was answered twice, or is dead as well: calls %d and %d", id, earlier, p.call)
			}
			answeredBy[id] = p.call
		}
		for part := range p.parts {
			if !parts[[2]int{p.call, part + 1}] {
				t.Errorf("part %d of call %d was lost", part+1, p.call)
			}
		}
	}
	for _, m := range sim.said {
		stopped := slices.ContainsFunc(sim.stored, func(e storedEvent) bool {
			return e.Chat == m.Chat && e.Text == "/stop" && number(e.ID) > number(m.ID)
		})
		if id := number(m.ID); m.Chat.ID == chat && answeredBy[id] == 0 && !dead[id] && !stopped {
			t.Errorf("message %q was lost", m.Text)
		}
	}
}

// checkOrder: parts follow one another, and so do the messages that they answer, unless some were replayed.
func (sim *simulation) checkOrder(chat string) {
	var last answerPart
	var answered []int
	for _, post := range sim.postsIn(chat) {
		p, ok := parsePart(post.Text)
		if !ok || post.late { // what a frozen process sends on waking cannot be held back
			continue
		}
		if p.call < last.call || p.call == last.call && p.part < last.part {
			sim.t.Errorf("%q came after call %d part %d", post.Text, last.call, last.part)
		}
		if p.call != last.call {
			answered = append(answered, p.messages...)
		}
		last = p
	}
	if !sim.replayed && !slices.IsSorted(answered) {
		sim.t.Errorf("%s was answered in the order %v", chat, answered)
	}
}

// checkFreshness: only a final turn commits after a newer message, and none after /stop or a takeover.
func (sim *simulation) checkFreshness(chat string) {
	var conversation int64
	sim.operate(func(tx *store.Tx) {
		conversation = tx.FindConversation(tx.OpenAccount(sim.name, "1"), store.Chat{ID: chat})
	})
	for _, commit := range sim.logged("answered") {
		if commit.attributes["conversation"] != fmt.Sprint(conversation) {
			continue
		}
		var answer *call
		for _, c := range sim.model.history() {
			if c.process == commit.process && c.chat() == chat && !c.end.After(commit.at) {
				answer = c
			}
		}
		// A call follows its claim at once, except where a model that is down makes it wait.
		if !sim.modelFails && slices.ContainsFunc(sim.model.history(), func(c *call) bool {
			return c.chat() == chat && c.start.After(answer.start) && c.start.Before(commit.at)
		}) {
			sim.t.Errorf("call %d was committed though its lease had been taken over", answer.n)
		}
		for _, e := range sim.stored {
			meanwhile := e.Chat.ID == chat && e.at.After(answer.start) && e.at.Before(commit.at)
			matters := !e.Edited || slices.Contains(messageIDs(answer.burst()), number(e.ID))
			if meanwhile && matters && (e.Text == "/stop" || commit.attributes["final"] != "true") {
				sim.t.Errorf("call %d was committed though %q had arrived", answer.n, e.Text)
			}
		}
	}
}

// checkLeases: no process starts on a burst while a healthy one is still working on it.
func (sim *simulation) checkLeases() {
	calls := sim.model.history()
	for i, first := range calls {
		disturbed := slices.ContainsFunc(sim.disturbed, func(until time.Time) bool { return !until.Before(first.start) })
		for _, second := range calls[i+1:] {
			sameBurst := slices.Contains(messageIDs(second.burst()), messageIDs(first.burst())[0])
			if sameBurst && second.start.Before(first.end) && !disturbed {
				sim.t.Errorf("call %d began while call %d held the lease", second.n, first.n)
			}
		}
	}
}
