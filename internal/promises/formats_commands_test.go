//go:build unix

package promises

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// openAsTheRelease holds a file open as a running lull of any age does.
func openAsTheRelease(t *testing.T, path string, want int) (db *sql.DB, format func() int) {
	db, err := sql.Open("sqlite", path)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	format = func() (version int) {
		must(t, db.QueryRow(`PRAGMA user_version`).Scan(&version))
		return version
	}
	equal(t, "the format of "+filepath.Base(path), format(), want)
	return db, format
}

func TestCommandsWorkOnFormats(t *testing.T) {
	built := newSurvey(t)
	eachFixture(t, func(t *testing.T, f fixture) { f.runCommands(t, &survey{T: t, binary: built.binary}) })
}

func (f fixture) runCommands(t *testing.T, s *survey) {
	database, backup := f.copy(t), filepath.Join(t.TempDir(), "copy.db")
	configuration := s.withFakes(database)
	prints := func(want string, args ...string) {
		t.Helper()
		output, err := s.lull(configuration, args...).Output()
		if !strings.Contains(string(output), want) {
			t.Errorf("lull %s printed %q (%v), want %q", args, output, err, want)
		}
	}
	look := func() {
		prints(fmt.Sprint(`"waiting_messages": `, f.totals.waitingMessages), "status", "--json")
		prints("#dead-question", "dlq", "list", "--json")
		prints("#dead-part", "dlq", "show", "2")
		prints("lull.db is intact", "doctor")
	}

	look()
	release, format := openAsTheRelease(t, database, f.format)
	look()
	prints("Copied", "backup", backup)
	equal(t, "the format under a running release", format(), f.format)
	openAsTheRelease(t, backup, f.format)

	must(t, release.Close())
	prints("Replayed", "dlq", "replay", "1")
	prints("Dropped", "dlq", "drop", "3")
	prints(fmt.Sprint(`"dead_letters": `, len(f.allLetters())-2), "status", "--json")
}
