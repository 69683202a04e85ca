package bot

import (
	"context"
	"strings"
	"sync"
	"time"

	"lull/internal/failure"
)

const (
	downAfter  = 5 // failures in a row
	probeEvery = time.Second
)

// endpoint keeps every chat from hammering a model that is down. It then lets
// one call through at a time, and those that wait share that call's verdict.
type endpoint struct {
	Model
	probing chan struct{}

	mu     sync.Mutex
	health health
}

type health struct {
	failures    int // in a row
	cause       *failure.Error
	failedAt    time.Time
	pausedUntil time.Time // Retry-After holds for every chat
}

func newEndpoint(model Model) *endpoint {
	return &endpoint{Model: model, probing: make(chan struct{}, 1)}
}

func (e *endpoint) look() health {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.health
}

// generate waits for a model that is down only if patient. Otherwise it fails at once, so that a fallback can answer.
func (e *endpoint) generate(ctx context.Context, prompt Prompt, patient bool) (Answer, *failure.Error) {
	h := e.look()
	if wait := time.Until(h.pausedUntil); wait > 0 {
		return Answer{}, &failure.Error{Class: failure.NotYet, RetryAfter: wait, Summary: "the model has asked for a pause"}
	}
	if h.failures < downAfter {
		return e.call(ctx, prompt)
	}
	if !patient && (len(e.probing) > 0 || time.Since(h.failedAt) < probeEvery) {
		return Answer{}, h.cause
	}
	select {
	case e.probing <- struct{}{}:
	case <-ctx.Done():
		return Answer{}, h.cause
	}
	release := sync.OnceFunc(func() { <-e.probing })
	defer release()
	switch now := e.look(); {
	case now.failures < downAfter:
		release()
	case now.failures != h.failures, !sleep(ctx, probeEvery-time.Since(now.failedAt)):
		return Answer{}, now.cause
	}
	progress := prompt.Progress
	prompt.Progress = func(soFar string) { // the others need not wait for a long answer to end
		e.record(nil)
		release()
		if progress != nil {
			progress(soFar)
		}
	}
	return e.call(ctx, prompt)
}

func (e *endpoint) call(ctx context.Context, prompt Prompt) (Answer, *failure.Error) {
	answer, err := e.Generate(ctx, prompt)
	var cause *failure.Error
	if err != nil {
		cause = failure.From(err, failure.Retryable)
	} else if strings.TrimSpace(answer.Text) == "" {
		cause = &failure.Error{Class: failure.Retryable, Summary: "the model's answer was empty"}
	}
	if ctx.Err() == nil {
		e.record(cause)
	}
	return answer, cause
}

func (e *endpoint) record(cause *failure.Error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if cause == nil || cause.Class != failure.Retryable { // a refusal, too, shows that the server is up
		e.health.failures = 0
		return
	}
	// Other chats are given this cause, and the detail may quote this one.
	shared := *cause
	shared.Detail = ""
	e.health.failures++
	e.health.cause, e.health.failedAt = &shared, time.Now()
	if until := time.Now().Add(min(cause.RetryAfter, failure.MaxRetryAfter)); until.After(e.health.pausedUntil) {
		e.health.pausedUntil = until
	}
}
