//go:build unix

package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// Free returns how many bytes an ordinary user can still write in a folder.
func Free(folder string) (float64, error) {
	var stat syscall.Statfs_t
	err := syscall.Statfs(folder, &stat)
	return float64(stat.Bavail) * float64(stat.Bsize), err
}

// CopyOwner gives a file the owner and group of another.
func CopyOwner(to *os.File, from fs.FileInfo) error {
	stat := from.Sys().(*syscall.Stat_t)
	return to.Chown(int(stat.Uid), int(stat.Gid))
}

// Public reports whether every user may read a file.
func Public(file fs.FileInfo) bool { return file.Mode()&0o004 != 0 }
