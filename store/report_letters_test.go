package store

import (
	"strings"
	"testing"

	"lull/bot/contract"
)

// letterTexts lists the letters as they were written.
func (f *fixture) letterTexts() string {
	var texts []string
	f.do(func(tx *Tx) {
		texts = nil
		for _, letter := range tx.Letters.AsWritten() {
			texts = append(texts, letter.Text())
		}
	})
	return strings.Join(texts, ", ")
}

func TestLettersKeepTheirOrderThroughASecondFailure(t *testing.T) {
	f := newFixture(t)
	f.lastID = 8 // as text, 10 would come before 9
	sameSecond := f.now
	for _, text := range []string{"one", "two", "three"} {
		m := f.message(text)
		m.Sent = sameSecond
		f.do(func(tx *Tx) { tx.Messages.Arrive(f.conversation, m) })
		f.pass(quiet)
		f.do(func(tx *Tx) { tx.Leases.MakeDeadLetter(tx.Leases.Claim(f.conversation), "HTTP 400") })
	}
	f.do(func(tx *Tx) {
		f.must(tx.Letters.Replay(1))
		tx.Leases.MakeDeadLetter(tx.Leases.Claim(f.conversation), "HTTP 400")
	})
	equal(t, "the letters", f.letterTexts(), "Ann: one, Ann: two, Ann: three")

	f.do(func(tx *Tx) { replayAll(tx, KindTurn) })
	var asked []string
	for _, m := range f.claim().Messages {
		asked = append(asked, m.Text)
	}
	equal(t, "the replayed burst", strings.Join(asked, " "), "one two three")
}

func TestAGroupsLettersAreAnsweredInTheOrderWritten(t *testing.T) {
	f := newFixture(t)
	f.do(func(tx *Tx) {
		f.conversation = tx.Conversations.Open(f.account, contract.Chat{ID: "club", Group: true})
	})
	askers := []string{"zoe", "ann", "max"}
	for _, asker := range askers {
		m := f.message("hello")
		m.Author = asker
		f.do(func(tx *Tx) { tx.Messages.Arrive(f.conversation, m) })
		f.pass(quiet)
		f.do(func(tx *Tx) { tx.Leases.MakeDeadLetter(tx.Leases.Claim(f.conversation), "HTTP 400") })
	}
	f.do(func(tx *Tx) { replayAll(tx, KindTurn) })
	for _, asker := range askers {
		lease := f.claim()
		equal(t, "the next asker", lease.Asker(), asker)
		f.commit(lease)
	}
}

func TestPartsKeepTheirOrderAndCanBeFollowed(t *testing.T) {
	f := newFixture(t)
	lease := f.begin("question")
	fates := func(want Fate) {
		t.Helper()
		f.do(func(tx *Tx) {
			receipts := tx.Receipts.Between(1, 2)
			equal(t, "the question's fate", receipts[0].Fate, want)
			equal(t, "the first part's fate", receipts[1].Fate, want)
		})
	}
	refuse := func(tx *Tx) { tx.Sends.MakeDeadLetter(tx.Sends.Claim(f.conversation), "HTTP 403", false) }
	f.do(func(tx *Tx) {
		tx.Leases.MakeDeadLetter(lease, "HTTP 400")
		f.must(tx.Letters.Replay(1))
		tx.Leases.Commit(tx.Leases.Claim(f.conversation), "one two")
		for _, text := range []string{"one", "two"} {
			tx.Outbox.Queue(f.conversation, Part{Text: text, Follows: lease.Messages[0].PlatformID})
			refuse(tx)
		}
		f.must(tx.Letters.Replay(2))
		refuse(tx)
	})
	equal(t, "the letters", f.letterTexts(), "one, two")
	fates(Fate{Letter: 4, Error: "HTTP 403"})

	f.do(func(tx *Tx) { replayAll(tx, KindSend) })
	fates(Fate{Waiting: true})
	for _, text := range []string{"one", "two"} {
		f.do(func(tx *Tx) {
			send := tx.Sends.Claim(f.conversation)
			equal(t, "the next part", send.Text, text)
			tx.Sends.Sent(send, text)
		})
	}
	fates(Fate{Delivered: true})
}
