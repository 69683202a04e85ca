package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func isDamage(t *testing.T, what string, err error) {
	t.Helper()
	if !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "copy a backup to its place") {
		t.Errorf("%s returned %v", what, err)
	}
}

func addAccount(tx *Tx)   { tx.Accounts.Open("chat", "2") }
func readAccounts(tx *Tx) { tx.Accounts.List() }

func TestMisplacedFileFailsEveryTransaction(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be removed")
	}
	replace := func(path string) error {
		return errors.Join(os.WriteFile(path+".new", []byte("another file"), 0o600), os.Rename(path+".new", path))
	}
	mishaps := map[string]func(path string) error{
		"file removed":   os.Remove,
		"file replaced":  replace,
		"file emptied":   func(path string) error { return os.Truncate(path, 0) },
		"log removed":    func(path string) error { return os.Remove(path + "-wal") },
		"log replaced":   func(path string) error { return replace(path + "-wal") },
		"folder removed": func(path string) error { return os.RemoveAll(filepath.Dir(path)) },
		"folder now a file": func(path string) error {
			return errors.Join(os.RemoveAll(filepath.Dir(path)), replace(filepath.Dir(path)))
		},
	}
	for name, mishap := range mishaps {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			reader := f.connect()
			f.must(mishap(f.path))
			isDamage(t, "the first Update", f.Update(addAccount))
			isDamage(t, "the first View", reader.View(readAccounts))
			isDamage(t, "Scrub", f.Scrub())
		})
	}
}

func TestDamageDoesNotPass(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be moved")
	}
	f := newFixture(t)
	f.must(os.Rename(f.path, f.path+".away"))
	isDamage(t, "View", f.View(readAccounts))
	f.must(os.Rename(f.path+".away", f.path))
	isDamage(t, "Update", f.Update(func(*Tx) { t.Error("a transaction ran") }))
}

func TestRestartAfterARemovalDoesNotBeginEmpty(t *testing.T) {
	f := oldFile{t, filepath.Join(t.TempDir(), "lull.db")}
	s := f.open(oldLull)
	f.must(s.Update(deleteNote))
	if os.Remove(f.path) != nil {
		t.Skip("an open file cannot be removed")
	}
	f.must(s.Close())
	_, err := open(f.path, Options{}, oldLull)
	isDamage(t, "open", err)

	f.must(os.Remove(f.path + "-wal"))
	f.must(f.open(oldLull).Close())
}

func TestOtherProcessesAreNoDamage(t *testing.T) {
	f := newFixture(t)
	other, err := Open(f.path, Options{})
	f.must(err)
	f.must(errors.Join(other.Scrub(), BackupFile(f.path, f.path+".copy"), other.Close()))
	f.do(addAccount)
}

func TestZeroedPageIsFoundWhenItIsRead(t *testing.T) {
	const pageSize = 1024
	f := newFixture(t)
	var page int64
	f.do(func(tx *Tx) { tx.query(`SELECT rootpage FROM sqlite_schema WHERE name = 'accounts'`).one(&page) })
	f.must(errors.Join(f.Scrub(), f.pragma(`shrink_memory`)))
	file, err := os.OpenFile(f.path, os.O_WRONLY, 0)
	f.must(err)
	_, err = file.WriteAt(make([]byte, pageSize), (page-1)*pageSize)
	f.must(errors.Join(err, file.Close()))

	isDamage(t, "View", f.View(readAccounts))
	isDamage(t, "an Update of another table", f.Update(func(tx *Tx) { tx.Spending.Charge(f.account, "ann", Usage{Tokens: 1}) }))
}

func TestDamagedFileDoesNotOpen(t *testing.T) {
	const pageSize = 1024
	whole, err := os.ReadFile(newOldFile(t).path)
	if err != nil {
		t.Fatal(err)
	}
	zeroed := func(from, length int) []byte {
		content := bytes.Clone(whole)
		clear(content[from : from+length])
		return content
	}
	for name, content := range map[string][]byte{
		"header zeroed": zeroed(0, pageSize),
		"schema zeroed": zeroed(100, pageSize-100),
		"page zeroed":   zeroed(3*pageSize, pageSize),
		"cut short":     whole[:len(whole)/2],
	} {
		t.Run(name, func(t *testing.T) {
			f := oldFile{t, filepath.Join(t.TempDir(), "lull.db")}
			f.must(os.WriteFile(f.path, content, 0o600))
			_, err := open(f.path, Options{}, oldLull)
			isDamage(t, "open", err)
			_, err = open(f.path, Options{}, newLull)
			isDamage(t, "a migration", err)
			_, err = openReadOnly(f.path, newLull)
			isDamage(t, "a reader", err)

			after, _ := os.ReadFile(f.path)
			equal(t, "untouched", bytes.Equal(content, after), true)
			equal(t, "the folder", f.folder(), "lull.db")
		})
	}
}

func TestClosedStoreIsNotCalledDamaged(t *testing.T) {
	s, err := Open(filepath.Join(t.TempDir(), "lull.db"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "closing", s.Close(), nil)
	if err := s.View(readAccounts); err == nil || errors.Is(err, ErrDamaged) {
		t.Errorf("a view after Close gives %v", err)
	}
}
