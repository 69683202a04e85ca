package contract

// RunOutcome says how the run of a task has ended.
type RunOutcome string

// The outcomes.
const (
	RunSpoke     RunOutcome = "spoke"
	RunSilent    RunOutcome = "silent"    // the model had nothing to say
	RunUnchanged RunOutcome = "unchanged" // a watch found no change, and so asked no model
	RunFailed    RunOutcome = "failed"    // it, or what it said, is a dead letter
	RunRefused   RunOutcome = "refused"   // a limit was reached
	RunBarred    RunOutcome = "barred"    // its creator has lost access, or tasks are turned off
)

// RunOutcomes lists them all.
var RunOutcomes = []RunOutcome{RunSpoke, RunSilent, RunUnchanged, RunFailed, RunRefused, RunBarred}
