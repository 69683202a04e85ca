package answer

import (
	"context"
	"strings"

	"lull/bot/failure"
	"lull/internal/retry"
)

// askModels tries the conversation's model, and then each fallback.
func (w *work) askModels(ctx context.Context, withTools bool) (response, *failure.Error) {
	chain := w.models.chain(w.Model)
	var causes []*failure.Error
	for i, model := range chain {
		w.host.Doing(AskingModel, model.Name())
		got, cause := w.ask(ctx, model, withTools, i == len(chain)-1)
		if cause == nil {
			w.host.Progress("") // an answer that did not stream was no silence either
			return got, nil
		}
		causes = append(causes, cause)
		if cause.Class == failure.NotYet {
			w.reply.Paused = cause
		}
		promptsFault := i == 0 && cause.Class == failure.Permanent && cause.Remedy != failure.OtherModel
		if ctx.Err() != nil || promptsFault {
			break
		}
	}
	return response{}, mostHopeful(causes)
}

// ask makes one model answer, changing the prompt for as long as that may help.
func (w *work) ask(ctx context.Context, model *guardedModel, withTools, patient bool) (response, *failure.Error) {
	l := w.layOut(model, withTools)
	for adjustments := 0; ; adjustments++ {
		if !w.readable && len(l.burst.pictures) == 0 {
			w.note(l.notes)
			return response{unasked: true}, nil
		}
		got, cause := w.send(ctx, model, l, patient)
		if cause == nil {
			got.offeredMark = l.markNote() != ""
			l.noteSilentCut(got.Tokens)
			w.note(l.notes)
			w.reply.CutThrough = max(w.reply.CutThrough, l.cutThrough)
			w.reply.Summarise = w.Memory.Trimmed || l.cutThrough != 0 || l.isNearlyFull(len(got.Text))
			return got, nil
		}
		if cause.Class != failure.Adjust || adjustments == retry.MaxAdjustments {
			return response{}, cause
		}
		if cause.Remedy == failure.DropTools && !l.callsAsText {
			model.learn(func(r *record) { r.refusesTools = true })
			l = w.layOut(model, withTools)
		} else if !w.adjust(model, l, cause.Remedy) {
			return response{}, cause
		}
		w.options.Retried(cause.Class)
	}
}

func (w *work) adjust(model *guardedModel, l *layout, remedy failure.Remedy) (changed bool) {
	if remedy != failure.Shrink {
		return l.dropPictures()
	}
	model.learnTooLong(l.size())
	return l.shrink() || l.dropPictures()
}

// send makes one request. Its pictures are in memory only meanwhile.
func (w *work) send(ctx context.Context, model *guardedModel, l *layout, patient bool) (response, *failure.Error) {
	release, err := w.resources.reserve(ctx, l.pictureMemory(), w.caller)
	if err != nil {
		return response{}, failure.From(err, failure.Retryable)
	}
	defer release()
	prompt := l.prompt(w.caller)
	prompt.MayBeBlank = w.mayStop() || w.Aside
	prompt.Progress = func(soFar string) { w.caller.Progress(w.draft(soFar)) }
	got, cause := model.generate(ctx, request{prompt: prompt, tools: l.tools, caller: w.caller, patient: patient})
	w.reply.Tokens += got.Tokens
	return got, cause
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
		mayPass := cause.Class == failure.Retryable || cause.Class == failure.NotYet
		if mayPass && (best.Class == failure.Permanent || cause.RetryAfter < best.RetryAfter) {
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
