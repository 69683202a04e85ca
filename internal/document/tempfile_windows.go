package document

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// TempFile returns a private file in dir, or in the system's temporary folder
// if dir is empty. Windows deletes it with its last handle, so it outlives
// neither remove nor a crash.
func TempFile(dir string) (file *os.File, remove func(), err error) {
	path := filepath.Join(cmp.Or(dir, os.TempDir()), "lull-file-"+rand.Text())
	file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
	if err != nil {
		return nil, nil, err
	}
	return file, func() { _ = file.Close() }, nil
}

// standardInputPath makes poppler read its standard input.
const standardInputPath = "-"
