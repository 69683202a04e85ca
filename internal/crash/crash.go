// Package crash ends the process in an orderly way after a panic. Every
// goroutine that lull starts, and every callback that a library runs on its
// own, defers Guard.
package crash

import (
	"log/slog"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// ExitStatus is the process's status after a panic.
const ExitStatus = 70

const cleanUpLimit = 2 * time.Second

var cleanUp atomic.Pointer[func()]

// OnPanic sets what to try before the process exits.
func OnPanic(f func()) { cleanUp.Store(&f) }

// Guard must be deferred directly. On a panic it logs the stack, cleans up and exits.
func Guard() {
	cause := recover()
	if cause == nil {
		return
	}
	slog.Error("panic", "cause", cause, "stack", string(debug.Stack()))
	time.AfterFunc(cleanUpLimit, exit)
	defer exit() // also if the clean-up panics
	if f := cleanUp.Load(); f != nil {
		(*f)()
	}
}

func exit() { os.Exit(ExitStatus) }

// Guarded wraps f for a go statement, WaitGroup.Go or time.AfterFunc.
func Guarded(f func()) func() {
	return func() {
		defer Guard()
		f()
	}
}
