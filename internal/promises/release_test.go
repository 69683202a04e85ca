//go:build unix

package promises

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	record = flag.String("record", "", "record what the tree offers, as the release of this `name`")
	tree   = flag.String("tree", "../..", "the `folder` of the source to examine")
)

const (
	releases = "testdata/releases"
	programs = "testdata/programs"
)

// survey finds out what a source tree offers, as facts of one line each.
// It looks only from outside, so it works on any release's tree.
type survey struct {
	*testing.T
	tree     string
	binary   string
	promised []string // an earlier release's facts, for what can be tried but not listed
	facts    []string
}

func (s *survey) note(format string, args ...any) {
	s.facts = append(s.facts, fmt.Sprintf(format, args...))
}

// promisedOf returns the rest of each promised fact of one kind.
func (s *survey) promisedOf(kind string) (rests []string) {
	for _, fact := range s.promised {
		if rest, ok := strings.CutPrefix(fact, kind+" "); ok {
			rests = append(rests, rest)
		}
	}
	return rests
}

func goCommand(t *testing.T, folder string, args ...string) {
	command := exec.Command("go", args...)
	command.Dir = folder
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, output)
	}
}

// read returns the content of the tree's files that match a pattern, by name.
func (s *survey) read(pattern string) map[string]string {
	paths, err := filepath.Glob(filepath.Join(s.tree, pattern))
	must(s.T, err)
	files := map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		must(s.T, err)
		files[filepath.Base(path)] = string(content)
	}
	return files
}

func (s *survey) migrations() {
	for name, script := range s.read("store/migrations/*.sql") {
		s.note("migration %s %x", name, sha256.Sum256([]byte(script)))
	}
}

// newSurvey builds the tree's binary.
func newSurvey(t *testing.T) *survey {
	s := &survey{T: t, tree: *tree, binary: filepath.Join(t.TempDir(), "lull")}
	// Listing the folders makes go test drop a cached result when a file in one changes.
	must(t, filepath.WalkDir(s.tree, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	}))
	goCommand(t, s.tree, "build", "-buildvcs=false", "-o", s.binary, ".")
	return s
}

func factsOf(t *testing.T, promised []string) []string {
	s := newSurvey(t)
	s.promised = promised
	s.migrations()
	s.commands("lull")
	s.keys()
	s.commandJSON()
	s.server()
	slices.Sort(s.facts)
	return slices.Compact(s.facts)
}

func TestReleasesStillHold(t *testing.T) {
	if *record != "" {
		list := strings.Join(factsOf(t, nil), "\n") + "\n"
		must(t, os.WriteFile(filepath.Join(releases, *record+".txt"), []byte(list), 0o600))
	}
	lists, err := os.ReadDir(releases)
	must(t, err)
	for _, list := range lists {
		release := strings.TrimSuffix(list.Name(), ".txt")
		t.Run(release, func(t *testing.T) {
			content, err := os.ReadFile(filepath.Join(releases, list.Name()))
			must(t, err)
			promised := strings.Split(strings.TrimSpace(string(content)), "\n")
			facts := factsOf(t, promised)
			for _, fact := range promised {
				if _, holds := slices.BinarySearch(facts, fact); !holds {
					t.Errorf("gone or changed: %s", fact)
				}
			}
			goCommand(t, ".", "test", "-vet=off", "-timeout=1m", "./"+programs+"/"+release)
		})
	}
}
