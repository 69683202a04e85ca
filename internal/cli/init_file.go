package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"lull/internal/config"
	"lull/internal/disk"
)

// servicePath is the file that the packaged service reads.
const servicePath = "/etc/lull/lull.yaml"

// destination returns the file that path stands for, and fails before any question if that cannot be written.
func destination(path string) (string, error) {
	path, err := config.ExpandHome(path) // no shell expands --config=~/
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	special := err == nil && !info.Mode().IsRegular()
	if special || os.IsPathSeparator(path[len(path)-1]) {
		return "", fmt.Errorf("%s is no ordinary file; give --config a file's name", path)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := disk.Writable(disk.Nearest(filepath.Dir(path))); err != nil {
		return "", fmt.Errorf("%w; use sudo, or give another --config", err)
	}
	return path, nil
}

// holdsSettings reports whether a file may hold more than comments.
func holdsSettings(path string) bool {
	content, err := os.ReadFile(path)
	for line := range strings.Lines(string(content)) {
		text := strings.TrimSpace(line)
		if text != "" && text[0] != '#' {
			return true
		}
	}
	return err != nil && !errors.Is(err, fs.ErrNotExist)
}

// writePrivate writes a file with mode 0600, whole or not at all.
func writePrivate(path, text string, replace bool) (err error) {
	if !replace && holdsSettings(path) { // it has appeared since the first question
		return errExists(path)
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(folder, ".lull-*.yaml")
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, os.Remove(file.Name()))
		}
	}()
	_, err = file.WriteString(text)
	if err := errors.Join(err, keepOwner(file, path), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// keepOwner gives the new file the owner of the old file or of its folder, so that a service can read what root wrote.
func keepOwner(file *os.File, path string) error {
	owned, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if os.Geteuid() != 0 {
			return nil
		}
		owned, err = os.Stat(filepath.Dir(path))
	}
	if err != nil {
		return err
	}
	return disk.CopyOwner(file, owned)
}
