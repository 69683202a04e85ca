package answer

import (
	"context"
	"errors"

	"lull/bot/contract"
	"lull/internal/notice"
)

// Journal keeps a burst's costly and irreversible steps. An error means that the turn is over.
type Journal interface {
	// Context lasts as long as the lease. A newer message does not end it, so it suits a step that the next turn would only repeat.
	Context() context.Context

	// SaveReading returns the reading with its pictures' IDs in place of their content.
	SaveReading(contract.Reading) (contract.Reading, error)

	// SaveCall stores a finished call that changed nothing.
	SaveCall(contract.Call) error

	// StartEffect waits for the window to end, and records the call as started.
	// The effect then runs under the context returned, which outlives the turn.
	StartEffect(contract.Call) (id int64, _ context.Context, _ error)

	// FinishEffect stores the State and Result of a call that was started.
	FinishEffect(contract.Call)

	// Change runs the call of a Local tool in the transaction that records it. It returns the finished call.
	Change(contract.Call) (contract.Call, error)

	// Ask ends the turn with a call that waits for the asker's yes, and returns ErrAsked. What the
	// model has said goes out ahead of the question. After ErrWroteAgain the turn goes on instead.
	Ask(call contract.Call, said string, question notice.Text) error
}

// ErrAsked is how a turn ends that has asked for a yes.
var ErrAsked = errors.New("the turn waits for a yes")

// ErrWroteAgain means that no question was asked, because the asker's newer messages would have to wait behind it.
var ErrWroteAgain = errors.New("the asker has written again")
