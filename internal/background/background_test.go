package background_test

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"lull/internal/background"
)

// runFor lets a worker work for some fake time, calls each step a second after the one before, and waits for Run to return.
func runFor(t *testing.T, w *background.Worker, limit time.Duration, steps ...func()) {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	for i, step := range steps {
		time.AfterFunc(time.Duration(i+1)*time.Second, step)
	}
	w.Run(ctx)
}

func TestJobsRunInOrderAndAFullQueueDropsTheNewest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const queued = 32
		w := background.NewWorker()
		var ran, want []int
		for i := range queued + 5 {
			w.Add(func(context.Context) {
				time.Sleep(time.Duration(queued-i) * time.Second) // jobs that overlapped would end in reverse
				ran = append(ran, i)
			})
			want = append(want, i)
		}
		runFor(t, w, time.Hour)
		if !slices.Equal(ran, want[:queued]) {
			t.Errorf("ran %v", ran)
		}
	})
}

func TestAJobThatGaveWayIsTriedAgainBehindTheOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, began := background.NewWorker(), time.Now()
		var log []string
		for _, name := range []string{"a", "b"} {
			w.Add(func(ctx context.Context) {
				log = append(log, name+" at "+time.Since(began).String())
				select {
				case <-ctx.Done():
				case <-time.After(time.Minute):
				}
			})
		}
		runFor(t, w, time.Hour, w.GiveWay)
		if want := []string{"a at 0s", "b at 6s", "a at 1m6s"}; !slices.Equal(log, want) {
			t.Errorf("got %q, want %q", log, want)
		}
	})
}

func TestHowOftenAJobIsTried(t *testing.T) {
	for name, tc := range map[string]struct {
		job   func(context.Context, *background.Worker)
		tries int
	}{
		"it ends before the worker gives way": {func(context.Context, *background.Worker) {}, 1},
		"it always gives way":                 {func(_ context.Context, w *background.Worker) { w.GiveWay() }, 6},
		"it gives way once and is shut down":  {func(ctx context.Context, _ *background.Worker) { <-ctx.Done() }, 2},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w, tries := background.NewWorker(), 0
				w.GiveWay() // no job has run yet
				w.Add(func(ctx context.Context) {
					tries++
					tc.job(ctx, w)
				})
				runFor(t, w, time.Hour, w.GiveWay)
				if tries != tc.tries {
					t.Errorf("%d tries, want %d", tries, tc.tries)
				}
			})
		})
	}
}
