//go:build unix

package promises

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"
)

// openAsTheRelease holds a file open as a running lull of any age does.
func openAsTheRelease(t *testing.T, path string) (db *sql.DB, format func() int) {
	db, err := sql.Open("sqlite", path)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	format = func() (version int) {
		must(t, db.QueryRow(`PRAGMA user_version`).Scan(&version))
		return version
	}
	equal(t, "the format of "+filepath.Base(path), format(), 1)
	return db, format
}

func TestCommandsWorkOnFormat1(t *testing.T) {
	s := newSurvey(t)
	database, backup := copyOfFormat1(t), filepath.Join(t.TempDir(), "copy.db")
	configuration := s.withFakes(database)
	prints := func(want string, args ...string) {
		t.Helper()
		output, err := s.lull(configuration, args...).Output()
		if !strings.Contains(string(output), want) {
			t.Errorf("lull %s printed %q (%v), want %q", args, output, err, want)
		}
	}
	look := func() {
		prints(`"waiting_messages": 14`, "status", "--json")
		prints("#dead-question", "dlq", "list", "--json")
		prints("#dead-part", "dlq", "show", "2")
		prints("lull.db is intact", "doctor")
	}

	look()
	release, format := openAsTheRelease(t, database)
	look()
	prints("Copied", "backup", backup)
	equal(t, "the format under a running release", format(), 1)
	openAsTheRelease(t, backup)

	must(t, release.Close())
	prints("Replayed", "dlq", "replay", "1")
	prints("Dropped", "dlq", "drop", "3")
	prints(`"dead_letters": 3`, "status", "--json")
}
