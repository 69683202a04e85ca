// Package memory keeps the process small. Left alone, Go keeps what a spell of
// work has needed for minutes, which on a Pi is memory that the model cannot have.
package memory

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"lull/internal/pause"
)

const (
	lookEvery = 2 * time.Second

	// quietBytes is the most that the ticker loop and a waiting connection allocate between two looks.
	quietBytes = 64 << 10

	// worthBytes is how much must have been allocated since the last time for another to be worth its CPU.
	worthBytes = 1 << 20
)

// TuneCollector suits Go's collector to lull's heap, unless the environment sets it. That heap is
// so small that by default the collector runs every few dozen replies. Only pictures and
// pages make it large, and then the collector should work harder rather than let it double.
func TuneCollector() {
	const growthPercent, softLimit = 400, 28 << 20
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(growthPercent)
		debug.SetMemoryLimit(softLimit)
	}
}

// ReturnWhenIdle returns memory to the system whenever the process has gone quiet, until stop.
func ReturnWhenIdle(ctx context.Context) (stop func()) {
	var w watch
	return pause.Repeat(ctx, lookEvery, func(context.Context) (time.Duration, bool) {
		if due := w.look(allocated()); due {
			debug.FreeOSMemory()
		}
		return lookEvery, true
	})
}

// allocated is how many bytes the process has ever allocated.
func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// watch holds the count of allocated bytes at the last look and at the last return.
type watch struct{ looked, returned uint64 }

func (w *watch) look(now uint64) (due bool) {
	due = now-w.looked <= quietBytes && now-w.returned >= worthBytes
	w.looked = now
	if due {
		w.returned = now
	}
	return due
}
