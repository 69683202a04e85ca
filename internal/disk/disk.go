// Package disk holds the file system calls that differ between operating systems.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Nearest returns path, or else the closest folder above it that exists.
func Nearest(path string) string {
	for {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
			return path
		}
		path = filepath.Dir(path)
	}
}

// Writable tries to make a file in a folder, and leaves none behind.
func Writable(folder string) error {
	file, err := os.CreateTemp(folder, ".lull-*")
	if err != nil {
		return &fs.PathError{Op: "cannot write in", Path: folder, Err: errors.Unwrap(err)}
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// SameFile reports whether two paths lead to one file that exists.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
