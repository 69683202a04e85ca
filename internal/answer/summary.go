package answer

import (
	"context"
	"slices"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/clip"
	"lull/internal/models"
	"lull/internal/prompt"
)

// Summary stands for the exchanges up to Through. With no Text, there was nothing to summarise.
type Summary struct {
	Text    string
	Through int64
	Authors []string // the people whose words the model read for it
	Tokens  int64
}

// unwatched is the Watcher of work that no chat waits for.
type unwatched struct{}

func (unwatched) Doing(Stage, string) {}
func (unwatched) Progress(string)     {}

// Summarise sums up a job's Memory, as prompt.Input.LayOutSummary describes.
func (a *Answerer) Summarise(ctx context.Context, job Job, older []contract.Message, slot models.Slot, meter models.Meter) (Summary, error) {
	w := a.begin(ctx, &job, Host{Slot: slot, Meter: meter, Watcher: unwatched{}})
	defer slot.Free()
	model, capacity := a.Models.Chosen(job.Model), w.capacity()
	w.withholdRestricted()
	l, through := w.LayOutSummary(capacity, older)
	if through == 0 {
		return Summary{}, nil
	}
	answer, cause := w.send(ctx, model, l, false)
	if cause != nil && cause.Class == failure.Adjust || cause == nil && len(answer.Calls) > 0 {
		if cause != nil && cause.Remedy == failure.Shrink {
			l.Shrink()
		}
		l.DropTools()
		l.DropPictures()
		answer, cause = w.send(ctx, model, l, false)
	}
	if cause != nil {
		return Summary{Tokens: w.reply.Tokens}, cause
	}
	w.Memory.History = slices.Concat(older, w.Memory.History)
	return Summary{Text: clip.Middle(answer.Text, capacity.SummaryBytes()), Through: through, Authors: w.Authors(), Tokens: w.reply.Tokens}, nil
}

// withholdRestricted keeps the results of tools that are not for everyone out of a group's summary, which everyone's prompt gets.
func (w *work) withholdRestricted() {
	w.Memory.Calls = prompt.Withhold(w.Memory.Calls, "it is not for everyone here", func(c contract.Call) bool {
		t, _ := w.tool(c.Tool)
		return w.Group && isRestricted(t)
	})
}
