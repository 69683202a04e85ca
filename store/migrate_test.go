package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// These tests have formats of their own, so they hold whatever the real migrations do.
const (
	oldScript = `CREATE TABLE accounts (id, listening); CREATE TABLE said (account, key, until, until_set);
		CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
		WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
		INSERT INTO notes SELECT i, printf('%.1000c', 'x') FROM n` // larger than SQLite's cache
	oldNotes  = 3000
	newScript = `CREATE TABLE rebuilt (id INTEGER PRIMARY KEY, text TEXT NOT NULL, added INTEGER NOT NULL);
		INSERT INTO rebuilt SELECT id, text, 1 FROM notes; DROP TABLE notes; ALTER TABLE rebuilt RENAME TO notes`

	migrationBackup = "lull.db.format-1.before-2.bak"
)

var (
	oldLull    = []string{oldScript}
	newLull    = []string{oldScript, newScript}
	brokenLull = []string{oldScript, newScript + `; SELECT nonsense`}
)

// oldFile is a database that oldLull wrote.
type oldFile struct {
	*testing.T
	path string
}

func newOldFile(t *testing.T) oldFile {
	f := oldFile{t, filepath.Join(t.TempDir(), "Ann's folder", "lull.db")}
	f.must(f.open(oldLull).Close())
	return f
}

func (f oldFile) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f oldFile) open(scripts []string) *Store {
	f.Helper()
	s, err := open(f.path, Options{}, scripts)
	f.must(err)
	return s
}

func (f oldFile) beside(name string) oldFile {
	return oldFile{f.T, filepath.Join(filepath.Dir(f.path), name)}
}

// folder lists the files that are there.
func (f oldFile) folder() string {
	entries, err := os.ReadDir(filepath.Dir(f.path))
	f.must(err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

// holds checks that the file is intact and has so many notes, and returns its format.
func (f oldFile) holds(want int) (format int) {
	f.Helper()
	s, format, err := connectKnown(f.path, Options{}, len(newLull))
	f.must(err)
	var notes int
	f.must(s.View(func(tx *Tx) { tx.query(`SELECT count(*) FROM notes WHERE length(text) = 1000`).one(&notes) }))
	f.must(errors.Join(s.CheckIntegrity(), s.Close()))
	equal(f.T, "the number of notes", notes, want)
	return format
}

func (f oldFile) isMigratedWithOneBackup(notes int) {
	f.Helper()
	equal(f.T, "the format", f.holds(notes), 2)
	equal(f.T, "the backup's format", f.beside(migrationBackup).holds(notes), 1)
	equal(f.T, "the folder", f.folder(), "lull.db "+migrationBackup)
}

func deleteNote(tx *Tx) { tx.exec(`DELETE FROM notes WHERE id = (SELECT max(id) FROM notes)`) }

func TestFailedMigrationChangesNothingAndTakesNoBackup(t *testing.T) {
	f := newOldFile(t)
	before, _ := os.ReadFile(f.path)
	for range 3 {
		_, err := open(f.path, Options{}, brokenLull)
		if !errors.Is(err, ErrIncompatible) || !strings.Contains(err.Error(), "from format 1 to 2") || !strings.Contains(err.Error(), "nonsense") {
			t.Fatalf("open returned %v", err)
		}
	}
	after, _ := os.ReadFile(f.path)
	equal(t, "untouched", bytes.Equal(before, after), true)
	equal(t, "the folder", f.folder(), "lull.db")

	f.must(f.open(newLull).Close())
	f.isMigratedWithOneBackup(oldNotes)
}

func TestNoMigrationWithoutItsBackup(t *testing.T) {
	f := newOldFile(t)
	f.must(os.MkdirAll(filepath.Join(f.beside(migrationBackup).path, "in the way"), 0o700))
	if _, err := open(f.path, Options{}, newLull); !errors.Is(err, ErrIncompatible) {
		t.Fatalf("open returned %v", err)
	}
	equal(t, "the format", f.holds(oldNotes), 1)
	equal(t, "the folder", f.folder(), "lull.db "+migrationBackup)
}

func TestGoingBackAndUpgradingAgainRenewsTheBackup(t *testing.T) {
	f := newOldFile(t)
	f.must(f.open(newLull).Close())
	backup, err := os.ReadFile(f.beside(migrationBackup).path)
	f.must(errors.Join(err, os.WriteFile(f.path, backup, 0o600)))
	old := f.open(oldLull)
	f.must(errors.Join(old.Update(deleteNote), old.Close()))
	for _, leftover := range []string{".partial", ".partial-journal"} {
		f.must(os.WriteFile(f.beside(migrationBackup+leftover).path, []byte("cut short"), 0o600))
	}

	f.must(f.open(newLull).Close())
	f.isMigratedWithOneBackup(oldNotes - 1)
}

func TestNothingMigratesUnderAnOlderLull(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newOldFile(t)
		old := f.open(oldLull) // idle and without a listener's lock, as a standby is

		_, err := open(f.path, Options{}, newLull)
		if !errors.Is(err, errInUse) || errors.Is(err, ErrIncompatible) {
			t.Fatalf("open returned %v", err)
		}
		f.must(old.Update(deleteNote))

		reader, err := openReadOnly(f.path, newLull)
		f.must(err)
		var notes int
		f.must(reader.View(func(tx *Tx) { tx.query(`SELECT sum(added) FROM notes`).one(&notes) }))
		equal(t, "the notes that a reader sees", notes, oldNotes-1)
		equal(t, "an older format", reader.OlderFormat(), true)
		equal(t, "a write is refused", reader.Update(deleteNote) != nil, true)
		equal(t, "the folder", f.folder(), "lull.db lull.db-shm lull.db-wal")
		equal(t, "the format", f.holds(oldNotes-1), 1)

		// One that is just shutting down is waited for, and the reader is in nobody's way.
		time.AfterFunc(time.Second, func() { equal(t, "the error of Close", old.Close(), nil) })
		f.must(errors.Join(f.open(newLull).Close(), reader.Close()))
		f.isMigratedWithOneBackup(oldNotes - 1)
	})
}

const migrateVariable = "LULL_TEST_MIGRATE"

// TestMigratingProcess is the body of the processes that startNewLull starts.
func TestMigratingProcess(t *testing.T) {
	f := oldFile{t, os.Getenv(migrateVariable)}
	if f.path == "" {
		t.Skip("other tests run this one")
	}
	fmt.Println("opening")
	f.must(f.open(newLull).Close())
}

// startNewLull returns once the process is about to open the file.
func (f oldFile) startNewLull() *exec.Cmd {
	process := exec.CommandContext(f.Context(), os.Args[0], "-test.run=^TestMigratingProcess$")
	process.Env = append(os.Environ(), migrateVariable+"="+f.path)
	output, err := process.StdoutPipe()
	f.must(errors.Join(err, process.Start()))
	_, err = output.Read(make([]byte, 1))
	f.must(err)
	return process
}

func TestProcessesThatStartTogetherMigrateOnce(t *testing.T) {
	f := newOldFile(t)
	old := f.open(oldLull) // holds them all at the starting line
	var processes []*exec.Cmd
	for range 5 {
		processes = append(processes, f.startNewLull())
	}
	f.must(old.Close())
	for _, process := range processes {
		f.must(process.Wait())
	}
	f.isMigratedWithOneBackup(oldNotes)
}

func TestKillDuringAMigrationLosesNothing(t *testing.T) {
	whole := newOldFile(t).startNewLull()
	began := time.Now()
	if err := whole.Wait(); err != nil {
		t.Fatal(err)
	}
	const points = 8
	length := time.Since(began)
	for delay := time.Duration(0); delay < length; delay += length / points {
		f := newOldFile(t)
		process := f.startNewLull()
		time.Sleep(delay)
		_ = process.Process.Kill() // it may have finished
		_ = process.Wait()
		t.Logf("after %v: %s", delay, f.folder())

		f.must(f.open(newLull).Close())
		f.isMigratedWithOneBackup(oldNotes)
	}
}
