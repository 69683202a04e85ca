// Package retry decides what follows a failure, from its class and the attempt.
package retry

import (
	"math/rand/v2"
	"time"

	"lull/bot/failure"
)

const (
	// MaxAdjustments bounds how often one request is changed and tried again at once.
	MaxAdjustments = 8
	// MaxRetryAfter caps the wait that another side can ask for.
	MaxRetryAfter = time.Hour
	maxReconnect  = time.Minute
	jitter        = 0.2
)

// Action is what follows a failure.
type Action int

// The actions.
const (
	Retry      Action = iota // try again after Wait; the attempt counts
	Postpone                 // try again after Wait; the attempt does not count
	Change                   // change the request and try again at once
	DeadLetter               // give up, and keep the work for a replay
	Stop                     // stop the platform, and leave its work as it is
)

// Step is an action and its timing.
type Step struct {
	Action Action
	Wait   time.Duration
	Floor  time.Duration // the part of Wait that nothing may cut short
}

// Attempt is what is known of the work that failed.
type Attempt struct {
	Failures    int  // earlier failures that counted
	Adjustments int  // changes already made to this request
	Repeatable  bool // doing the work twice is harmless, or can be detected
}

// Next decides what follows a failure, given the waits between attempts.
func Next(err *failure.Error, attempt Attempt, schedule []time.Duration) Step {
	floor := Floor(err)
	switch {
	case err.Class == failure.Fatal:
		return Step{Action: Stop}
	case err.Class == failure.NotYet:
		return Step{Action: Postpone, Wait: floor, Floor: floor}
	case err.Class == failure.Adjust && attempt.Adjustments < MaxAdjustments:
		return Step{Action: Change}
	case err.Class == failure.Adjust, err.Class == failure.Permanent,
		err.Class == failure.Unsure && !attempt.Repeatable,
		attempt.Failures >= len(schedule):
		return Step{Action: DeadLetter}
	}
	wait := scale(schedule[attempt.Failures], 1-jitter, 1+jitter)
	return Step{Action: Retry, Wait: max(wait, floor), Floor: floor}
}

// Floor is the wait that the other side asked for, capped, with jitter on top
// so that all who were told the same do not return together.
func Floor(err *failure.Error) time.Duration {
	return min(scale(min(err.RetryAfter, MaxRetryAfter), 1, 1+jitter), MaxRetryAfter)
}

// Reconnect is the wait before trying a connection that has already been retried n times in a row.
func Reconnect(n int) time.Duration {
	return min(scale(time.Second<<min(n, 6), 1, 1+jitter), maxReconnect)
}

func scale(d time.Duration, low, high float64) time.Duration {
	return time.Duration(float64(d) * (low + rand.Float64()*(high-low)))
}
