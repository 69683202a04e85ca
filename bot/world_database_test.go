package bot_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"lull/store"
)

// template is an empty database that is made once, because running the migrations costs more than most tests.
type template struct {
	script string // runs after the migrations

	once    sync.Once
	content []byte
	err     error
}

var plainDatabase template

// copy returns the path of a new database.
func (d *template) copy(t *testing.T) (path string) {
	t.Helper()
	d.once.Do(func() { d.content, d.err = d.create(filepath.Join(t.TempDir(), "template.db")) })
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err := errors.Join(d.err, err); err != nil {
		t.Fatal(err)
	}
	path = filepath.Join(dir, "lull.db")
	if err := os.WriteFile(path, d.content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (d *template) create(path string) ([]byte, error) {
	created, err := store.Open(path, store.Options{})
	if err != nil {
		return nil, err
	}
	if err := created.Close(); err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return nil, err
	}
	_, err = db.Exec(d.script)
	if err := errors.Join(err, db.Close()); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}
