package models

import "lull/bot/failure"

// Meter keeps the calls to a model within a budget, one call at a time.
type Meter interface {
	// Reserve reports whether a call may start whose prompt is estimated at so many tokens.
	Reserve(estimate int64) bool

	// Charge follows each call that started, however that ended. With goesOn, tools are about to run.
	Charge(tokens int64, goesOn bool)
}

// ErrNoBudget is the failure of a call that its Meter did not let start. No fallback is tried after it.
var ErrNoBudget = &failure.Error{Class: failure.Permanent, Summary: "the budget has no room for the call"}
