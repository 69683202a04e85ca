//go:build !windows

package document

import "os"

// TempFile returns a private file in dir, or in the system's temporary folder
// if dir is empty. It has no name, so it outlives neither remove nor a crash.
func TempFile(dir string) (file *os.File, remove func(), err error) {
	file, err = os.CreateTemp(dir, "lull-file-")
	if err != nil {
		return nil, nil, err
	}
	remove = func() { _ = file.Close() }
	if err := os.Remove(file.Name()); err != nil {
		remove()
		return nil, nil, err
	}
	return file, remove, nil
}

// standardInputPath is a path by which poppler can open, and seek in, its standard input.
const standardInputPath = "/dev/stdin"
