package store

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"lull/bot/contract"
	"lull/debounce"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	quiet    = time.Second
	leaseTTL = 10 * time.Second
)

// fixture is a database with one conversation, and a clock that the test moves.
type fixture struct {
	testing.TB
	*Store
	path                  string
	now                   time.Time
	account, conversation int64
	lastID                int
}

func newFixture(t testing.TB) *fixture {
	f := &fixture{TB: t, path: filepath.Join(t.TempDir(), "new folder", "lull #1?%.db"), now: time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)}
	if runtime.GOOS == "windows" {
		f.path = strings.ReplaceAll(f.path, "?", "")
	}
	f.Store = f.connect()
	f.do(func(tx *Tx) {
		f.account = tx.Accounts.Open("chat", "1")
		f.conversation = tx.Conversations.Open(f.account, contract.Chat{ID: "ann"})
	})
	return f
}

// connect opens the database as another process would.
func (f *fixture) connect() *Store {
	s, err := Open(f.path, Options{
		Window: debounce.Rule{Quiet: quiet, MaxWait: 5 * time.Second}, MaxRestarts: 3, LeaseTTL: leaseTTL,
		Now: func() time.Time { return f.now },
	})
	f.must(err)
	f.Cleanup(func() { f.must(s.Close()) })
	return s
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) do(apply func(*Tx)) { f.Helper(); f.must(f.Update(apply)) }

func (f *fixture) pass(d time.Duration) { f.now = f.now.Add(d) }

func (f *fixture) message(text string) contract.Message {
	f.lastID++
	return contract.Message{PlatformID: fmt.Sprint(f.lastID), Author: "ann", AuthorName: "Ann", Content: contract.Content{Text: text}, Sent: f.now}
}

func (f *fixture) arrive(text string) contract.Message {
	m := f.message(text)
	f.do(func(tx *Tx) { tx.Messages.Arrive(f.conversation, m) })
	return m
}

func (f *fixture) claim() (lease *Lease) {
	f.do(func(tx *Tx) { lease = tx.Leases.Claim(f.conversation) })
	return lease
}

func (f *fixture) commit(lease *Lease) (standing Standing) {
	f.do(func(tx *Tx) { standing = tx.Leases.Commit(lease, "answer") })
	return standing
}

// begin is a message and the claim of its turn.
func (f *fixture) begin(text string) *Lease {
	f.arrive(text)
	f.pass(quiet)
	return f.claim()
}

func (f *fixture) count(from string) (n int) {
	f.Helper()
	f.do(func(tx *Tx) { tx.query(`SELECT count(*) FROM ` + from).one(&n) })
	return n
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestNewDatabaseIsPrivateAndDurable(t *testing.T) {
	f := newFixture(t)
	for _, suffix := range []string{"", "-wal", "-shm"} {
		info, err := os.Stat(f.path + suffix)
		f.must(err)
		if runtime.GOOS != "windows" {
			equal(t, "the mode", info.Mode().Perm(), 0o600)
		}
	}
	equal(t, "full syncs on macOS", f.count(`pragma_fullfsync WHERE fullfsync`), 1)
	equal(t, "WAL and FULL", f.count(`pragma_journal_mode, pragma_synchronous WHERE journal_mode = 'wal' AND synchronous = 2`), 1)
}

func TestProcessesThatStartTogetherShareOneSchema(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lull.db")
	if err := createPrivate(path); err != nil { // closing a file drops the whole process's locks on it
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			s, err := Open(path, Options{})
			if err == nil {
				err = errors.Join(s.Update(func(tx *Tx) { tx.Accounts.Open("chat", "1") }), s.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

func TestOtherFilesAreRefusedAndLeftUntouched(t *testing.T) {
	sqlFile := func(script string) func(string) error {
		return func(path string) error {
			db, err := sql.Open("sqlite", path)
			if err == nil {
				_, err = db.Exec(script)
			}
			return errors.Join(err, db.Close())
		}
	}
	for name, tc := range map[string]struct {
		create func(path string) error
		want   string
	}{
		"text":           {func(path string) error { return os.WriteFile(path, []byte("my shopping list\n"), 0o600) }, "no lull database"},
		"one byte":       {func(path string) error { return os.WriteFile(path, []byte("x"), 0o600) }, "no lull database"},
		"another app's":  {sqlFile(`CREATE TABLE messages (a)`), "no lull database"},
		"another in WAL": {sqlFile(`PRAGMA journal_mode = WAL; CREATE TABLE t (a)`), "no lull database"},
		"a newer lull's": {sqlFile(fmt.Sprintf(`PRAGMA application_id = %d; PRAGMA user_version = 99`, applicationID)), "newer lull"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			if err := tc.create(path); err != nil {
				t.Fatal(err)
			}
			before, _ := os.ReadFile(path)
			_, err := Open(path, Options{})
			if !errors.Is(err, ErrIncompatible) || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("Open returned %v", err)
			}
			after, _ := os.ReadFile(path)
			files, _ := filepath.Glob(path + "*")
			equal(t, "untouched", bytes.Equal(before, after) && len(files) == 1, true)
		})
	}
}

func TestBackupIsWholeAndNeverOverwrites(t *testing.T) {
	f := newFixture(t)
	f.arrive("kept")
	f.do(func(tx *Tx) { tx.Accounts.SetListening(f.account, true) })
	path := filepath.Join(t.TempDir(), "copy.db")
	f.must(BackupFile(f.path, path))
	if err := BackupFile(f.path, path); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second backup returned %v", err)
	}
	f.path = path
	f.Store = f.connect()
	f.must(f.CheckIntegrity())
	equal(t, "messages", f.count(`messages WHERE text = 'kept'`), 1)
	equal(t, "marks of a crash", f.count(`accounts WHERE listening`), 0)
}

func TestWaitingUpdatesShareACommitAndFailAlone(t *testing.T) {
	const updates = 20
	for _, failing := range []int{-1, 7} {
		f := newFixture(t)
		var group sync.WaitGroup
		var errs [updates]error
		transactions := map[*Tx]bool{}
		f.do(func(*Tx) { // holds the connection until all are waiting
			for n := range updates {
				group.Go(func() {
					errs[n] = f.Update(func(tx *Tx) {
						transactions[tx] = true
						if tx.Messages.Arrive(f.conversation, contract.Message{PlatformID: fmt.Sprint(n)}); n == failing {
							tx.exec(`SELECT nonsense`)
						}
					})
				})
			}
			for waiting := 0; waiting < updates; runtime.Gosched() {
				f.mu.Lock()
				waiting = len(f.queue)
				f.mu.Unlock()
			}
		})
		group.Wait()
		for n, err := range errs {
			equal(t, "failed", err != nil, n == failing)
			equal(t, "stored", f.count(fmt.Sprintf(`messages WHERE platform_id = '%d'`, n)) == 1, n != failing)
		}
		if failing < 0 {
			equal(t, "transactions", len(transactions), 1)
		}
	}
}

func TestFullDatabaseStoresNothingAndRecovers(t *testing.T) {
	f := newFixture(t)
	f.do(func(tx *Tx) { tx.script(`PRAGMA max_page_count = 1`) })
	large := f.message(strings.Repeat("x", 1<<16))
	if err := f.Update(func(tx *Tx) { tx.Messages.Arrive(f.conversation, large) }); err == nil || !strings.Contains(err.Error(), "full") {
		t.Fatalf("Update returned %v", err)
	}
	equal(t, "rows", f.count(`messages`)+f.count(`bursts`), 0)
	f.do(func(tx *Tx) { tx.script(`PRAGMA max_page_count = 1000000`) })
	f.do(func(tx *Tx) { equal(t, "arrived", tx.Messages.Arrive(f.conversation, large), true) })
}

func TestPanicFreesItsNeighboursAndTheConnection(t *testing.T) {
	f := newFixture(t)
	neighbour := &update{apply: func(tx *Tx) { tx.Messages.Arrive(f.conversation, f.message("a")) }, done: make(chan error, 1)}
	f.queue = append(f.queue, neighbour)
	func() {
		defer func() { equal(t, "recovered", recover() != nil, true) }()
		f.do(func(*Tx) { panic("bug") })
	}()
	equal(t, "the neighbour's result", <-neighbour.done, errAbandoned)
	equal(t, "messages", f.count(`messages`), 0)
}

func TestOneListenerAtATime(t *testing.T) {
	f := newFixture(t)
	other := f.connect()
	unlock, err := f.LockListener(f.account)
	f.must(err)
	second, err := other.LockListener(f.account)
	f.must(err)
	equal(t, "a second lock", second != nil, false)
	f.must(unlock())
	second, err = other.LockListener(f.account)
	f.must(err)
	f.must(second())
}

func replayAll(tx *Tx, kind Kind) {
	for _, letter := range tx.Letters.Heads(0) {
		if letter.Kind == kind {
			tx.fail(tx.Letters.Replay(letter.ID))
		}
	}
}

// collect returns a take that keeps up to limit pieces of work.
func collect(into *[]Work, limit int) func(Work) bool {
	return func(w Work) bool {
		*into = append(*into, w)
		return len(*into) < limit
	}
}

func dueTurns(tx *Tx, account int64, limit int) (due []Work, next time.Duration) {
	next = tx.Bursts.EachDue(account, collect(&due, limit))
	return due, next
}

func dueSends(tx *Tx, account int64, limit int) (due []Work) {
	take := collect(&due, limit)
	tx.Outbox.EachDue(account, false, func(p DuePart) bool { return take(p.Work) })
	return due
}
