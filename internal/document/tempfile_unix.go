//go:build !windows

package document

import "os"

// namelessFile returns a private file that is gone once it is closed.
func namelessFile(dir string) (*os.File, error) {
	file, err := os.CreateTemp(dir, "lull-file-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		_ = file.Close() // it is empty
		return nil, err
	}
	return file, nil
}

// standardInputPath is a path by which poppler can open, and seek in, its standard input.
const standardInputPath = "/dev/stdin"
