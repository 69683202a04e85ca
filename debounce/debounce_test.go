package debounce

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestDue(t *testing.T) {
	at := func(seconds int) time.Time { return time.Unix(int64(1000+seconds), 0) }
	rule := Rule{Quiet: 2 * time.Second, MaxWait: 10 * time.Second}
	for name, tc := range map[string]struct {
		latest, held, due int
		final             bool
	}{
		"one message":            {due: 2},
		"a later message":        {latest: 5, due: 7},
		"quiet just at the cap":  {latest: 8, due: 10},
		"cut short by the cap":   {latest: 9, due: 10, final: true},
		"typing":                 {held: 6, due: 6},
		"typing that has lapsed": {latest: 5, held: 3, due: 7},
		"typing past the cap":    {held: 12, due: 10, final: true},
	} {
		due, final := rule.Due(Window{Opened: at(0), Latest: at(tc.latest), Held: at(tc.held)})
		if !due.Equal(at(tc.due)) || final != tc.final {
			t.Errorf("%s: due after %v, final %v", name, due.Sub(at(0)), final)
		}
	}
}

func TestTickerWakesForDeadlinesWakesAndEverySecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		ticker, began := NewTicker(), time.Now()
		time.AfterFunc(1500*time.Millisecond, ticker.Wake)
		var ticks []int64
		ticker.Run(ctx, func() time.Duration {
			ticks = append(ticks, time.Since(began).Milliseconds())
			switch len(ticks) {
			case 1:
				return 250 * time.Millisecond
			case 2:
				ticker.Wake() // during a tick
				ticker.Wake()
			}
			return time.Hour
		})
		if want := []int64{0, 250, 250, 1250, 1500, 2500}; !slices.Equal(ticks, want) {
			t.Errorf("ticks came at %v ms, want %v", ticks, want)
		}
	})
}
