//go:build unix

package mcp

import (
	"os/exec"
	"sync"
	"syscall"
)

const inheritedVariables = "PATH HOME USER LOGNAME TMPDIR LANG LC_ALL TZ"

// warden waits on a pipe that only lull holds, and kills its process group when
// that closes. So the group ends even if lull is killed.
const warden = `trap '' HUP INT TERM; read -r line; kill -s KILL 0`

// group is a command's process group.
type group struct {
	id     int
	warden *exec.Cmd // nil where there is no shell

	mu     sync.Mutex
	killed bool // the ID may belong to another group by now
}

func startGroup(command *exec.Cmd) (*group, error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return nil, err
	}
	return &group{id: command.Process.Pid, warden: startWarden(command.Process.Pid)}, nil
}

func startWarden(groupID int) *exec.Cmd {
	shell := exec.Command("/bin/sh", "-c", warden)
	shell.Env = []string{}
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: groupID}
	if _, err := shell.StdinPipe(); err != nil { // shell keeps lull's end open until Wait
		return nil
	}
	if err := shell.Start(); err != nil {
		return nil
	}
	return shell
}

func (g *group) terminate() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.killed {
		_ = syscall.Kill(-g.id, syscall.SIGTERM) // it fails only if nobody is left
	}
}

func (g *group) kill() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.killed {
		return
	}
	g.killed = true
	_ = syscall.Kill(-g.id, syscall.SIGKILL)
	if g.warden != nil {
		_ = g.warden.Wait() // it was killed with the rest
	}
}
