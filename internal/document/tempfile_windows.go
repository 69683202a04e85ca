package document

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// namelessFile returns a private file, which Windows deletes with its last handle.
func namelessFile(dir string) (*os.File, error) {
	path := filepath.Join(cmp.Or(dir, os.TempDir()), "lull-file-"+rand.Text())
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}

// standardInputPath makes poppler read its standard input.
const standardInputPath = "-"
