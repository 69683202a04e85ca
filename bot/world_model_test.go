package bot_test

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"lull/bot"
	"lull/bot/contract"
)

// call is one request to a model.
type call struct {
	bot.Prompt
	n          int
	process    *process
	start, end time.Time
	cancelled  bool
}

// The marks, each of which only its own note names.
const (
	replaceMark = "[replace]"
	silentMark  = "[silent]"
)

// asked returns what the user said in each exchange, oldest first.
func (c *call) asked() (texts []string) {
	for _, turn := range c.Turns {
		if !turn.Assistant {
			texts = append(texts, withoutStamps(turn.Text))
		}
	}
	return texts
}

// burstAndNote parts the last thing that the user said from lull's note on it, if there is one.
func (c *call) burstAndNote() (burst, note string) {
	asked := c.asked()
	burst, note, _ = strings.Cut(asked[len(asked)-1], "\n[This ")
	return burst, note
}

func (c *call) burst() string {
	burst, _ := c.burstAndNote()
	return burst
}

func (c *call) offers(mark string) bool {
	_, note := c.burstAndNote()
	return strings.Contains(note, mark)
}

// crossedBurst is what the reply answered that the call may replace.
func (c *call) crossedBurst() string { asked := c.asked(); return asked[len(asked)-2] }

// results are the tool calls that follow the burst, each with its result.
func (c *call) results() (calls []contract.ToolCall) {
	for _, turn := range c.Turns {
		if !turn.Assistant {
			calls = nil
		}
		calls = append(calls, turn.Calls...)
	}
	return calls
}

func (c *call) offered() (names []string) {
	for _, spec := range c.Tools {
		names = append(names, spec.Name)
	}
	return names
}

// stampInText matches the time of a later message in the same turn, which a replacement leaves there.
var stampInText = regexp.MustCompile(`(?m)^\[\w+day \d{4}-.*\]\n`)

func withoutStamps(text string) string { return stampInText.ReplaceAllString(text, "") }

// talk is what both sides said, without what lull adds.
func (c *call) talk() string {
	var lines []string
	for _, turn := range c.Turns {
		lines = append(lines, withoutStamps(turn.Text))
	}
	return strings.Join(lines, "\n")
}

// instructions is the first paragraph of the system prompt, which the owner wrote if there is such a text.
func (c *call) instructions() string {
	first, _, _ := strings.Cut(c.System, "\n\n")
	return first
}

// text is all that the model reads.
func (c *call) text() string {
	lines := []string{c.System}
	for _, turn := range c.Turns {
		lines = append(lines, turn.Preface+turn.Text)
	}
	return strings.Join(lines, "\n")
}

// reaction is what a model does. By default it answers "re: " and the burst's lines, joined by +.
// If it is offered that, it replaces its last reply with one to both bursts.
type reaction struct {
	takes   time.Duration
	text    string
	tokens  int64
	calls   []contract.ToolCall // dropped if no tools are offered; with them, the text may stay blank
	blank   bool                // it writes nothing
	keeps   bool                // it takes a crossing line for a reaction
	silent  bool                // it streams nothing
	reasons bool                // it streams, but nothing that may be shown
	grows   bool                // it streams a little more of the text each second
	err     error
}

const tokensPerCall = 100

type model struct {
	name string
	slot chan struct{} // unless nil, the server works on as many calls at a time as this holds

	mu    sync.Mutex
	react func(*call) reaction
	calls []*call
}

func (m *model) Name() string { return m.name }

func (m *model) on(react func(*call) reaction) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.react = react
}

func (m *model) takes(d time.Duration) { m.on(func(*call) reaction { return reaction{takes: d} }) }

// failsFirst fails the first n calls.
func (m *model) failsFirst(n int, err error) {
	m.on(func(c *call) reaction {
		if c.n <= n {
			return reaction{err: err}
		}
		return reaction{}
	})
}

func (m *model) history() []*call {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.calls)
}

func (m *model) last() *call { calls := m.history(); return calls[len(calls)-1] }

func (m *model) Generate(ctx context.Context, prompt bot.Prompt) (bot.Answer, error) {
	return processModel{model: m}.Generate(ctx, prompt)
}

// calledBy is the model as one process sees it.
func (m *model) calledBy(p *process) bot.Model { return processModel{m, p} }

// processModel is a model that knows who is calling.
type processModel struct {
	*model
	process *process
}

func (m processModel) Generate(ctx context.Context, prompt bot.Prompt) (bot.Answer, error) {
	c := &call{Prompt: prompt, process: m.process, start: time.Now()}
	r := m.reactTo(c)
	finished := m.work(ctx, r, prompt.Progress)
	m.mu.Lock()
	defer m.mu.Unlock()
	c.end, c.cancelled = time.Now(), !finished
	if c.cancelled {
		return bot.Answer{Tokens: tokensPerCall}, ctx.Err()
	}
	return bot.Answer{Text: r.text, Calls: r.calls, Tokens: cmp.Or(r.tokens, tokensPerCall), PromptTokens: int(r.tokens)}, r.err
}

func (m *model) reactTo(c *call) (r reaction) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls = append(m.calls, c)
	c.n = len(m.calls)
	if m.react != nil {
		r = m.react(c)
	}
	if len(c.Tools) == 0 || r.err != nil {
		r.calls = nil
	}
	switch {
	case r.text != "" || len(r.calls) > 0 || r.blank:
	case c.offers(replaceMark) && !r.keeps:
		r.text = replaceMark + " " + answerTo(c.crossedBurst()+"\n"+c.burst())
	default:
		r.text = answerTo(c.burst())
	}
	return r
}

func answerTo(burst string) string { return "re: " + strings.ReplaceAll(burst, "\n", "+") }

// work takes the reaction's time and streams meanwhile. It reports whether it was let finish.
func (m *model) work(ctx context.Context, r reaction, progress func(string)) bool {
	if m.slot != nil {
		select {
		case m.slot <- struct{}{}:
			defer func() { <-m.slot }()
		case <-ctx.Done():
			return false
		}
	}
	switch {
	case r.err != nil, r.silent, progress == nil:
	case r.reasons:
		progress("")
	case r.grows:
		return grow(ctx, r, progress)
	default:
		progress(r.text[:len(r.text)/2])
	}
	return pause(ctx, r.takes)
}

func grow(ctx context.Context, r reaction, progress func(string)) bool {
	steps := int(r.takes / s)
	for step := range steps {
		progress(r.text[:len(r.text)*(step+1)/(steps+1)])
		if !pause(ctx, s) {
			return false
		}
	}
	return pause(ctx, r.takes%s)
}
