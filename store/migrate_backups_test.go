package store

import (
	"os"
	"testing"
	"time"
)

// withBackups puts copies beside the database, and returns a check that only lull's own have gone, if any.
func (f *fixture) withBackups() (expect func(gone bool)) {
	isLulls := map[string]bool{
		".format-1.before-2.bak": true, ".format-2.before-3.bak": true, ".format-2.before-3.bak.partial": true,
		".bak": false, ".format-2.before-3.bak.mine": false, "2.format-2.before-3.bak": false,
	}
	for suffix := range isLulls {
		f.must(BackupFile(f.path, f.path+suffix))
		f.must(os.Chtimes(f.path+suffix, f.now, f.now))
	}
	return func(gone bool) {
		f.Helper()
		for suffix, own := range isLulls {
			_, err := os.Stat(f.path + suffix)
			equal(f, "the absence of "+suffix, err != nil, own && gone)
		}
	}
}

func TestFirstForgetDeletesTheBackupsFromBeforeMigrations(t *testing.T) {
	f := newFixture(t)
	expect := f.withBackups()
	f.do(func(tx *Tx) { tx.Facts.Delete(f.conversation, tx.Facts.Add(f.conversation, "ann", "tea")) })
	f.must(f.Scrub())
	expect(false)
	f.do(func(tx *Tx) { tx.Conversations.Forget(f.conversation, "ann") })
	equal(t, "confirmations", len(f.confirm()), 1)
	expect(true)
}

func TestBackupsFromBeforeMigrationsExpire(t *testing.T) {
	f := newFixture(t)
	expect := f.withBackups()
	f.pass(14 * day)
	f.must(f.ExpireBackups())
	expect(false)
	f.pass(time.Minute)
	f.must(f.ExpireBackups())
	expect(true)
}
