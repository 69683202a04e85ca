package config

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"lull/internal/disk"
	"lull/internal/schedule"
)

const (
	fileName    = "lull.yaml"
	systemState = "/var/lib/lull"
)

// systemPath is a variable so that tests do not see an installed lull's file.
var systemPath = "/etc/lull/" + fileName

// loader is the state of one Load.
type loader struct {
	*Config
	lines map[string]int  // where each key and section stands in the file
	typed map[string]bool // the keys that were given a value
}

// Load reads the file named by the flag or $LULL_CONFIG, or else the first that
// exists in the usual places, if any. Every error is an *Error.
func Load(flagPath string) (*Config, error) {
	l := newLoader()
	l.Path = cmp.Or(flagPath, os.Getenv("LULL_CONFIG"))
	if l.Path == "" {
		l.Path = find()
	}
	if l.Path != "" {
		if err := l.readFile(); err != nil {
			return nil, l.place(err, 0, "")
		}
	}
	return l.finish()
}

// LoadText is Load for a file that is not written yet.
func LoadText(text string) (*Config, error) {
	l := newLoader()
	if err := l.parse([]byte(text)); err != nil {
		return nil, err
	}
	return l.finish()
}

// finish fills in and checks what depends on the environment or on other keys.
func (l *loader) finish() (*Config, error) {
	if l.Timezone == nil {
		l.Timezone = schedule.MachineZone()
	}
	l.reconcileDeadline()
	steps := []func() error{l.resolveDatabase, l.resolveTokens, l.resolveModels, l.reconcileWindow, l.reconcileContext, l.checkReasoning, l.checkSearch, l.checkAdmin}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return l.Config, nil
}

func newLoader() *loader {
	return &loader{Config: defaults(), lines: map[string]int{}, typed: map[string]bool{}}
}

// DefaultPath is where a new file belongs: in the user's configuration folder if there is one.
func DefaultPath() string {
	folder, err := os.UserConfigDir()
	if err != nil {
		return fileName
	}
	return filepath.Join(folder, "lull", fileName)
}

func find() string {
	for _, path := range []string{fileName, DefaultPath(), systemPath} {
		// A folder that cannot be entered is someone else's, such as the service's.
		if _, err := os.Lstat(path); err == nil {
			return path
		}
	}
	return ""
}

func (l *loader) readFile() error {
	path, err := ExpandHome(l.Path)
	if err != nil {
		return err
	}
	l.Path = path
	source, err := read(path)
	if err != nil {
		return err
	}
	return l.parse(source)
}

// read leaves the path out of its error, since a secret may have been typed in its place.
func read(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, errors.New("cannot read the file (" + failed.Err.Error() + "); check its path and permissions")
	}
	return content, err
}

// ExpandHome replaces the ~ of a path that starts with ~/ by the home folder.
func ExpandHome(path string) (string, error) {
	if !strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", errors.New("there is no home folder for ~ to stand for; write the whole path")
	}
	return filepath.Join(home, path[2:]), nil
}

// locate makes a path from the file absolute.
func (l *loader) locate(path string) (string, error) {
	path, err := ExpandHome(path)
	if err != nil || filepath.IsAbs(path) {
		return path, err
	}
	return filepath.Abs(filepath.Join(filepath.Dir(l.Path), path))
}

func (l *loader) resolveDatabase() error {
	if l.Database != "" {
		return nil
	}
	folder, err := l.stateFolder()
	if err != nil {
		return l.errorFor("database", "there is no home folder to keep it in; set this key to a file's path")
	}
	l.Database = filepath.Join(folder, "lull.db")
	return nil
}

func (l *loader) stateFolder() (string, error) {
	if folders := filepath.SplitList(os.Getenv("STATE_DIRECTORY")); len(folders) > 0 {
		return folders[0], nil
	}
	// The service's file implies the service's database, even when another user reads the file.
	if disk.SameFile(l.Path, systemPath) {
		return systemState, nil
	}
	if folder := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(folder) {
		return filepath.Join(folder, "lull"), nil
	}
	base, below := os.UserHomeDir, ".local/state/lull"
	switch runtime.GOOS {
	case "darwin":
		base, below = os.UserConfigDir, "lull"
	case "windows":
		base, below = os.UserCacheDir, "lull" // %LocalAppData%, which does not roam
	}
	folder, err := base()
	return filepath.Join(folder, below), err
}
