package bot_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"lull/bot/contract"
	"lull/internal/tool"
)

// What a word can wish for. All but the last are the names of tools.
const (
	wishLook   = "look"   // a read
	wishBrowse = "browse" // a read of strangers' text
	wishMail   = "mail"   // an effect that needs a yes after such a read
	wishWipe   = "wipe"   // an effect that always needs a yes
	wishPost   = "post"   // like mail; the model tries it when the outcome of that is unknown
	wishRemind = "remind" // the built-in set_reminder
)

// simCall is a model call, with what the record adds.
type simCall struct {
	*call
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
	repeats bool // it asks again for the call that it made last
}

// modelFollows sets up a model that makes the call that each word wishes for, and then answers.
func (sim *simulation) modelFollows(choose func(*simCall) modelPlan) {
	sim.model.on(func(made *call) reaction {
		c := &simCall{call: made, words: wordsIn(made.burst())}
		sim.note(func() {
			c.asker = askerOf(sim.said[c.words[0].id])
			sim.calls = append(sim.calls, c)
		})
		plan := choose(c)
		c.parts, c.planned = plan.parts, reaction{takes: plan.takes, err: plan.err}
		if len(c.Tools) > 0 {
			c.planned.calls = c.nextCalls(plan.repeats)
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

func (c *simCall) nextCalls(repeats bool) (calls []contract.ToolCall) {
	made := c.results()
	if repeats && len(made) > 0 {
		calls = append(calls, c.callFor(wordIn(made[len(made)-1].Arguments)))
	}
	wishes := slices.Clone(c.words)
	for _, earlier := range made {
		if word := wordIn(earlier.Arguments); word.wish == wishMail && isInDoubt(earlier) {
			word.wish = wishPost
			wishes = append(wishes, word)
		}
	}
	for _, word := range wishes {
		isSettled := func(earlier contract.ToolCall) bool {
			return wordIn(earlier.Arguments) == word && !strings.Contains(earlier.Result, "wrote again")
		}
		if word.wish != "" && !slices.ContainsFunc(made, isSettled) {
			calls = append(calls, c.callFor(word))
		}
	}
	for i := range calls {
		calls[i].ID = fmt.Sprintf("call%d_%d", c.n, i)
	}
	return calls
}

func isInDoubt(made contract.ToolCall) bool { return strings.Contains(made.Result, "unknown") }

func (c *simCall) callFor(word simWord) contract.ToolCall {
	if word.wish == wishRemind {
		return contract.ToolCall{Name: "set_reminder", Arguments: fmt.Sprintf(`{"text": %q, "when": "4s"}`, word)}
	}
	return contract.ToolCall{Name: word.wish, Arguments: fmt.Sprintf(`{"for": %q}`, word)}
}

// toolRun is one try at a tool, as the tool's server saw it.
type toolRun struct {
	word     simWord
	at       time.Time
	acted    bool
	reported bool // lull was left in no doubt about that
}

const simToolTimeout = 8 * s

func (sim *simulation) toolsOf(p *process) *tool.Kit {
	run := func(ctx context.Context, call tool.Call) (tool.Result, error) {
		result, err := sim.runTool(ctx, p, wordIn(call.Arguments))
		return tool.Result{Text: result}, err
	}
	return &tool.Kit{Reminders: true, MaxSteps: 8, Timeout: simToolTimeout, Web: []tool.Tool{
		{ToolSpec: contract.ToolSpec{Name: wishLook}, Run: run},
		{ToolSpec: contract.ToolSpec{Name: wishBrowse}, Run: run, Origin: contract.FromWeb},
		{ToolSpec: contract.ToolSpec{Name: wishMail}, Run: run, Effect: true, Confirm: tool.AfterForeign},
		{ToolSpec: contract.ToolSpec{Name: wishPost}, Run: run, Effect: true, Confirm: tool.AfterForeign},
		{ToolSpec: contract.ToolSpec{Name: wishWipe}, Run: run, Effect: true, Confirm: tool.Always},
	}}
}

func resultFor(word simWord) string { return "did " + word.String() }

// runTool has a crash point on each side of the tool's work.
func (sim *simulation) runTool(ctx context.Context, p *process, word simWord) (string, error) {
	v := verdict{err: errOffline}
	if p.survives() {
		v = sim.onTool(p)
	}
	inDoubt := v.posted || v.takes > simToolTimeout
	run := toolRun{word: word, at: time.Now(), acted: v.takesEffect(), reported: p.survives() && !inDoubt}
	sim.note(func() { sim.toolRuns = append(sim.toolRuns, run) })
	if !pause(ctx, v.takes) {
		return "", ctx.Err()
	}
	return resultFor(word), v.err
}
