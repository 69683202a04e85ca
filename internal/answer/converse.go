package answer

import (
	"cmp"
	"context"
	"strings"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/models"
	"lull/internal/prompt"
)

const maxCallsInRound = 16

// converse asks the models, and runs their calls, until one answers.
func (w *work) converse(ctx context.Context) error {
	if err := w.runApproved(ctx); err != nil {
		return err
	}
	var marks markReader
	var askedAgain bool
	for {
		rounds, lastNumber := w.rounds()
		w.OutOfSteps = rounds >= w.MaxSteps || w.goesInCircles()
		got, cause := w.askModels(ctx)
		if cause != nil {
			return cause
		}
		text := marks.read(got)
		saysNothing := text == "" && len(got.Calls) == 0 && !w.hasAnswered()
		switch {
		case w.Aside && (marks.given != nil || saysNothing) && !w.hasActed():
			w.reply.Silent = true
			return nil
		case marks.given == prompt.Quiet && len(got.Calls) == 0:
			w.reply.Silent = true
			return nil
		case got.unasked:
			return nil
		case len(got.Calls) > 0:
			if err := w.handleRound(ctx, lastNumber+1, text, got.Calls); err != nil {
				return err
			}
		case text != "" || w.mayStop():
			w.conclude(text)
			w.reply.Cut = got.Cut
			w.reply.Replaces = marks.given == prompt.Replace && !saysNothing && w.reply.Shown == ""
			return nil
		case askedAgain:
			return models.ErrEmpty
		default: // a mark alone is no answer, so the model is asked again without the offer
			w.Mark, askedAgain = nil, true
		}
	}
}

// markReader follows a mark through the rounds of one turn.
type markReader struct {
	named *prompt.Mark // by any prompt so far, so the model may write it
	given *prompt.Mark // by the model in any round, and still on offer
}

// read returns a response's text without the mark.
func (m *markReader) read(got response) string {
	m.named = cmp.Or(got.offeredMark, m.named)
	text, given := m.named.Strip(prompt.WithoutStamp(strings.TrimSpace(got.Text)))
	text = strings.TrimPrefix(text, voiceMark) // a small model copies it from the question
	if m.given == prompt.Quiet && text != "" { // the run has found something to say after all
		m.given = nil
	}
	if given || m.given != nil {
		m.given = got.offeredMark
	}
	return text
}

// handleRound takes the calls of one response, and what the model said before them.
func (w *work) handleRound(ctx context.Context, round int, said string, calls []contract.ToolCall) error {
	for _, asked := range calls[:min(len(calls), maxCallsInRound)] {
		c := contract.Call{Round: round, Said: said, ModelID: asked.ID, Tool: clip.Line(asked.Name, nameChars), Arguments: asked.Arguments, Echo: asked.Echo}
		if err := w.handle(ctx, c); err != nil {
			return err
		}
		said = "" // the first call keeps it
	}
	w.screenAgain(ctx)
	return nil
}

// rounds counts the burst's rounds of calls. Their numbers have gaps where a deletion has erased some.
func (w *work) rounds() (rounds, lastNumber int) {
	for i, c := range w.Calls {
		if i == 0 || c.Round != w.Calls[i-1].Round {
			rounds++
		}
		lastNumber = c.Round
	}
	return rounds, lastNumber
}

// goesInCircles reports whether the latest rounds all made the same calls, to no new end. A small model can do so for minutes.
func (w *work) goesInCircles() bool {
	const circles = 3
	last := w.lastRound()
	if len(last) == 0 || len(w.Calls) < circles*len(last) {
		return false
	}
	for i, c := range w.Calls[len(w.Calls)-circles*len(last):] {
		like := last[i%len(last)]
		if c.Tool != like.Tool || c.Arguments != like.Arguments || c.Result != like.Result {
			return false
		}
	}
	return true
}
