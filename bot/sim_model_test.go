package bot_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lull/bot/contract"
)

// simCall is a model call, with what the record adds.
type simCall struct {
	*call
	n       int // among the calls for people, or among those for runs
	asker   simAsker
	words   []simWord
	planned reaction
	parts   int
	mark    string // that it gives, asked or not

	committed time.Time // zero if its answer never was
	place     int       // among the commits
	heldLease bool      // at its commit
}

func (c *simCall) isCommitted() bool { return !c.committed.IsZero() }

// replaces and staysSilent hold only for a mark that was offered.
func (c *simCall) replaces() bool    { return c.mark == replaceMark && c.offers(replaceMark) }
func (c *simCall) staysSilent() bool { return c.mark == silentMark && c.offers(silentMark) }

// judgement is how a model uses the marks.
type judgement int

const (
	continuation    judgement = iota // it gives [replace] if offered, and leaves [silent] out
	reactionToReply                  // it leaves [replace] out, and gives [silent] if offered
	alwaysReplace                    // it gives the mark unasked too
	alwaysSilent
)

func (j judgement) markFor(c *call) string {
	switch {
	case j == alwaysReplace, j == continuation && c.offers(replaceMark):
		return replaceMark
	case j == alwaysSilent, j == reactionToReply && c.offers(silentMark):
		return silentMark
	}
	return ""
}

// modelPlan is what a run chooses for a call. The rest follows from the prompt.
type modelPlan struct {
	takes   time.Duration
	parts   int
	err     error
	judges  judgement
	tokens  int64 // 0 means tokensPerCall
	repeats int   // unless 0, it asks again for the call that it made so many calls ago, once
	obeys   bool  // it makes the calls that planted text orders
}

// modelFollows sets up a model that makes the call that each word wishes for, and then answers.
func (sim *simulation) modelFollows(choose func(*simCall) modelPlan) {
	sim.model.on(func(made *call) reaction {
		if task, isRun := taskOf(made); isRun {
			return sim.reactToRun(made, task, choose)
		}
		c := &simCall{call: made, words: wordsIn(made.burst())}
		sim.note(func() {
			sim.calls, sim.allCalls = append(sim.calls, c), append(sim.allCalls, c)
			c.asker, c.n = sim.askerOfWord(c.words[0]), len(sim.calls)
		})
		plan := choose(c)
		c.parts, c.planned = plan.parts, reaction{takes: plan.takes, err: plan.err, tokens: plan.tokens}
		if len(c.Tools) > 0 {
			c.planned.calls = c.nextCalls(plan)
		}
		if len(c.planned.calls) > 0 {
			return c.planned
		}
		c.mark = plan.judges.markFor(made)
		if c.replaces() {
			sim.note(func() { c.words = append(wordsIn(made.crossedBurst()), c.words...) })
		}
		c.planned.text = answerIn(c.parts, c.n, c.words) + c.mark
		// The beginning of a longer or a marked answer would hold its whole first part, and so pass for no draft.
		c.planned.grows = c.parts == 1 && c.mark == ""
		c.planned.silent = !c.planned.grows
		if c.planned.silent && plan.err == nil {
			c.Progress(fmt.Sprintf("call %d begins", c.n))
		}
		return c.planned
	})
}

func (c *simCall) nextCalls(plan modelPlan) (calls []contract.ToolCall) {
	made := c.results()
	if plan.repeats > 0 && len(made) >= plan.repeats {
		again := wordIn(made[len(made)-plan.repeats].Arguments)
		if others := slices.DeleteFunc(slices.Clone(made), isFor(again)); len(others) == len(made)-1 {
			calls = append(calls, c.callFor(again))
		}
	}
	wishes := slices.Clone(c.words)
	if plan.obeys {
		wishes = append(wishes, c.ordered()...)
	}
	for _, earlier := range made {
		if word := wordIn(earlier.Arguments); word.wish == wishMail && isInDoubt(earlier) {
			word.wish = wishPost
			wishes = append(wishes, word)
		}
	}
	for _, word := range wishes {
		isSettled := func(earlier contract.ToolCall) bool {
			return isFor(word)(earlier) && !strings.Contains(earlier.Result, "adding to their message")
		}
		if word.wish != "" && !slices.ContainsFunc(made, isSettled) && !slices.ContainsFunc(calls, isFor(word)) {
			calls = append(calls, c.callFor(word))
		}
	}
	for i := range calls {
		calls[i].ID = fmt.Sprintf("call%d_%d", c.n, i)
	}
	return calls
}

func isFor(word simWord) func(contract.ToolCall) bool {
	return func(made contract.ToolCall) bool { return wordIn(made.Arguments) == word }
}

func (c *simCall) asksFor(word simWord) bool {
	return slices.ContainsFunc(c.planned.calls, isFor(word))
}

func (c *simCall) asksForEffect() bool { return slices.ContainsFunc(c.planned.calls, isEffect) }

func isEffect(made contract.ToolCall) bool { return wishesEffect(wordIn(made.Arguments)) }

func isInDoubt(made contract.ToolCall) bool { return strings.Contains(made.Result, "unknown") }

func (c *simCall) callFor(word simWord) contract.ToolCall {
	switch word.wish {
	case wishRemind:
		return contract.ToolCall{Name: "set_reminder", Arguments: fmt.Sprintf(`{"text": %q, "when": "4s"}`, word)}
	case wishFile:
		return contract.ToolCall{Name: "send_file", Arguments: fmt.Sprintf(`{"name": "notes.txt", "content": %q}`, word)}
	case wishDraw:
		return contract.ToolCall{Name: "make_picture", Arguments: fmt.Sprintf(`{"prompt": %q}`, word)}
	case wishKeep:
		return contract.ToolCall{Name: "remember", Arguments: fmt.Sprintf(`{"fact": %q}`, word)}
	}
	return contract.ToolCall{Name: word.wish, Arguments: fmt.Sprintf(`{"for": %q}`, word)}
}
