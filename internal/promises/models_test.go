package promises

import (
	"context"
	"slices"
	"strings"
	"sync"

	"lull/bot"
	"lull/bot/contract"
	"lull/internal/tool"
)

// parrot repeats the marks of the burst, and of the results of its calls.
// Where it is offered to replace its last reply, it does so and repeats the burst before too.
type parrot struct{}

func (parrot) Name() string { return "first" }

func (parrot) Generate(_ context.Context, prompt bot.Prompt) (bot.Answer, error) {
	const replace = "[replace]"
	burst := lastBurst(prompt.Turns)
	opening := "About "
	if strings.Contains(prompt.Turns[burst].Text, replace) {
		opening, burst = replace+" About ", lastBurst(prompt.Turns[:burst])
	}
	var found []string
	for _, turn := range prompt.Turns[burst:] {
		if !turn.Assistant {
			found = append(found, marks(turn.Text)...)
		}
		found = append(found, marksBesideText(turn)...)
	}
	return bot.Answer{Text: opening + strings.Join(found, " ")}, nil
}

func (parrot) Transcribe(_ context.Context, _ string, audio []byte) (string, error) {
	return string(audio), nil
}

func lastBurst(turns []contract.PromptTurn) int {
	for i, turn := range slices.Backward(turns) {
		if !turn.Assistant {
			return i
		}
	}
	return 0
}

func marksBesideText(turn contract.PromptTurn) (found []string) {
	for _, image := range turn.Images {
		found = append(found, marks(string(image.Data))...)
	}
	for _, call := range turn.Calls {
		found = append(found, marks(call.Result)...)
	}
	return found
}

// historian repeats the whole prompt.
type historian struct{}

func (historian) Name() string { return "second" }

func (historian) Generate(_ context.Context, prompt bot.Prompt) (bot.Answer, error) {
	found := marks(prompt.System)
	for _, turn := range prompt.Turns {
		found = slices.Concat(found, marks(turn.Preface+turn.Text), marksBesideText(turn))
	}
	slices.Sort(found)
	return bot.Answer{Text: strings.Join(found, " ")}, nil
}

// lamp is the effect that the fixtures call. Its result is its arguments.
type lamp struct {
	mu   sync.Mutex
	runs []string
}

func (l *lamp) Tools(context.Context, tool.Asker) []tool.Tool {
	return []tool.Tool{
		{ToolSpec: contract.ToolSpec{Name: "lamp", Parameters: `{"type":"object"}`}, Effect: true, Confirm: tool.Always, Run: l.run},
		{ToolSpec: contract.ToolSpec{Name: "look", Parameters: `{"type":"object"}`}}, // a prompt has only the results of tools on offer
	}
}

func (l *lamp) run(_ context.Context, call tool.Call) (tool.Result, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.runs = append(l.runs, marks(call.Arguments)...)
	return tool.Result{Text: call.Arguments}, nil
}

func (l *lamp) ran() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(l.runs, " ")
}
