// Package failure lets a platform or a model give its errors a class. The class
// decides whether lull tries again, changes the request or makes a dead letter.
package failure

import (
	"errors"
	"log/slog"
	"time"
)

// Class says what kind of trouble an error is.
type Class string

// The classes.
const (
	Retryable Class = "retryable" // certainly not done, and may work later
	Adjust    Class = "adjust"    // may work at once if the request is changed
	Permanent Class = "permanent" // will fail again
	NotYet    Class = "not_yet"   // no connection to the platform, or it asks for a pause
	Unsure    Class = "unsure"    // a send left and no verdict came back
	Fatal     Class = "fatal"     // the platform cannot work until its set-up changes
)

// Remedy says what may help a model call that failed.
type Remedy int

// The remedies.
const (
	NoRemedy   Remedy = iota
	Shrink            // Adjust: the prompt is too long
	DropImages        // Adjust: the model takes no images, or not these
	OtherModel        // Permanent: the fault is the model's own, such as its key or quota
	DropTools         // Adjust: the model takes no tools
)

// Error is a classified error. No field may hold a secret.
type Error struct {
	Class  Class
	Remedy Remedy

	// RetryAfter is the wait that the other side asked for. A NotYet error with
	// one pauses its own chat; one without means that there is no connection.
	RetryAfter time.Duration

	// Summary is safe to log. It includes any HTTP status, and for Fatal the fix.
	Summary string

	// Detail is the other side's wording. It may quote a message, so it is
	// stored with the attempt and never logged.
	Detail string
}

func (e *Error) Error() string {
	if e.Detail == "" {
		return e.Summary
	}
	return e.Summary + ": " + e.Detail
}

// LogValue keeps Detail out of the log.
func (e *Error) LogValue() slog.Value { return slog.StringValue(e.Summary) }

// From returns the classified error in err's chain, or err with the class otherwise.
func From(err error, otherwise Class) *Error {
	if classified, ok := errors.AsType[*Error](err); ok {
		return classified
	}
	return &Error{Class: otherwise, Summary: err.Error()}
}
