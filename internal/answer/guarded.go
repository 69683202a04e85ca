package answer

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

	// A prompt that was refused as too long may only have been dense, so the lesson wears off.
	sizeLessonLasts = time.Hour
	smallestBudget  = 1500
)

var errEmpty = &failure.Error{Class: failure.Retryable, Summary: "the model's answer was empty"}

// guardedModel keeps every chat from hammering a model that is down. It then lets
// one call through at a time, and those that wait share that call's verdict.
type guardedModel struct {
	contract.Model
	probing chan struct{}

	mu     sync.Mutex
	record record
}

// record is what earlier calls have shown.
type record struct {
	failures    int // in a row
	cause       *failure.Error
	failedAt    time.Time
	pausedUntil time.Time // Retry-After holds for every chat

	refusesTools bool
	tooLong      int // the size of the shortest prompt that it has lately refused
	tooLongAt    time.Time
}

func guard(model contract.Model) *guardedModel {
	return &guardedModel{Model: model, probing: make(chan struct{}, 1)}
}

func (m *guardedModel) look() record {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.record
}

func (m *guardedModel) learn(lesson func(*record)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	lesson(&m.record)
}

// budget is the size that a prompt is made to fit: the configured one, unless the model has refused less.
func (m *guardedModel) budget(configured int) int {
	r := m.look()
	if time.Since(r.tooLongAt) > sizeLessonLasts {
		return configured
	}
	justUnder := r.tooLong - r.tooLong/4
	return min(configured, max(justUnder, smallestBudget))
}

func (m *guardedModel) learnTooLong(size int) {
	m.learn(func(r *record) {
		if size < r.tooLong || time.Since(r.tooLongAt) > sizeLessonLasts {
			r.tooLong, r.tooLongAt = size, time.Now()
		}
	})
}

// request is one call to a model.
type request struct {
	prompt  contract.Prompt
	tools   []contract.ToolSpec
	caller  Caller
	patient bool // it waits for a model that is down; otherwise it fails at once, so that a fallback can answer
}

// response is an answer, or calls, or both.
type response struct {
	contract.Answer
	calls []contract.ToolCall

	offeredMark bool // its prompt had the note that names one
	unasked     bool // nothing in the burst could be read, so no model was asked
}

func (m *guardedModel) generate(ctx context.Context, r request) (response, *failure.Error) {
	before := m.look()
	if wait := time.Until(before.pausedUntil); wait > 0 {
		return response{}, &failure.Error{Class: failure.NotYet, RetryAfter: wait, Summary: "the model has asked for a pause"}
	}
	if before.failures < downAfter {
		return m.call(ctx, r)
	}
	if !r.patient && (len(m.probing) > 0 || time.Since(before.failedAt) < probeEvery) {
		return response{}, before.cause
	}
	r.caller.FreeSlot()
	return m.probe(ctx, r, before)
}

// probe takes its turn at calling a model that is down, unless another's call has settled the matter meanwhile.
func (m *guardedModel) probe(ctx context.Context, r request, before record) (response, *failure.Error) {
	select {
	case m.probing <- struct{}{}:
	case <-ctx.Done():
		return response{}, before.cause
	}
	release := sync.OnceFunc(func() { <-m.probing })
	defer release()
	now := m.look()
	if now.failures < downAfter {
		release()
		return m.call(ctx, r)
	}
	if now.failures != before.failures {
		return response{}, now.cause
	}
	pause.Sleep(ctx, probeEvery-time.Since(now.failedAt))
	progress := r.prompt.Progress
	r.prompt.Progress = func(soFar string) { // the others need not wait for a long answer to end
		m.note(nil)
		release()
		progress(soFar)
	}
	return m.call(ctx, r)
}

// call holds a slot for as long as the model works. After a failure the turn keeps it, for the next model.
func (m *guardedModel) call(ctx context.Context, r request) (got response, cause *failure.Error) {
	if !r.caller.TakeSlot(ctx) {
		return got, failure.From(ctx.Err(), failure.Retryable)
	}
	var err error
	r.prompt.Tools = r.tools
	got.Answer, err = m.Generate(ctx, r.prompt)
	got.calls = got.Calls
	if len(r.tools) == 0 {
		got.calls = nil
	}
	if err != nil {
		cause = failure.From(err, failure.Retryable)
	} else if strings.TrimSpace(got.Text) == "" && len(got.calls) == 0 && !r.prompt.MayBeBlank {
		cause = errEmpty
	}
	if ctx.Err() == nil {
		m.note(cause)
	}
	return got, cause
}

func (m *guardedModel) note(cause *failure.Error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := &m.record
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
}
