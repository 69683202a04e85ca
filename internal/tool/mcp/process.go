package mcp

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"lull/internal/crash"
)

// process is a running command, with whatever it has started.
type process struct {
	command *exec.Cmd
	group   *group
	grace   time.Duration
	input   io.WriteCloser
	output  *os.File
	stderr  tail          // read only after exited is closed
	exited  chan struct{} // closed once the whole group has been killed
}

func startProcess(server *Server, grace time.Duration) (*process, error) {
	p := &process{grace: grace, exited: make(chan struct{})}
	p.command = exec.Command(locate(server), server.Args...)
	p.command.Env = environment(server)
	p.command.Stderr = &p.stderr
	p.command.WaitDelay = grace // a grandchild may hold the pipe open
	// StdoutPipe is not used, because Wait would close it before the last answer is read.
	output, childsOutput, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = childsOutput.Close() }()
	p.output, p.command.Stdout = output, childsOutput
	p.input, err = p.command.StdinPipe()
	if err == nil {
		p.group, err = startGroup(p.command)
	}
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	go func() {
		defer crash.Guard()
		_ = p.command.Wait() // its ProcessState says how it ended
		p.group.kill()
		close(p.exited)
	}()
	return p, nil
}

// locate looks for the command in the server's own PATH, if it has one.
func locate(server *Server) string {
	if filepath.Base(server.Command) != server.Command {
		return server.Command
	}
	for _, folder := range filepath.SplitList(server.Env["PATH"]) {
		path, err := exec.LookPath(filepath.Join(folder, server.Command))
		if err == nil {
			return path
		}
	}
	return server.Command
}

// environment passes on what programs need to run, and none of lull's keys.
func environment(server *Server) []string {
	variables := []string{} // nil would pass on everything
	for name := range strings.FieldsSeq(inheritedVariables) {
		if value, ok := os.LookupEnv(name); ok {
			variables = append(variables, name+"="+value)
		}
	}
	for name, value := range server.Env {
		variables = append(variables, name+"="+value)
	}
	return variables
}

// stop closes the command's input. If the command goes on, it gets a signal to end, and then it is killed.
func (p *process) stop() {
	_ = p.input.Close() // Wait has closed it if the command has ended
	if !p.exitsSoon() {
		p.group.terminate()
	}
	if !p.exitsSoon() {
		p.group.kill()
		_ = p.command.Process.Kill() // in case it has left its group
	}
	<-p.exited
	_ = p.output.Close()
}

func (p *process) exitsSoon() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(p.grace):
		return false
	}
}

// complaint picks the line of standard error that most likely says why the command ended.
func (p *process) complaint(server *Server) string {
	text := strings.TrimSpace(server.redact(p.stderr.wholeLines()))
	var last string
	for line := range strings.Lines(text) {
		if strings.Contains(strings.ToLower(line), "error:") {
			return line
		}
		last = line
	}
	return last
}

// tail keeps the end of what is written to it.
type tail struct {
	text []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	const (
		keptBytes = 8 << 10
		pause     = time.Millisecond // so that a flood does not take a core
	)
	t.text = append(t.text, p...)
	if excess := len(t.text) - keptBytes; excess > 0 {
		t.text, t.cut = append(t.text[:0], t.text[excess:]...), true
		time.Sleep(pause)
	}
	return len(p), nil
}

// wholeLines leaves out a line that was cut, since half a secret would not be blanked.
func (t *tail) wholeLines() string {
	if !t.cut {
		return string(t.text)
	}
	_, rest, _ := strings.Cut(string(t.text), "\n")
	return rest
}
