// Package cost lets a benchmark report its CPU time and memory, which other work on the machine changes less than its duration.
package cost

import (
	"runtime"
	"testing"
)

// Measure is a benchmark's loop. The peak is that of the whole process so far, so the smallest case must come first.
func Measure(b *testing.B, work func()) {
	before := usedCPU()
	for b.Loop() {
		work()
	}
	if used := usedCPU() - before; used > 0 {
		b.ReportMetric(used.Seconds()/float64(b.N), "cpu-s/op")
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapSys)/(1<<20), "peak-heap-MiB")
}
