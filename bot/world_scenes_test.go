package bot_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"
)

// killAtEachStep plays a scene once for each crash point that it passes after
// arm is called. The process dies there, and another takes over.
func killAtEachStep(t *testing.T, scene func(w *world, arm func())) {
	t.Helper()
	for step, reached := 1, true; reached; step += stride() {
		reached = false
		t.Run(fmt.Sprint("step", step), func(t *testing.T) {
			inWorld(t, func(w *world) {
				var left atomic.Int64
				w.crashes = func() bool { return left.Add(-1) == 0 }
				scene(w, func() { left.Store(int64(step)) })
				reached = left.Load() <= 0
			})
		})
	}
}

// stride thins a sweep over seeds or crash points out for -short, which the race detector needs: it slows SQLite tenfold.
func stride() int {
	if testing.Short() {
		return 7
	}
	return 1
}

// keepRunning lets time pass, and starts a new process whenever the last has died.
func (w *world) keepRunning(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); wait(500 * ms) {
		if w.processes[len(w.processes)-1].hasExited() {
			w.start()
		}
	}
}

// forEach plays each case in a world of its own.
func forEach[Case any](t *testing.T, cases map[string]Case, play func(*world, Case)) {
	t.Helper()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) { inWorld(t, func(w *world) { play(w, tc) }) })
	}
}
