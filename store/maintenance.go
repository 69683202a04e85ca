package store

import "strings"

// outsideTx runs a statement that SQLite refuses in a transaction.
func (s *Store) outsideTx(body func(*Tx)) error {
	s.baton <- struct{}{}
	defer func() { <-s.baton }()
	return s.unlessDamaged(func() error {
		tx := s.newTx()
		body(tx)
		return tx.err
	})
}

// CheckIntegrity reads the whole file and returns what is wrong with it, as ErrDamaged.
func (s *Store) CheckIntegrity() error {
	return s.View(func(tx *Tx) { tx.checkPages(`PRAGMA integrity_check(5)`) })
}

// largestCheckedAtOpen keeps a start quick on an SD card.
const largestCheckedAtOpen = 16 << 20

// checkAtOpen finds a bad page before anything is acknowledged. In a larger file it shows when it is read.
func (s *Store) checkAtOpen() error {
	const (
		smallCache = `cache_size = -64`   // in KiB; reading everything once must not fill the memory
		usualCache = `cache_size = -1000` // it takes twice that, as the driver rounds each page with its header up to 2 KiB
	)
	if err := s.pragma(smallCache); err != nil {
		return err
	}
	err := s.View(func(tx *Tx) {
		var pages, pageSize int64
		tx.query(`PRAGMA page_count`).one(&pages)
		tx.query(`PRAGMA page_size`).one(&pageSize)
		if pages*pageSize <= largestCheckedAtOpen {
			tx.checkPages(`PRAGMA quick_check(1)`)
		}
	})
	if err != nil {
		return err
	}
	return s.pragma(usualCache)
}

func (tx *Tx) checkPages(pragma string) {
	report := strings.Join(column[string](tx.query(pragma)), "; ")
	if report != "ok" {
		tx.fail(damaged(strings.ReplaceAll(report, "\n", " ")))
	}
}
