package document

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"lull/internal/crash"
)

// ownExecutable is the running program, even after an upgrade has replaced its file.
func ownExecutable() (string, error) { return "/proc/self/exe", nil }

// childAttributes make a child die with lull, and keep a terminal's Ctrl-C from it.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}

// confine caps a process's memory, unless that is 0, and keeps it from leaving
// a person's file in a core dump. It fails only if the process has ended.
func confine(pid int, memory uint64) {
	_ = unix.Prlimit(pid, unix.RLIMIT_CORE, &unix.Rlimit{}, nil)
	if memory > 0 {
		_ = unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: memory, Max: memory}, nil)
	}
}

// confineSelf lets this process map only so much more. What Go has mapped at
// its start, and will mostly never touch, differs from build to build.
func confineSelf(growth uint64) {
	statistics, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return
	}
	var skipped, dataPages uint64
	if _, err := fmt.Sscan(string(statistics), &skipped, &skipped, &skipped, &skipped, &skipped, &dataPages); err == nil {
		confine(os.Getpid(), dataPages*uint64(os.Getpagesize())+growth)
	}
}

// limitCPU has the kernel signal a process once it has used so many whole seconds, unless that is none.
func limitCPU(pid int, limit time.Duration) {
	if seconds := uint64(limit / time.Second); seconds > 0 {
		_ = unix.Prlimit(pid, unix.RLIMIT_CPU, &unix.Rlimit{Cur: seconds, Max: seconds + 1}, nil)
	}
}

// limitOwnCPU also ends this process at that signal, which Go would ignore.
func limitOwnCPU(limit time.Duration) {
	usedUp := make(chan os.Signal, 1)
	signal.Notify(usedUp, syscall.SIGXCPU)
	limitCPU(os.Getpid(), limit)
	go crash.Guarded(func() {
		<-usedUp
		os.Exit(exitTooSlow)
	})()
}

func (o outcome) usedUpCPU() bool { return o.signal() == syscall.SIGXCPU }
