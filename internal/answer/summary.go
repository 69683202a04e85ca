package answer

import (
	"context"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/clip"
	"lull/internal/models"
)

// Summary stands for the exchanges up to Through. With no Text, there was nothing to summarise.
type Summary struct {
	Text    string
	Through int64
	Tokens  int64
}

// unwatched is the Watcher of work that no chat waits for.
type unwatched struct{}

func (unwatched) Doing(Stage, string) {}
func (unwatched) Progress(string)     {}

// Summarise sums up a job's Memory, as prompt.Input.LayOutSummary describes.
func (a *Answerer) Summarise(ctx context.Context, job Job, older []contract.Message, slot models.Slot, meter models.Meter) (Summary, error) {
	w := a.begin(ctx, job, Host{Slot: slot, Meter: meter, Watcher: unwatched{}})
	defer slot.Free()
	model := a.Models.Chosen(job.Model)
	capacity := w.capacity(model)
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
	return Summary{Text: clip.Middle(answer.Text, capacity.SummaryBytes()), Through: through, Tokens: w.reply.Tokens}, nil
}
