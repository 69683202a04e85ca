package models

import (
	"context"
	"strings"

	"lull/bot/failure"
)

// FallBack calls ask with a conversation's model, and then with each fallback, until one call succeeds.
// It stops early if the first model has refused the prompt itself, since the others would do the same.
func (s *Set) FallBack(ctx context.Context, setting string, ask func(m Model, isLast bool) *failure.Error) *failure.Error {
	chain := []Model{s.Chosen(setting)}
	for _, fallback := range s.fallbacks {
		if fallback.state != chain[0].state {
			chain = append(chain, fallback)
		}
	}
	var causes []*failure.Error
	for i, m := range chain {
		cause := ask(m, i == len(chain)-1)
		if cause == nil || cause == ErrNoBudget {
			return cause
		}
		causes = append(causes, cause)
		promptsFault := i == 0 && cause.Class == failure.Permanent && cause.Remedy != failure.OtherModel
		if ctx.Err() != nil || promptsFault {
			break
		}
	}
	return mostHopeful(causes)
}

// mostHopeful joins the failures of several models into one. That has the
// class and the wait of the model that can be tried again soonest.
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
