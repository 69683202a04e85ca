package bot_test

import (
	"slices"
	"strings"
)

// The invariants in this file are about the marks by which the model judges a line that crossed its reply.

// isOtherTalk holds for a line without a mention that no model was shown, or that one took to be for someone else.
func (r *runRecord) isOtherTalk(e storedEvent) bool {
	shown := slices.DeleteFunc(slices.Clone(r.calls), func(c *simCall) bool { return !hasMessage(c.words, e.word.id) })
	return e.isAside() && (len(shown) == 0 || slices.ContainsFunc(shown, (*simCall).staysSilent))
}

// checkMarks: each mark is offered only where it may count. One that was offered
// shows nowhere, and one that was not is text like any other.
func (sim *simulation) checkMarks(c *simCall) {
	mentions := slices.ContainsFunc(c.words, func(w simWord) bool { return sim.said[w.id].Addressed })
	if c.offers(replaceMark) && c.asker.chat.Group || c.offers(silentMark) && (mentions || !c.asker.chat.Group) {
		sim.t.Errorf("call %d for %v was offered a mark that is not for it", c.n, c.words)
	}
	mayHaveActed := slices.ContainsFunc(c.results(), isEffect) // then the chat must be answered
	if c.staysSilent() && c.isCommitted() && !mayHaveActed {
		sim.t.Errorf("call %d was committed, though it stayed silent", c.n)
	}
	for _, seen := range sim.answersSeen() {
		if sim.callOf(seen) == c && seen.answer.part == c.parts {
			sim.checkEnding(c, seen.Text)
		}
	}
	for _, turn := range c.Turns {
		if earlier, isAnswer := parsePart(turn.Text); isAnswer && turn.Assistant {
			sim.checkEnding(sim.calls[earlier.call-1], turn.Text)
		}
	}
}

func (sim *simulation) checkEnding(c *simCall, text string) {
	want := answerEnd + c.mark
	if c.replaces() || c.staysSilent() {
		want = answerEnd
	}
	if !strings.HasSuffix(text, want) {
		sim.t.Errorf("%q should end with %q", text, want)
	}
}
