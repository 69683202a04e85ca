package mcp

import (
	"os/exec"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

const inheritedVariables = "PATH PATHEXT COMSPEC SYSTEMROOT SYSTEMDRIVE PROGRAMFILES PROCESSOR_ARCHITECTURE " +
	"APPDATA LOCALAPPDATA USERPROFILE USERNAME HOMEDRIVE HOMEPATH TEMP TMP"

// group is a job object. Windows kills what is in it when lull's handle closes,
// as it also does if lull is killed.
type group struct {
	job  windows.Handle
	once sync.Once
}

func startGroup(command *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{job: job}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		g.kill()
		return nil, err
	}
	// A command that cannot join the job is still killed on its own.
	_ = command.Process.WithHandle(func(handle uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	})
	return g, nil
}

// terminate does nothing, since Windows has no signal that asks.
func (g *group) terminate() {}

func (g *group) kill() {
	g.once.Do(func() { _ = windows.CloseHandle(g.job) })
}
