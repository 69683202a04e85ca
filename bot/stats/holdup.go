package stats

import "time"

// Cause is what an answer is waiting for.
type Cause string

// The causes.
const (
	SilentModel Cause = "silent_model" // the model has the request, and has said nothing
	SlowModel   Cause = "slow_model"   // the model answers, but slowly
	SlowTool    Cause = "slow_tool"
	SlowFiles   Cause = "slow_files"
	Busy        Cause = "busy" // other turns hold the model's slots
)

// Holdup is why an answer is overdue. Its chat and the status page are both told this one cause.
type Holdup struct {
	Cause Cause
	Name  string    // of the model or the tool
	Since time.Time // when the answer fell due
}
