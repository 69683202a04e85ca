//go:build !linux

package document

import (
	"os"
	"syscall"
)

// Only Linux enforces a cap on memory, and ends a child with its parent.
// Elsewhere lull's own child relies on watching itself.

func ownExecutable() (string, error) { return os.Executable() }

func childAttributes() *syscall.SysProcAttr { return nil }

func confine(int, uint64) {}

func confineSelf(uint64) {}
