package bot

import (
	"context"
	"slices"
	"strings"

	"lull/internal/failure"
)

// chosen returns the model with this name, or else the configured one.
func (b *Bot) chosen(name string) *endpoint {
	return b.models[max(slices.IndexFunc(b.models, func(e *endpoint) bool { return e.Name() == name }), 0)]
}

// askModels tries the conversation's model, and then each fallback.
func (t *turn) askModels(ctx context.Context) (string, *failure.Error) {
	chain := []*endpoint{t.bot.chosen(t.Settings.Model)}
	for _, fallback := range t.bot.models[1 : 1+len(t.bot.options.Fallbacks)] {
		if fallback != chain[0] {
			chain = append(chain, fallback)
		}
	}
	var causes []*failure.Error
	for i, model := range chain {
		answer, cause := t.ask(ctx, model, i == len(chain)-1)
		if cause == nil {
			return answer, nil
		}
		causes = append(causes, cause)
		if cause.Class == failure.NotYet {
			t.paused = cause
		}
		if ctx.Err() != nil || i == 0 && cause.Class == failure.Permanent && cause.Remedy != failure.OtherModel {
			break
		}
	}
	return "", mostHopeful(causes)
}

// ask makes one model answer, changing the prompt for as long as that may help.
func (t *turn) ask(ctx context.Context, model *endpoint, last bool) (string, *failure.Error) {
	material := t.material()
	for adjustments := 0; ; adjustments++ {
		if material.isEmpty() {
			t.note(material.notes...)
			return "", nil
		}
		prompt := material.prompt()
		prompt.Progress = t.progress
		answer, cause := model.generate(ctx, prompt, last)
		t.tokens += answer.Tokens
		t.bot.stats.add(func(s *Stats) { s.Tokens += answer.Tokens })
		if cause == nil {
			material.noteSilentCut(answer.Tokens)
			t.note(material.notes...)
			return answer.Text, nil
		}
		if failure.Next(cause, failure.Attempt{Adjustments: adjustments}, nil).Action != failure.Change || !material.adjust(cause.Remedy) {
			return "", cause
		}
		t.bot.stats.retried(cause.Class)
	}
}

// mostHopeful gives the failures of several models the class of the one that
// can be tried again soonest, and the wording of all.
func mostHopeful(causes []*failure.Error) *failure.Error {
	if len(causes) == 1 {
		return causes[0]
	}
	best := failure.Error{Class: failure.Permanent}
	var summaries, details []string
	for _, cause := range causes {
		if (cause.Class == failure.Retryable || cause.Class == failure.NotYet) && (best.Class == failure.Permanent || cause.RetryAfter < best.RetryAfter) {
			best = *cause
		}
		summaries = append(summaries, cause.Summary)
		if cause.Detail != "" {
			details = append(details, cause.Detail)
		}
	}
	best.Summary, best.Detail = strings.Join(summaries, "; then "), strings.Join(details, "; then ")
	return &best
}

func (t *turn) note(sentences ...string) {
	for _, sentence := range sentences {
		if !slices.Contains(t.notes, sentence) {
			t.notes = append(t.notes, sentence)
		}
	}
}

func joinLines(lines []string) string { return strings.Join(lines, "\n") }
