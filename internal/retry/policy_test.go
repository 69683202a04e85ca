package retry

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"lull/bot/failure"
)

const s = time.Second

func TestNext(t *testing.T) {
	schedule := []time.Duration{10 * s, 100 * s}
	for name, tc := range map[string]struct {
		err       failure.Error
		attempt   Attempt
		action    Action
		low, high time.Duration
	}{
		"first failure":          {failure.Error{Class: failure.Retryable}, Attempt{}, Retry, 8 * s, 12 * s},
		"second failure":         {failure.Error{Class: failure.Retryable}, Attempt{Failures: 1}, Retry, 80 * s, 120 * s},
		"after the last wait":    {failure.Error{Class: failure.Retryable}, Attempt{Failures: 2}, DeadLetter, 0, 0},
		"Retry-After is a floor": {failure.Error{Class: failure.Retryable, RetryAfter: 50 * s}, Attempt{}, Retry, 50 * s, 60 * s},
		"and no ceiling":         {failure.Error{Class: failure.Retryable, RetryAfter: s}, Attempt{}, Retry, 8 * s, 12 * s},
		"and is capped":          {failure.Error{Class: failure.Retryable, RetryAfter: 1<<63 - 1}, Attempt{}, Retry, time.Hour, time.Hour},
		"adjust":                 {failure.Error{Class: failure.Adjust}, Attempt{Failures: 9}, Change, 0, 0},
		"adjusted too often":     {failure.Error{Class: failure.Adjust}, Attempt{Adjustments: MaxAdjustments}, DeadLetter, 0, 0},
		"permanent":              {failure.Error{Class: failure.Permanent}, Attempt{}, DeadLetter, 0, 0},
		"not yet":                {failure.Error{Class: failure.NotYet, RetryAfter: 5 * s}, Attempt{Failures: 9}, Postpone, 5 * s, 6 * s},
		"unsure":                 {failure.Error{Class: failure.Unsure}, Attempt{}, DeadLetter, 0, 0},
		"unsure but repeatable":  {failure.Error{Class: failure.Unsure}, Attempt{Repeatable: true}, Retry, 8 * s, 12 * s},
		"fatal":                  {failure.Error{Class: failure.Fatal}, Attempt{}, Stop, 0, 0},
	} {
		waits := map[time.Duration]bool{}
		for range 100 {
			step := Next(&tc.err, tc.attempt, schedule)
			if step.Action != tc.action || step.Wait < tc.low || step.Wait > tc.high || step.Floor > step.Wait {
				t.Fatalf("%s: %+v", name, step)
			}
			waits[step.Wait] = true
		}
		if tc.low != tc.high && len(waits) < 50 {
			t.Errorf("%s: only %d different waits", name, len(waits))
		}
	}
}

func TestReconnectGrowsFromASecondToAMinute(t *testing.T) {
	for tries, low := range map[int]time.Duration{0: s, 1: 2 * s, 5: 32 * s, 6: time.Minute, 999: time.Minute} {
		if wait := Reconnect(tries); wait < low || wait > min(low*12/10, time.Minute) {
			t.Errorf("after %d tries the wait is %v", tries, wait)
		}
	}
}

func TestFromKeepsAClassAndGivesOneOtherwise(t *testing.T) {
	if got := failure.From(fmt.Errorf("sending: %w", &failure.Error{Class: failure.Fatal}), failure.Unsure); got.Class != failure.Fatal {
		t.Errorf("a wrapped error has class %s", got.Class)
	}
	if got := failure.From(errors.New("odd"), failure.Unsure); got.Class != failure.Unsure || got.Error() != "odd" {
		t.Errorf("a plain error became %+v", got)
	}
}
