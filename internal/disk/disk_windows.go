package disk

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// Free returns how many bytes this user can still write in a folder.
func Free(folder string) (float64, error) {
	name, err := windows.UTF16PtrFromString(folder)
	if err != nil {
		return 0, err
	}
	var free uint64
	err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	return float64(free), err
}

// CopyOwner has nothing to do, because a file inherits its folder's access list.
func CopyOwner(*os.File, fs.FileInfo) error { return nil }

// Public is false, because a file's mode says nothing of its access list.
func Public(fs.FileInfo) bool { return false }
