package models

import (
	"context"
	"strings"
	"sync"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/pause"
	"lull/internal/retry"
)

const (
	downAfter  = 5 // failures in a row
	probeEvery = time.Second
)

// ErrEmpty is the failure of a model that had to write something and did not.
var ErrEmpty = &failure.Error{Class: failure.Retryable, Summary: "the model's answer was empty"}

// Model is a client behind a circuit breaker. While the model is down, one call
// at a time goes through, and the calls that wait for it share its result.
type Model struct {
	client contract.Model
	*state
}

// state is shared by all Sets that have the model.
type state struct {
	probing chan struct{} // holds a value while a call to a model that is down is under way

	mu     sync.Mutex
	record record
}

// record is what earlier calls have shown.
type record struct {
	failures    int // in a row
	cause       *failure.Error
	failedAt    time.Time
	pausedUntil time.Time // Retry-After holds for every chat

	noToolsAt     time.Time // when it last refused a prompt with tools
	tooLong       [contract.StuffKinds]refusal
	rates         contract.Rates
	contextTokens int
}

func (s *state) look() record {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.record
}

func (s *state) learn(change func(*record)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.record)
}

// Name is what people call the model.
func (m Model) Name() string { return m.client.Name() }

// Slot is the right to call a model. Only so many callers hold one at a time.
type Slot interface {
	// Take waits for the slot, unless it is held already. It reports false if ctx has ended.
	Take(ctx context.Context) bool

	// Free gives the slot up, if it is held.
	Free()
}

// Request is one call to a model.
type Request struct {
	Prompt   contract.Prompt // with its Progress set
	Slot     Slot
	Meter    Meter // nil if the call is not counted
	Estimate int64 // of the prompt's tokens
	Patient  bool  // it waits for a model that is down; otherwise it fails at once, so that a fallback can answer
}

// Generate takes the slot and calls the model, unless that is down or wants a pause. The caller frees the slot.
func (m Model) Generate(ctx context.Context, r Request) (contract.Answer, *failure.Error) {
	before := m.look()
	if wait := time.Until(before.pausedUntil); wait > 0 {
		return contract.Answer{}, &failure.Error{Class: failure.NotYet, RetryAfter: wait, Summary: "the model has asked for a pause"}
	}
	if before.failures < downAfter {
		return m.call(ctx, r)
	}
	if !r.Patient && (len(m.probing) > 0 || time.Since(before.failedAt) < probeEvery) {
		return contract.Answer{}, before.cause
	}
	r.Slot.Free()
	return m.probe(ctx, r, before)
}

// probe waits until it may call a model that is down. If another call has failed meanwhile, it takes that one's result.
func (m Model) probe(ctx context.Context, r Request, before record) (contract.Answer, *failure.Error) {
	select {
	case m.probing <- struct{}{}:
	case <-ctx.Done():
		return contract.Answer{}, before.cause
	}
	release := sync.OnceFunc(func() { <-m.probing })
	defer release()
	now := m.look()
	if now.failures < downAfter {
		release()
		return m.call(ctx, r)
	}
	if now.failures != before.failures {
		return contract.Answer{}, now.cause
	}
	pause.Sleep(ctx, probeEvery-time.Since(now.failedAt))
	progress := r.Prompt.Progress
	r.Prompt.Progress = func(soFar string) { // the others need not wait for a long answer to end
		m.note(nil)
		release()
		progress(soFar)
	}
	return m.call(ctx, r)
}

func (m Model) call(ctx context.Context, r Request) (answer contract.Answer, cause *failure.Error) {
	if !r.Slot.Take(ctx) {
		return answer, failure.From(ctx.Err(), failure.Retryable)
	}
	if r.Meter != nil {
		if !r.Meter.Reserve(r.Estimate) {
			return answer, ErrNoBudget
		}
		defer func() { r.Meter.Charge(answer.Tokens, len(answer.Calls) > 0) }()
	}
	answer, err := m.client.Generate(ctx, r.Prompt)
	if len(r.Prompt.Tools) == 0 {
		answer.Calls = nil
	}
	if err != nil {
		cause = failure.From(err, failure.Retryable)
	} else if strings.TrimSpace(answer.Text) == "" && len(answer.Calls) == 0 && !r.Prompt.MayBeBlank {
		cause = ErrEmpty
	}
	if ctx.Err() == nil {
		m.note(cause)
	}
	return answer, cause
}

func (m Model) note(cause *failure.Error) {
	m.learn(func(r *record) {
		if cause == nil || cause.Class != failure.Retryable { // a refusal, too, shows that the server is up
			r.failures = 0
			return
		}
		// Other chats are given this cause, and the detail may quote this one.
		shared := *cause
		shared.Detail = ""
		r.failures++
		r.cause, r.failedAt = &shared, time.Now()
		if until := time.Now().Add(min(cause.RetryAfter, retry.MaxRetryAfter)); until.After(r.pausedUntil) {
			r.pausedUntil = until
		}
	})
}
