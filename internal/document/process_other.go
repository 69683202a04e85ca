//go:build !linux

package document

import (
	"os"
	"syscall"
	"time"
)

// Only Linux enforces caps on memory and CPU, and ends a child with its parent.
// Elsewhere lull's own child relies on watching itself.

func ownExecutable() (string, error) { return os.Executable() }

func childAttributes() *syscall.SysProcAttr { return nil }

func confine(int, uint64) {}

func confineSelf(uint64) {}

func limitCPU(int, time.Duration) {}

func limitOwnCPU(time.Duration) {}

func (outcome) usedUpCPU() bool { return false }
