package memory

import (
	"slices"
	"testing"
)

func TestMemoryGoesBackOnceAfterEachSpellOfWork(t *testing.T) {
	const work, tick = 5 << 20, 10 << 10
	var w watch
	var total uint64
	var returns []int
	for look, step := range []uint64{work, work, tick, tick, tick, work, tick, tick} {
		total += step
		if due := w.look(total); due {
			returns = append(returns, look)
		}
	}
	if want := []int{2, 6}; !slices.Equal(returns, want) {
		t.Errorf("memory went back at the looks %v, want %v", returns, want)
	}
}
