package promises

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/debounce"
	"lull/store"
)

// fixture is a database that a release wrote. The program beside it says what it holds.
// Each was made from the one before, so it holds all of that one's rows too.
type fixture struct {
	format int
	totals totals // of the whole file

	// The rest is what this one adds.
	finds   []func(*testing.T, *store.Tx)
	failed  []string // work that has failed
	letters []string

	soon, afterWaits, afterReplay chats
	goOn                          func(*testing.T, *world) // once all that is done
}

type totals struct {
	waitingMessages, retryingTurns, unsentParts int
	messages, replies, discarded, failures      int64
	unreadableEvents                            int
}

var fixtures = []fixture{format1, format2}

func (f fixture) name() string { return fmt.Sprint("format", f.format) }

// layers returns the fixture and those that it was made from, oldest first.
func (f fixture) layers() []fixture { return fixtures[:f.format] }

func (f fixture) allLetters() (letters []string) {
	for _, layer := range f.layers() {
		letters = append(letters, layer.letters...)
	}
	return letters
}

func eachFixture(t *testing.T, test func(*testing.T, fixture)) {
	for _, f := range fixtures {
		t.Run(f.name(), func(t *testing.T) { test(t, f) })
	}
}

// afterTheCrash is a little later than each fixture's last write. Every lease has expired, and some retries are still to come.
var afterTheCrash = time.Date(2026, 3, 10, 12, 2, 0, 0, time.UTC)

const account, unusedAccount = 1, 2

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func (f fixture) copy(t *testing.T) (path string) {
	content, err := os.ReadFile(filepath.Join("testdata", f.name(), "lull.sqlite"))
	must(t, err)
	path = filepath.Join(t.TempDir(), "lull.db")
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

func (f fixture) open(t *testing.T, now func() time.Time) *store.Store {
	db, err := store.Open(f.copy(t), store.Options{
		Window: debounce.Rule{Quiet: 2 * time.Second, MaxWait: 10 * time.Second}, MaxRestarts: 3, Now: now,
	})
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

// marks returns the words that start with #, by which the fixtures' texts are known.
func marks(text string) (found []string) {
	for _, rest := range strings.Split(text, "#")[1:] {
		after := strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz0123456789-")
		found = append(found, "#"+strings.TrimSuffix(rest, after))
	}
	return found
}

func marksOf(messages []contract.Message) string {
	var found []string
	for _, m := range messages {
		found = append(found, marks(fmt.Sprint(m.Text, " ", m.Quote, " ", m.FileTexts))...)
	}
	return strings.Join(found, " ")
}

func TestFormatsOpenWhole(t *testing.T) {
	eachFixture(t, func(t *testing.T, f fixture) {
		db := f.open(t, func() time.Time { return afterTheCrash })
		must(t, db.CheckIntegrity())
		finds := []func(*testing.T, *store.Tx){f.findTotals, f.findFailedWork, f.findDeadLetters}
		for _, layer := range f.layers() {
			finds = append(finds, layer.finds...)
		}
		for _, find := range finds {
			must(t, db.Update(func(tx *store.Tx) { find(t, tx) }))
		}
	})
}

func (f fixture) findTotals(t *testing.T, tx *store.Tx) {
	status, hour := tx.Reports.Status(), tx.Reports.Activity(1)[0]
	found := totals{
		waitingMessages: status.WaitingMessages, retryingTurns: status.RetryingTurns, unsentParts: status.UnsentParts,
		messages: hour.Messages, replies: hour.Replies, discarded: hour.Discarded, failures: hour.Failures,
	}
	for _, letter := range tx.Letters.Newest(-1) {
		if letter.Kind == store.KindEvent {
			found.unreadableEvents++
		}
	}
	equal(t, "totals", found, f.totals)
	equal(t, "running turns", status.RunningTurns, 0)
}

func (f fixture) findFailedWork(t *testing.T, tx *store.Tx) {
	var got, want []string
	for _, p := range tx.Reports.Pending(100) {
		if p.Failures > 0 {
			got = append(got, fmt.Sprintf("%s in %s at %s after %d: %.8s", p.Kind, p.Chat, p.Due.Format(time.TimeOnly), p.Failures, p.LastError))
		}
	}
	for _, layer := range f.layers() {
		want = append(want, layer.failed...)
	}
	slices.Sort(got)
	slices.Sort(want)
	equal(t, "work that has failed", strings.Join(got, "\n"), strings.Join(want, "\n"))
}

func (f fixture) findDeadLetters(t *testing.T, tx *store.Tx) {
	var got []string
	for _, l := range tx.Letters.Newest(-1) {
		got = append(got, fmt.Sprintf("%d %s in %q: %s after %d: %s", l.ID, l.Kind, l.Chat, marks(l.Text()), len(l.Attempts), l.Error))
	}
	equal(t, "dead letters", strings.Join(got, "\n"), strings.Join(f.allLetters(), "\n"))
	fresh, total := tx.Letters.MarkAlerted(account), tx.Reports.Status().DeadLetters
	equal(t, "letters that the owner has heard of", total-fresh, 1)
}
