package store

import (
	"errors"

	"modernc.org/sqlite"
)

// OpenReadOnly opens a database that exists, for View alone. It never
// migrates the file, which an older lull may still be using: it reads an
// older format through a migrated copy that ends with the Store.
func OpenReadOnly(path string) (*Store, error) {
	s, err := openReadOnly(path, migrations())
	return s, about(path, err)
}

// OlderFormat reports whether OpenReadOnly found a file that Open would migrate.
func (s *Store) OlderFormat() bool { return s.isCopy && s.path != InMemory }

func openReadOnly(path string, scripts []string) (*Store, error) {
	s, format, err := connectKnown(path, Options{}, len(scripts))
	if err != nil {
		return nil, err
	}
	if format < len(scripts) {
		if err := s.Close(); err != nil {
			return nil, err
		}
		if s, err = migratedCopy(s.path, format, scripts); err != nil {
			return nil, err
		}
	}
	if err := s.pragma(`query_only = ON`); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// temporary is SQLite's name for a private database that ends with its connection.
const temporary = ""

func migratedCopy(path string, format int, scripts []string) (*Store, error) {
	s, err := connect(temporary, "rw", Options{})
	if err != nil {
		return nil, err
	}
	s.path, s.isCopy = path, true // the listeners' locks are beside the original
	err = s.spillToDisk()
	if err == nil {
		err = s.load(path)
	}
	if err == nil {
		err = s.Update(func(tx *Tx) { tx.upgrade(scripts) })
		err = migrationFailure(err, format, len(scripts))
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// restorer is the driver's connection.
type restorer interface {
	NewRestore(source string) (*sqlite.Backup, error)
}

// load copies a file page by page, so that damage is copied too and CheckIntegrity finds it.
func (s *Store) load(path string) error {
	const allPages = -1
	return explain(s.conn.Raw(func(conn any) error {
		copying, err := conn.(restorer).NewRestore(address(path, "rw"))
		if err != nil {
			return err
		}
		_, err = copying.Step(allPages)
		return errors.Join(err, copying.Finish())
	}))
}
