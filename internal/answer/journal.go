package answer

import (
	"context"
	"errors"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/internal/tool"
)

// Journal keeps a burst's costly and irreversible steps. Any error but a Refusal means that the turn is over.
type Journal interface {
	// Context lasts as long as the lease. A newer message does not end it, so it suits a step that the next turn would only repeat.
	Context() context.Context

	// SaveReading returns the reading with its pictures' IDs in place of their content.
	SaveReading(contract.Reading) (contract.Reading, error)

	// SaveCall stores a finished call that changed nothing, and returns it as it was stored. Its Files go out with the answer.
	SaveCall(contract.Call) (contract.Call, error)

	// AwaitWindow waits for the burst's window to end, and holds no slot meanwhile.
	AwaitWindow() error

	// StartEffect records the call as started, once the window has ended and if its asker may still use the tool.
	// The effect then runs under the context returned, which outlives the turn.
	StartEffect(contract.Call, tool.Tool) (id int64, _ context.Context, _ error)

	// FinishEffect stores the State and Result of a call that was started, sends its Files, and returns it as it was stored.
	FinishEffect(contract.Call) contract.Call

	// Change is StartEffect for a Local tool, and runs the call in the transaction that records it. It returns the finished call.
	Change(contract.Call, tool.Tool) (contract.Call, error)

	// Ask ends the turn with a call that waits for the asker's yes, and returns ErrAsked. What the
	// model has said goes out ahead of the question.
	Ask(call contract.Call, said string, question notice.Text) error
}

// ErrAsked is how a turn ends that has asked for a yes.
var ErrAsked = errors.New("the turn waits for a yes")

// Refusal says why a call was neither started nor asked about. The model is told, and the turn goes on.
type Refusal struct{ Why string }

func (r *Refusal) Error() string { return r.Why }

// The refusals.
var (
	ErrWroteAgain = &Refusal{"the person has written again, and may have changed their mind. Their message comes after your answer."}
	ErrNoRight    = &Refusal{"that tool is not available to this person now."}
	ErrTooLong    = &Refusal{"it needs a yes, and its arguments are too long to show in a question."}
)
