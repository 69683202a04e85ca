//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// patience bounds each wait, so that a test fails instead of hanging.
const patience = time.Minute

func receive[T any](t testing.TB, what string, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatalf("gave up waiting for %s", what)
	}
	return value
}

// await bounds a call that blocks.
func await[T any](t testing.TB, what string, get func() T) T {
	t.Helper()
	result := make(chan T, 1)
	go func() { result <- get() }()
	return receive(t, what, result)
}

// process is a running lull.
type process struct {
	t      testing.TB
	cmd    *exec.Cmd
	exited chan struct{}
	wrote  chan struct{}

	mu     sync.Mutex
	output strings.Builder
}

// launch starts lull with no environment but the given one. The test's end kills it.
func launch(t testing.TB, environment []string, arguments ...string) *process {
	t.Helper()
	words, err := commandLine()
	if err != nil {
		t.Fatal(err)
	}
	p := &process{
		t: t, cmd: exec.Command(words[0], slices.Concat(words[1:], arguments)...),
		exited: make(chan struct{}), wrote: make(chan struct{}, 1),
	}
	p.cmd.Env = append([]string{"GORACE=atexit_sleep_ms=0"}, environment...)
	p.cmd.Stdout, p.cmd.Stderr = p, p
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait() // expectExit reads the status
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.kill()
		if strings.Contains(p.log(), "DATA RACE") {
			t.Error("lull has a data race")
		}
		if t.Failed() {
			t.Logf("lull %s (%v):\n%s", arguments[0], p.cmd.ProcessState, p.log())
		}
	})
	return p
}

func (p *process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	select {
	case p.wrote <- struct{}{}:
	default:
	}
	return p.output.Write(text)
}

func (p *process) log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

func (p *process) awaitLog(text string) {
	p.t.Helper()
	for timeout := time.After(patience); !strings.Contains(p.log(), text); {
		select {
		case <-p.wrote:
		case <-p.exited:
			if !strings.Contains(p.log(), text) {
				p.t.Fatalf("lull exited without logging %q", text)
			}
		case <-timeout:
			p.t.Fatalf("gave up waiting for lull to log %q", text)
		}
	}
}

// beginShutdown returns once lull has taken note of the signal.
func (p *process) beginShutdown(signal os.Signal) {
	p.t.Helper()
	p.signal(signal)
	p.awaitLog("shutting down")
}

func (p *process) signal(signal os.Signal) {
	p.t.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
}

func (p *process) expectExit(status int) {
	p.t.Helper()
	receive(p.t, "lull to exit", p.exited)
	if p.cmd.ProcessState.ExitCode() != status {
		p.t.Fatalf("lull ended with %v; want status %d", p.cmd.ProcessState, status)
	}
}

// stop lets lull deliver what it has in hand, so that a count of its posts is final.
func (p *process) stop() {
	p.t.Helper()
	p.signal(syscall.SIGTERM)
	p.expectExit(0)
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have exited already
	<-p.exited
}
