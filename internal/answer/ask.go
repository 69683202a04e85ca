package answer

import (
	"context"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/models"
	"lull/internal/prompt"
	"lull/internal/retry"
)

// response is what a model wrote, or nothing if none was asked.
type response struct {
	contract.Answer
	offeredMark *prompt.Mark // that its prompt named, or nil
	unasked     bool         // nothing in the burst could be read
}

// askModels tries the conversation's model, and then each fallback.
func (w *work) askModels(ctx context.Context) (got response, _ *failure.Error) {
	cause := w.Models.FallBack(ctx, w.Model, func(model models.Model, isLast bool) (cause *failure.Error) {
		w.host.Watcher.Doing(AskingModel, model.Name())
		got, cause = w.ask(ctx, model, isLast)
		if cause != nil && cause.Class == failure.NotYet {
			w.reply.Paused = cause
		}
		return cause
	})
	if cause == nil {
		w.host.Watcher.Progress("") // a sign of life, in case the model does not stream
	}
	return got, cause
}

// ask makes one model answer, changing the prompt for as long as that may help.
func (w *work) ask(ctx context.Context, model models.Model, patient bool) (response, *failure.Error) {
	capacity := w.capacity(model)
	l := w.LayOut(capacity)
	for adjustments := 0; ; adjustments++ {
		if !w.readable && !l.ShowsPictures() {
			w.note(l.Notes)
			return response{unasked: true}, nil
		}
		answer, cause := w.send(ctx, model, l, patient)
		if cause == nil {
			w.noteFit(l, answer)
			return response{Answer: answer, offeredMark: l.OfferedMark()}, nil
		}
		if cause.Class != failure.Adjust || adjustments == retry.MaxAdjustments {
			return response{}, cause
		}
		if cause.Remedy == failure.DropTools && capacity.CallsTools {
			model.LearnNoTools()
			capacity = w.capacity(model)
			l = w.LayOut(capacity)
		} else if !cutDown(model, l, cause.Remedy) {
			return response{}, cause
		}
		w.Retried(cause.Class)
	}
}

func cutDown(model models.Model, l *prompt.Layout, remedy failure.Remedy) (changed bool) {
	if remedy != failure.Shrink {
		return l.DropPictures()
	}
	model.LearnTooLong(l.Size())
	return l.Shrink() || l.DropPictures()
}

// noteFit records what a prompt that was answered had to leave out.
func (w *work) noteFit(l *prompt.Layout, answer contract.Answer) {
	l.NoteSilentCut(answer.Tokens)
	w.note(l.Notes)
	w.reply.CutThrough = max(w.reply.CutThrough, l.CutThrough)
	w.reply.Summarise = w.Memory.Trimmed || l.CutThrough != 0 || l.IsNearlyFull(len(answer.Text))
}

// send makes one request. Its pictures are in memory only meanwhile.
func (w *work) send(ctx context.Context, model models.Model, l *prompt.Layout, patient bool) (contract.Answer, *failure.Error) {
	release, err := w.Resources.reserve(ctx, l.PictureMemory(), w.host.Slot)
	if err != nil {
		return contract.Answer{}, failure.From(err, failure.Retryable)
	}
	defer release()
	request := models.Request{Prompt: l.Prompt(w.LoadPicture), Slot: w.host.Slot, Patient: patient}
	request.Meter, request.Estimate = w.host.Meter, contract.EstimateTokens(l.Size())
	request.Prompt.MayBeBlank = w.mayStop() || w.Aside
	request.Prompt.Progress = func(soFar string) { w.host.Watcher.Progress(w.draft(soFar)) }
	answer, cause := model.Generate(ctx, request)
	w.reply.Tokens += answer.Tokens
	return answer, cause
}
