package store

import (
	"bytes"
	"os"
	"slices"
	"testing"
	"time"
)

const secret = "tulip"

func (f *fixture) secretIsOnDisk() bool {
	f.Helper()
	f.must(f.Scrub())
	return slices.ContainsFunc([]string{f.path, f.path + "-wal"}, func(path string) bool {
		content, err := os.ReadFile(path)
		f.must(err)
		return bytes.Contains(content, []byte(secret))
	})
}

// beginWithJournal claims a turn that has read a picture and run an effect.
func (f *fixture) beginWithJournal() *Turn {
	m := f.message(secret)
	m.Files = `[{"kind":"photo","ref":"photo"}]`
	f.do(func(tx *Tx) { tx.Arrive(f.conversation, m) })
	f.pass(quiet)
	turn := f.claim()
	f.do(func(tx *Tx) {
		picture := Picture{MediaType: "image/png", Data: bytes.Repeat([]byte(secret), 10_000)}
		tx.SaveReading(turn, Reading{Ref: "photo", Text: secret, Pictures: []Picture{picture}})
		id, _ := tx.StartEffect(turn, Call{Tool: "plant", Arguments: secret, Said: secret, Echo: secret})
		tx.FinishEffect(id, CallDone, secret)
	})
	equal(f, "pictures", f.count("pictures") > 0, true)
	return turn
}

// A new table that belongs to a conversation fails this test until it is filled here, and so shown to be erased.
func TestForgetReachesEveryTableOfAConversation(t *testing.T) {
	f := newFixture(t)
	answered := f.beginWithJournal()
	f.do(func(tx *Tx) {
		tx.Commit(answered, secret)
		tx.NoteReply(answered, tx.Queue(f.conversation, Part{Text: secret, Format: secret}), 0, true)
	})
	dead := f.beginWithJournal()
	f.do(func(tx *Tx) {
		tx.Bury(dead, secret)
		tx.BuryEvent(f.account, f.conversation, []byte(secret), secret)
		f.must(tx.Drop(tx.DeadLetters(1)[0].ID))
		tx.AddFact(f.conversation, secret)
		tx.AddReminder(Reminder{Conversation: f.conversation, Person: "ann", Text: secret, Due: f.now.Add(time.Hour)})
		tx.Visit(f.account, tx.Place(f.conversation).Chat, Place{Title: secret, Opening: secret})
		tx.SaveSummary(f.conversation, 0, 0, secret)
	})
	running := f.beginWithJournal()

	var tables []string
	f.do(func(tx *Tx) {
		tables = column[string](tx.query(`SELECT t.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE c.name = 'conversation'`))
	})
	for _, table := range tables {
		equal(t, "having a row in "+table, f.count(table) > 0, true)
	}
	f.do(func(tx *Tx) { tx.Forget(f.conversation) })
	for _, table := range tables {
		equal(t, "having a row left in "+table, f.count(table) > 0, table == "messages" || table == "receipts") // they keep only keys
	}

	f.do(func(tx *Tx) {
		tx.SaveReading(running, Reading{Ref: "photo", Text: secret})
		tx.SaveCall(running, Call{Result: secret})
		tx.FinishEffect(3, CallDone, secret)
		tx.ShowDraft(running, Part{Text: secret})
		tx.Retry(running, Setback{Error: secret}, time.Minute)
		tx.Bury(running, secret)
		tx.Commit(running, secret)
	})
	equal(t, "the word's being on disk, after the running turn's last tries", f.secretIsOnDisk(), false)
}

func TestDropErasesTheJournalAndItsPictures(t *testing.T) {
	f := newFixture(t)
	turn := f.beginWithJournal()
	f.do(func(tx *Tx) { tx.Bury(turn, secret) })
	equal(t, "the word's being on disk", f.secretIsOnDisk(), true)
	f.do(func(tx *Tx) { f.must(tx.Drop(tx.DeadLetters(1)[0].ID)) })
	equal(t, "the word's being on disk after the drop", f.secretIsOnDisk(), false)
}

func TestRetentionLeavesNothingOfASilentConversation(t *testing.T) {
	f := newFixture(t)
	turn := f.beginWithJournal()
	f.do(func(tx *Tx) {
		tx.Meet(f.account, Person{ID: "ann", Name: secret})
		tx.Visit(f.account, tx.Place(f.conversation).Chat, Place{Title: secret, Person: "ann"})
		tx.Knock(f.account, Knock{ID: "eve", Name: secret})
		tx.Commit(turn, secret)
		tx.NoteReply(turn, tx.Queue(f.conversation, Part{Text: secret}), 0, true)
		tx.Sent(tx.ClaimSend(f.conversation), "p1")
	})
	f.pass(KeyLifetime + day)
	f.prune(day)
	equal(t, "the word's being on disk", f.secretIsOnDisk(), false)
	equal(t, "conversations", f.count("conversations"), 0)
}

func TestRetentionSparesWhatAReplayOrALaterDayNeeds(t *testing.T) {
	f := newFixture(t)
	turn := f.beginWithJournal()
	f.do(func(tx *Tx) {
		tx.Bury(turn, "HTTP 400")
		tx.AddFact(tx.OpenConversation(f.account, Chat{ID: "bob"}), "a fact")
		tx.AddReminder(Reminder{Conversation: tx.OpenConversation(f.account, Chat{ID: "cy"}), Person: "cy", Text: "tea", Due: f.now.Add(900 * day)})
	})
	f.pass(500 * day)
	f.prune(day)
	equal(t, "facts", f.count("facts"), 1)
	equal(t, "reminders", f.count("reminders"), 1)

	f.do(func(tx *Tx) { tx.ReplayAll(0, KindTurn) })
	replayed := f.claim()
	f.do(func(tx *Tx) {
		equal(t, "the replay's readings", len(tx.Readings(replayed)), 1)
		equal(t, "the replay's calls", len(tx.Calls(replayed)), 1)
	})
}
