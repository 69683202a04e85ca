package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"lull/debounce"
)

func TestLeaseTTLHasADefault(t *testing.T) {
	for given, want := range map[time.Duration]time.Duration{0: 15 * time.Second, -1: 15 * time.Second, time.Minute: time.Minute} {
		s, err := Open(InMemory, Options{LeaseTTL: given})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "the lease's length", s.LeaseTTL(), want)
		equal(t, "the error of Close", s.Close(), nil)
	}
}

func TestSetRulesKeepsTheLeaseAndTheClock(t *testing.T) {
	f := newFixture(t)
	f.SetRules(Options{Window: debounce.Rule{Quiet: time.Minute, MaxWait: time.Hour}, MaxRestarts: 3, HeadStart: true, LeaseTTL: time.Hour, Now: time.Now})
	f.arrive("hello")
	lease := f.claim()
	if lease == nil {
		t.Fatal("there is no head start")
	}
	equal(t, "the window", lease.Due.Sub(f.now), time.Minute)
	equal(t, "the lease's length", f.LeaseTTL(), leaseTTL)
	f.pass(leaseTTL)
	equal(t, "the lease has expired", f.claim() != nil, true)
}

func TestDirIsTheDatabasesFolder(t *testing.T) {
	f := newFixture(t)
	_, err := os.Stat(filepath.Join(f.Dir(), filepath.Base(f.path)))
	f.must(err)
	for _, open := range []func() (*Store, error){
		func() (*Store, error) { return Open(InMemory, Options{}) },
		func() (*Store, error) { return OpenReadOnly(InMemory) },
	} {
		s, err := open()
		f.must(err)
		equal(t, "the folder of one in memory", s.Dir(), "")
		f.must(s.Close())
	}
}

func TestScrubDoesNotWaitForAReader(t *testing.T) {
	f := newFixture(t)
	f.arrive("secret")
	f.must(f.connect().View(func(tx *Tx) {
		tx.Accounts.List()
		began := time.Now()
		equal(t, "Scrub fails", f.Scrub() != nil, true)
		equal(t, "Scrub waited for the lock", time.Since(began) >= lockWait, false)
	}))
	equal(t, "other statements still wait", f.count(`pragma_busy_timeout WHERE timeout > 0`), 1)
	f.must(f.Scrub())
	log, err := os.Stat(f.path + "-wal")
	f.must(err)
	equal(t, "the log's size", log.Size(), 0)
}
