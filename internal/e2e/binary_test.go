//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

const moduleRoot = "../.."

var buildFolder string

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8") // the tests mostly wait; the command line can still change it
	var err error
	if buildFolder, err = os.MkdirTemp("", "lull-e2e"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(buildFolder) }()
	m.Run()
}

// commandLine returns the words that start lull, and builds it if need be.
var commandLine = sync.OnceValues(func() ([]string, error) {
	if words := strings.Fields(os.Getenv("LULL_TEST_BINARY")); len(words) > 0 {
		return words, nil
	}
	binary := filepath.Join(buildFolder, "lull")
	build := exec.Command("go", "build", fmt.Sprintf("-race=%t", racing()), "-o", binary, moduleRoot)
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building lull: %w\n%s", err, output)
	}
	return []string{binary}, noteSources()
})

func racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// noteSources lists the source folders, so that go test drops a cached result when a file in one changes.
func noteSources() error {
	return filepath.WalkDir(moduleRoot, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
}
