package answer

import (
	"context"
	"fmt"

	"lull/bot/failure"
	"lull/internal/clip"
	"lull/store"
)

const (
	summaryRequest = "[System] Write notes on this chat and its summary in under %d words: " +
		"names, facts, preferences, decisions, open questions. Use no tool."

	longestSummary = 3000
	bytesPerWord   = 8
)

// Summary stands for the turns up to Through. With no Text, there was nothing to summarise.
type Summary struct {
	Text    string
	Through int64
	Tokens  int64
}

// Summarise sums up a job's Memory, so that all but its recent turns can leave
// the prompt. The request extends the prompt that the server has just read.
//
// If older is not empty, the history has outgrown the prompt, and it sums up those turns first.
func (a *Answerer) Summarise(ctx context.Context, job Job, older []store.Message, caller Caller) (Summary, error) {
	if len(older) > 0 {
		job.Memory.History, job.Memory.Calls, job.Memory.Readings = older, nil, nil
	}
	w := a.begin(ctx, job, caller)
	defer caller.FreeSlot()
	model := a.models.chosen(job.Model)
	l := w.frame(model)
	l.history = exchanges(w.Memory, w.Chat.Group)
	through := l.summarisable(older)
	if through == 0 {
		return Summary{}, nil
	}
	l.history = squeeze(l.history, l.room()+l.room()/4) // the room kept for an answer holds the rest
	size := min(l.budget/6, longestSummary)
	l.burst = exchange{asked: fmt.Sprintf(summaryRequest, size/bytesPerWord)}

	got, cause := w.send(ctx, model, l, false)
	if cause != nil && cause.Class == failure.Adjust || cause == nil && len(got.calls) > 0 {
		if cause != nil && cause.Remedy == failure.Shrink {
			l.shrink()
		}
		l.tools, l.callsAsText = nil, true
		l.dropPictures()
		got, cause = w.send(ctx, model, l, false)
	}
	if cause != nil {
		return Summary{Tokens: w.reply.Tokens}, cause
	}
	return Summary{Text: clip.Middle(got.Text, size), Through: through, Tokens: w.reply.Tokens}, nil
}

// summarisable returns the last turn that a summary would stand for, or 0 if none is needed.
func (l *layout) summarisable(older []store.Message) (through int64) {
	if len(older) > 0 {
		return older[len(older)-1].Exchange
	}
	dropped := len(l.history) - recent(l.history, keptOnCut(l.room()))
	if dropped == 0 || !l.isNearlyFull(0) {
		return 0
	}
	return l.history[dropped-1].turn
}
