package promises

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/debounce"
	"lull/store"
)

// format1 was written by the first release. The program beside it says what it holds.
const format1 = "testdata/format1/lull.sqlite"

// afterTheCrash is a little later than the fixture's last write. Every lease has expired, and two retries are still to come.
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

func copyOfFormat1(t *testing.T) (path string) {
	content, err := os.ReadFile(format1)
	must(t, err)
	path = filepath.Join(t.TempDir(), "lull.db")
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

func openFormat1(t *testing.T, now func() time.Time) *store.Store {
	db, err := store.Open(copyOfFormat1(t), store.Options{
		Window: debounce.Rule{Quiet: 2 * time.Second, MaxWait: 10 * time.Second}, MaxRestarts: 3, Now: now,
	})
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

// marks returns the words that start with #, by which the fixture's texts are known.
func marks(text string) (found []string) {
	for _, rest := range strings.Split(text, "#")[1:] {
		after := strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz0123456789-")
		found = append(found, "#"+strings.TrimSuffix(rest, after))
	}
	return found
}

func marksOf(messages []store.Message) string {
	var found []string
	for _, m := range messages {
		found = append(found, marks(m.Text+" "+m.Quote+" "+m.FileText)...)
	}
	return strings.Join(found, " ")
}

func TestFormat1OpensWhole(t *testing.T) {
	db := openFormat1(t, func() time.Time { return afterTheCrash })
	must(t, db.CheckIntegrity())
	for name, find := range map[string]func(*testing.T, *store.Tx){
		"accounts": findAccounts, "people": findPeople, "usage": findUsage,
		"history": findHistory, "work": findWork, "dead letters": findDeadLetters,
	} {
		t.Run(name, func(t *testing.T) { must(t, db.Update(func(tx *store.Tx) { find(t, tx) })) })
	}
}

func findAccounts(t *testing.T, tx *store.Tx) {
	var accounts []string
	for _, a := range tx.Accounts() {
		accounts = append(accounts, fmt.Sprint(a.ID, " ", a.Platform, " ", a.Bot, " ", a.Listening))
	}
	equal(t, "accounts", strings.Join(accounts, ", "), "1 test 1 true, 2 other 2 false")
	equal(t, "cursor", tx.Cursors(account)["updates"], "42")
	equal(t, "something said a moment ago is said again", tx.Once(account, "still holds", tx.Now()), false)
	equal(t, "something said long ago is said again", tx.Once(account, "has lapsed", tx.Now()), true)
}

func findPeople(t *testing.T, tx *store.Tx) {
	owner, _ := tx.Member(account, "owner")
	equal(t, "owner", owner, store.Member{Person: "owner", Name: "Name of owner", Owner: true})
	guest, _ := tx.Member(account, "guest")
	equal(t, "guest", guest, store.Member{Person: "guest", Name: "Name of guest"})

	codes := tx.Cursors(unusedAccount)
	equal(t, "owner's code", tx.PairingCode(unusedAccount), codes["owner's code"])
	invited, valid := tx.Redeem(unusedAccount, codes["guest's code"], "new", "New")
	equal(t, "the guest's code admits a guest", valid && !invited.Owner, true)
}

func findUsage(t *testing.T, tx *store.Tx) {
	equal(t, "usage", tx.UsageToday(account, "past"), store.Usage{Replies: 2, Tokens: 200})
	equal(t, "everyone's tokens", tx.TokensThisMonth(), 707)
	hour := tx.Activity(1)[0]
	equal(t, "activity", [...]int64{hour.Messages, hour.Replies, hour.Discarded, hour.Failures}, [...]int64{25, 7, 1, 8})
}

func findHistory(t *testing.T, tx *store.Tx) {
	const room = 10_000
	past := tx.FindConversation(account, store.Chat{ID: "past"})
	equal(t, "settings", tx.Settings(past), store.Settings{Model: "second", Prompt: "#own-prompt"})
	memory := tx.Recall(past, room)
	equal(t, "summary", memory.Summary, "#summary")
	equal(t, "history", marksOf(memory.History), "#past-question #past-quote #past-file #past-answer")
	equal(t, "summarised history", marksOf(tx.Oldest(past, 0, memory.SummaryTurn+1, room)), "#summarised-question #summarised-answer")
	equal(t, "sent parts", strings.Join(tx.SentIDs(past), ", "), "reply to m2, reply to m1")
	for _, id := range []string{"m1", "command"} {
		equal(t, "a repeat of "+id+" is new", tx.Remember(past, store.Message{PlatformID: id}), false)
	}

	group := tx.FindConversation(account, store.Chat{ID: "group", Topic: "7", Group: true})
	equal(t, "a group's history", marksOf(tx.Recall(group, room).History), "#group-question #group-answer")
	equal(t, "overheard talk", marksOf(tx.Overheard(group)), "#overheard")
	equal(t, "former chat", tx.FormerChat(account, "moved-group"), "former-group")
}

func findWork(t *testing.T, tx *store.Tx) {
	status := tx.Status()
	equal(t, "waiting messages", status.WaitingMessages, 14)
	equal(t, "running turns", status.RunningTurns, 0)
	equal(t, "retrying turns", status.RetryingTurns, 1)
	equal(t, "unsent parts", status.UnsentParts, 6)

	var failed []string
	for _, p := range tx.Pending(100) {
		if p.Failures > 0 {
			failed = append(failed, fmt.Sprintf("%s in %s at %s after %d: %.8s", p.Kind, p.Chat, p.Due.Format(time.TimeOnly), p.Failures, p.LastError))
		}
	}
	slices.Sort(failed)
	equal(t, "work that has failed", strings.Join(failed, "\n"), `send in unsure at 12:05:20 after 1: HTTP 502
turn in crashed at 12:00:24 after 1: the proc
turn in retrying at 12:05:22 after 1: HTTP 429`)
}

func findDeadLetters(t *testing.T, tx *store.Tx) {
	var letters []string
	for _, l := range tx.DeadLetters(-1) {
		letters = append(letters, fmt.Sprintf("%d %s in %q: %s after %d: %s", l.ID, l.Kind, l.Chat, marks(l.Text()), len(l.Attempts), l.Error))
	}
	equal(t, "dead letters", strings.Join(letters, "\n"), `1 turn in "dead-turn": [#dead-question] after 1: HTTP 400
2 send in "dead-send": [#dead-part] after 1: connection reset
3 event in "dead-send": [#event-in-a-chat] after 1: unreadable
4 event in "": [#event-from-nowhere] after 1: unreadable
5 turn in "dead-group": [#ann-4 #bob-3] after 1: HTTP 400`)
	fresh, _ := tx.MarkAlerted(account)
	equal(t, "letters that the owner has not heard of", fresh, 4)
}
