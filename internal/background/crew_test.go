package background

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestCrewRunsEachJobAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		life, end := context.WithCancel(t.Context())
		crew, began := NewCrew(life), time.Now()
		var done atomic.Int32
		for _, jobs := range []int{3, 5} { // the second wave finds three goroutines waiting, and needs two more
			time.Sleep(time.Second)
			synctest.Wait()
			for range jobs {
				crew.Go(func() { time.Sleep(time.Second); done.Add(1) })
			}
		}
		end()
		crew.Wait()
		if took := time.Since(began); done.Load() != 8 || took != 3*time.Second {
			t.Errorf("%d of 8 jobs were done after %v", done.Load(), took)
		}
	})
}
