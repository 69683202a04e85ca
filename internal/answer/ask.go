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
	model.Measure(ctx)
	l := w.layOut(model)
	for adjustments := 0; ; adjustments++ {
		if !w.readable && !l.ShowsPictures() {
			w.note(l.Notes)
			return response{unasked: true}, nil
		}
		answer, cause := w.send(ctx, model, l, patient)
		if cause == nil {
			w.noteFit(model, l, answer)
			return response{Answer: answer, offeredMark: l.OfferedMark()}, nil
		}
		if cause.Class != failure.Adjust || adjustments == retry.MaxAdjustments {
			return response{}, cause
		}
		if cause.Remedy == failure.DropTools && l.OffersTools() {
			w.Warn("the model is asked without tools for an hour, so it cannot set reminders, keep facts or read links", "model", model.Name(), "why", cause.Summary)
			model.LearnNoTools()
			l = w.layOut(model)
		} else if !cutDown(model, l, cause.Remedy) {
			return response{}, cause
		}
		w.Retried(cause.Class)
	}
}

func (w *work) layOut(model models.Model) *prompt.Layout {
	capacity := w.Capacity(model)
	w.chooseTools(capacity)
	return w.LayOut(capacity)
}

func cutDown(model models.Model, l *prompt.Layout, remedy failure.Remedy) (changed bool) {
	if remedy != failure.Shrink {
		return l.DropPictures()
	}
	model.LearnTooLong(l.Kind(), l.Size())
	return l.Shrink() || l.DropPictures()
}

// noteFit records what a prompt that was answered had to leave out, and what it cost.
func (w *work) noteFit(model models.Model, l *prompt.Layout, answer contract.Answer) {
	if len(w.Tools) > 0 && model.CallsTools() && !w.OutOfSteps && !l.OffersTools() {
		w.Warn("the tools were left out of a prompt, because the model's context is too small for them", "model", model.Name())
	}
	l.NoteSilentCut(answer.PromptTokens, w.learntContext(model))
	model.LearnCount(l.Bulk(), answer.PromptTokens)
	w.note(l.Notes)
	w.reply.CutThrough = max(w.reply.CutThrough, l.CutThrough)
	w.reply.Summarise = w.Memory.Trimmed || l.CutThrough != 0 || l.IsNearlyFull(answer.Text)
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
