package answer

import (
	"lull/internal/models"
)

// Host is the turn in which a Job is answered.
type Host struct {
	Slot    models.Slot
	Meter   models.Meter
	Journal Journal
	Watcher Watcher
}

// Watcher is told how the work goes, so that the chat can be shown.
type Watcher interface {
	// Doing says what the work waits for now. The name is the model's or the tool's.
	Doing(stage Stage, name string)

	// Progress is a sign of life from the model, with the answer so far.
	Progress(soFar string)
}

// Stage is a part of the work that can take long.
type Stage int

// The stages.
const (
	AskingModel Stage = iota
	ReadingFiles
	RunningTool
)
