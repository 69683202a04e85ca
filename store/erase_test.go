package store

import (
	"bytes"
	"os"
	"slices"
	"testing"
	"time"

	"lull/bot/contract"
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
func (f *fixture) beginWithJournal() *Lease {
	m := f.message(secret)
	m.Files = []contract.File{{Kind: contract.Photo, Ref: "photo"}}
	f.do(func(tx *Tx) { tx.Messages.Arrive(f.conversation, m) })
	f.pass(quiet)
	lease := f.claim()
	f.do(func(tx *Tx) {
		picture := contract.Picture{Image: contract.Image{MediaType: "image/png", Data: bytes.Repeat([]byte(secret), 10_000)}}
		tx.Journal.SaveReading(lease, contract.Reading{Ref: "photo", Piece: contract.Piece{Text: secret}, Pictures: []contract.Picture{picture}})
		id, _ := tx.Journal.StartEffect(lease, contract.Call{Tool: "plant", Arguments: secret, Said: secret, Echo: secret})
		tx.Journal.FinishEffect(id, contract.CallDone, secret)
	})
	equal(f, "pictures", f.count("pictures") > 0, true)
	return lease
}

// A new table that belongs to a conversation fails this test until it is filled here, and so shown to be erased.
func TestForgetReachesEveryTableOfAConversation(t *testing.T) {
	f := newFixture(t)
	answered := f.beginWithJournal()
	f.do(func(tx *Tx) {
		tx.Leases.Commit(answered, secret)
		tx.Replies.Note(answered, tx.Outbox.Queue(f.conversation, Part{Text: secret, Format: secret}), 0, true)
	})
	dead := f.beginWithJournal()
	f.do(func(tx *Tx) {
		tx.Leases.MakeDeadLetter(dead, secret)
		tx.Letters.AddEvent(f.account, f.conversation, []byte(secret), secret)
		f.must(tx.Letters.Drop(tx.Letters.Newest(1)[0].ID))
		tx.Facts.Add(f.conversation, "", secret)
		tx.Lists.Add(f.conversation, []Item{{List: secret, Text: secret}})
		tx.People.SaveScopes(f.conversation, "ann", []string{"role"})
		tx.Reminders.Add(Reminder{Conversation: f.conversation, Person: "ann", Text: secret, Due: f.now.Add(time.Hour)})
		tx.Conversations.Visit(f.account, tx.Conversations.Place(f.conversation).Chat, Place{Title: secret, Opening: secret})
		tx.History.SaveSummary(f.conversation, 0, 0, secret, nil)
	})
	running := f.beginWithJournal()

	var tables []string
	f.do(func(tx *Tx) {
		tables = column[string](tx.query(`SELECT t.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE c.name = 'conversation' AND t.name != 'erasures'`))
	})
	for _, table := range tables {
		equal(t, "having a row in "+table, f.count(table) > 0, true)
	}
	f.do(func(tx *Tx) { tx.Conversations.Forget(f.conversation, "ann") })
	for _, table := range tables {
		equal(t, "having a row left in "+table, f.count(table) > 0, table == "messages" || table == "receipts" || table == "scopes") // they keep only keys
	}

	f.do(func(tx *Tx) {
		tx.Journal.SaveReading(running, contract.Reading{Ref: "photo", Piece: contract.Piece{Text: secret}})
		tx.Journal.SaveCall(running, contract.Call{Result: secret})
		tx.Journal.FinishEffect(3, contract.CallDone, secret)
		tx.Drafts.Show(running, Part{Text: secret})
		tx.Leases.Retry(running, FailedTry{Error: secret}, time.Minute)
		tx.Leases.MakeDeadLetter(running, secret)
		tx.Leases.Commit(running, secret)
	})
	equal(t, "the word's being on disk, after the running turn's last tries", f.secretIsOnDisk(), false)
}

func TestDropErasesTheJournalAndItsPictures(t *testing.T) {
	f := newFixture(t)
	lease := f.beginWithJournal()
	f.do(func(tx *Tx) { tx.Leases.MakeDeadLetter(lease, secret) })
	equal(t, "the word's being on disk", f.secretIsOnDisk(), true)
	f.do(func(tx *Tx) { f.must(tx.Letters.Drop(tx.Letters.Newest(1)[0].ID)) })
	equal(t, "the word's being on disk after the drop", f.secretIsOnDisk(), false)
}

func TestRetentionLeavesNothingOfASilentConversation(t *testing.T) {
	f := newFixture(t)
	lease := f.beginWithJournal()
	f.do(func(tx *Tx) {
		tx.People.Meet(f.account, Person{ID: "ann", Name: secret})
		tx.Conversations.Visit(f.account, tx.Conversations.Place(f.conversation).Chat, Place{Title: secret, Person: "ann"})
		tx.Members.Knock(f.account, Knock{ID: "eve", Name: secret})
		tx.Leases.Commit(lease, secret)
		tx.Replies.Note(lease, tx.Outbox.Queue(f.conversation, Part{Text: secret}), 0, true)
		tx.Sends.Sent(tx.Sends.Claim(f.conversation), "p1")
	})
	f.pass(KeyLifetime + day)
	f.prune(day)
	equal(t, "the word's being on disk", f.secretIsOnDisk(), false)
	equal(t, "conversations", f.count("conversations"), 0)
}

func TestRetentionSparesWhatAReplayOrALaterDayNeeds(t *testing.T) {
	f := newFixture(t)
	lease := f.beginWithJournal()
	f.do(func(tx *Tx) {
		tx.Leases.MakeDeadLetter(lease, "HTTP 400")
		tx.Facts.Add(tx.Conversations.Open(f.account, contract.Chat{ID: "bob"}), "", "a fact")
		tx.Reminders.Add(Reminder{Conversation: tx.Conversations.Open(f.account, contract.Chat{ID: "cy"}), Person: "cy", Text: "tea", Due: f.now.Add(900 * day)})
	})
	f.pass(500 * day)
	f.prune(day)
	equal(t, "facts", f.count("facts"), 1)
	equal(t, "reminders", f.count("reminders"), 1)

	f.do(func(tx *Tx) { replayAll(tx, KindTurn) })
	replayed := f.claim()
	f.do(func(tx *Tx) {
		equal(t, "the replay's readings", len(tx.Journal.Readings(replayed)), 1)
		equal(t, "the replay's calls", len(tx.Journal.Calls(replayed)), 1)
	})
}

func TestEditErasesTheReadingOfAFileOnlyIfThatChanged(t *testing.T) {
	f := newFixture(t)
	m := f.message("read this")
	m.Files = []contract.File{{Ref: "first", Name: "notes.txt", Size: 10}}
	f.do(func(tx *Tx) { tx.Messages.Arrive(f.conversation, m) })
	f.pass(quiet)
	lease := f.claim()
	f.do(func(tx *Tx) { tx.Journal.SaveReading(lease, contract.Reading{Ref: "first"}) })

	m.Text, m.Files[0].Ref = "read this, please", "another reference"
	f.do(func(tx *Tx) { tx.Messages.Edit(f.conversation, m) })
	equal(t, "readings of the same file", f.count(`readings`), 1)

	m.Text, m.Files[0].Size = "read this instead", 20
	f.do(func(tx *Tx) { tx.Messages.Edit(f.conversation, m) })
	equal(t, "readings of the replaced file", f.count(`readings`), 0)
}
