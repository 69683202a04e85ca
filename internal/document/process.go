package document

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"lull/internal/document/fault"
)

// process is one run of a program that reads a file on its standard input.
type process struct {
	path        string
	arguments   []string
	environment []string
	memory      uint64        // the cap that lull sets; 0 if the program sets its own
	cpu         time.Duration // likewise
	maxOutput   int           // the program is stopped when it writes more
}

// outcome is how a process ended.
type outcome struct {
	output     []byte
	overflowed bool // output is only the beginning
	complaints string
	state      *os.ProcessState
}

func (o outcome) failed() bool { return !o.overflowed && !o.state.Success() }

// signal is what killed the process, or -1.
func (o outcome) signal() syscall.Signal {
	status, _ := o.state.Sys().(syscall.WaitStatus)
	return status.Signal()
}

// run returns an error only if the program did not start, or ctx ended.
func (p process) run(ctx context.Context, file *os.File) (outcome, error) {
	result, err := p.runOnce(ctx, file)
	if err == nil && result.signal() == syscall.SIGTERM {
		// A supervisor may send that to the whole service, while lull goes on to finish its turns.
		return p.runOnce(ctx, file)
	}
	return result, err
}

func (p process) runOnce(ctx context.Context, file *os.File) (outcome, error) {
	const maxComplaints = 4096
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return outcome{}, fault.NoReader
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	output := boundedBuffer{room: p.maxOutput, onOverflow: stop}
	complaints := boundedBuffer{room: maxComplaints, onOverflow: func() {}}
	cmd := exec.CommandContext(running, p.path, p.arguments...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = file, &output, &complaints
	cmd.Env = append([]string{"LC_ALL=C"}, p.environment...) // none of lull's, which holds secrets
	cmd.SysProcAttr = childAttributes()
	cmd.WaitDelay = time.Second

	// Linux kills the child when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := cmd.Start()
	if err == nil {
		confine(cmd.Process.Pid, p.memory)
		limitCPU(cmd.Process.Pid, p.cpu)
		err = cmd.Wait()
	}
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return outcome{}, fault.TooSlow
	case ctx.Err() != nil:
		return outcome{}, ctx.Err()
	case cmd.ProcessState == nil:
		slog.Warn("cannot start the reader of a file", "error", err)
		return outcome{}, fault.NoReader
	}
	return outcome{output.kept.Bytes(), output.overflowed, complaints.kept.String(), cmd.ProcessState}, nil
}

// boundedBuffer keeps the beginning of what is written to it.
type boundedBuffer struct {
	kept       bytes.Buffer
	room       int
	overflowed bool
	onOverflow func()
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	fitting := min(len(p), b.room)
	b.kept.Write(p[:fitting])
	b.room -= fitting
	if fitting < len(p) {
		b.overflowed = true
		b.onOverflow()
	}
	return len(p), nil
}
