// Package background runs jobs. A Crew runs many at once. A Worker runs those that nobody
// waits for, one at a time, and interrupts them when somebody does wait.
package background

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"lull/internal/pause"
)

const (
	maxWaiting = 32

	// A job that has given way is tried again after retryAfter, up to maxTries times in all.
	retryAfter = 5 * time.Second
	maxTries   = 6
)

var errGaveWay = errors.New("other work needed the model")

// Worker has a queue of jobs. It is safe for concurrent use.
type Worker struct {
	jobs      chan job
	interrupt atomic.Pointer[context.CancelCauseFunc] // of the latest job
}

type job struct {
	run   func(context.Context)
	tries int
}

// NewWorker returns one that does nothing until Run.
func NewWorker() *Worker { return &Worker{jobs: make(chan job, maxWaiting)} }

// Add queues a job, or drops it if too many are waiting.
func (w *Worker) Add(run func(context.Context)) { w.add(job{run: run}) }

func (w *Worker) add(j job) {
	select {
	case w.jobs <- j:
	default:
	}
}

// GiveWay ends the context of the job that is running, if there is one.
func (w *Worker) GiveWay() {
	if interrupt := w.interrupt.Load(); interrupt != nil {
		(*interrupt)(errGaveWay)
	}
}

// Run works until ctx ends.
func (w *Worker) Run(ctx context.Context) {
	for {
		select {
		case j := <-w.jobs:
			w.try(ctx, j)
		case <-ctx.Done():
			return
		}
	}
}

func (w *Worker) try(ctx context.Context, j job) {
	running, interrupt := context.WithCancelCause(ctx)
	w.interrupt.Store(&interrupt)
	j.run(running)
	interrupt(nil)
	j.tries++
	if errors.Is(context.Cause(running), errGaveWay) && j.tries < maxTries {
		pause.Sleep(ctx, retryAfter)
		w.add(j)
	}
}
