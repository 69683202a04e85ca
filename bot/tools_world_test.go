package bot_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/internal/tool"
)

// household offers one tool of each kind, and notes each run.
type household struct {
	w *world

	mu     sync.Mutex
	runs   []string // the tool and its arguments
	takes  time.Duration
	result string
	err    error
	given  []string // to the last run
}

// withHousehold gives the world a model that calls tools, the built-in ones, and a household's.
func (w *world) withHousehold() *household {
	h := &household{w: w, result: "receipt"}
	w.options.Tools = &tool.Kit{Reminders: true, Memory: true, Sources: []tool.Source{h}, MaxSteps: 8, Timeout: time.Minute}
	return h
}

func (h *household) Tools(_ context.Context, asker tool.Asker) []tool.Tool {
	ownersOnly := func(asker tool.Asker) bool { return asker.Owner || slices.Contains(asker.IDs, "keyholders") }
	all := []tool.Tool{
		h.offer("look", tool.Tool{}),
		h.offer("page", tool.Tool{Origin: contract.FromWeb}),
		h.offer("mail", tool.Tool{Confirm: tool.Always}),
		h.offer("lamp", tool.Tool{Effect: true}),
		h.offer("order", tool.Tool{Effect: true, Confirm: tool.AfterForeign}),
		h.offer("safe", tool.Tool{Allows: ownersOnly}),
		h.offer("door", tool.Tool{Effect: true, Confirm: tool.AfterForeign, Allows: ownersOnly}),
		h.offer("wipe", tool.Tool{Effect: true, Confirm: tool.Always}),
	}
	return slices.DeleteFunc(all, func(t tool.Tool) bool { return !t.Permits(asker) })
}

func (h *household) offer(name string, t tool.Tool) tool.Tool {
	t.ToolSpec = contract.ToolSpec{Name: name, Description: "It can " + name + ".", Parameters: `{"type":"object"}`}
	t.Run = func(ctx context.Context, c tool.Call) (tool.Result, error) {
		h.mu.Lock()
		h.runs, h.given = append(h.runs, strings.TrimSuffix(name+" "+c.Arguments, " {}")), c.Given
		takes, result, err := h.takes, h.result, h.err
		h.mu.Unlock()
		if !pause(ctx, takes) {
			return tool.Result{}, ctx.Err()
		}
		return tool.Result{Text: result}, err
	}
	return t
}

func (h *household) behave(takes time.Duration, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.takes, h.err = takes, err
}

func (h *household) expectRuns(want ...string) {
	h.w.t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.Equal(h.runs, want) {
		h.w.t.Errorf("these ran: %q, want %q", h.runs, want)
	}
}

// callsOf makes calls of steps such as `lamp {"on":true}`.
func callsOf(steps ...string) (calls []contract.ToolCall) {
	for i, step := range steps {
		name, arguments, _ := strings.Cut(step, " ")
		calls = append(calls, contract.ToolCall{ID: fmt.Sprint("call", i), Name: name, Arguments: arguments})
	}
	return calls
}

// onGo makes the model take these steps, one a round, for a burst that has "go" in it. It then says "done", and to other bursts "fine".
func (w *world) onGo(steps ...string) { w.model.on(stepsOnGo(steps...)) }

func stepsOnGo(steps ...string) func(*call) reaction {
	return func(c *call) reaction {
		taken := len(c.results())
		switch {
		case !slices.Contains(strings.Fields(c.burst()), "go"):
			return reaction{text: "fine"}
		case taken < len(steps) && len(c.Tools) > 0:
			return reaction{calls: callsOf(steps[taken])}
		}
		return reaction{text: "done"}
	}
}

// expectResults checks what the model was last told of its burst's calls.
func (w *world) expectResults(want ...string) {
	w.t.Helper()
	var got []string
	for _, c := range w.model.last().results() {
		got = append(got, c.Result)
	}
	if !slices.EqualFunc(got, want, matches) {
		w.t.Errorf("the results are\n%q, want\n%q", got, want)
	}
}

// flat is all of a request, in the order in which a server reads it.
func (c *call) flat() string {
	var text strings.Builder
	fmt.Fprintln(&text, c.System, c.Tools)
	for _, turn := range c.Turns {
		fmt.Fprintln(&text, turn.Assistant, turn.Preface+turn.Text, turn.Calls)
	}
	return text.String()
}

// expectInPrompt checks how often the last request holds a text.
func (w *world) expectInPrompt(text string, times int) {
	w.t.Helper()
	if prompt := w.model.last().flat(); strings.Count(prompt, text) != times {
		w.t.Errorf("want %q %d times in the prompt:\n%s", text, times, prompt)
	}
}

// applyOptions is a reload of the world's options.
func (p *process) applyOptions() {
	w := p.world
	options, attachment := w.options, w.attachment
	options.Model, attachment.Platform = w.model.calledBy(p), w.platform(p)
	options.Attachments = []bot.Attachment{attachment}
	p.bot.Reconfigure(options)
}

// talkInGroup is talk for sayInGroup.
func (w *world) talkInGroup(person, text string) bot.Message {
	m := w.sayInGroup(person, text)
	wait(quiet + s)
	return m
}
