package store

import (
	"strings"
	"testing"
)

// letterTexts lists the letters as they were written.
func (f *fixture) letterTexts() string {
	var texts []string
	f.do(func(tx *Tx) {
		texts = nil
		for _, letter := range tx.LettersAsWritten(0, -1) {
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
		f.do(func(tx *Tx) { tx.Arrive(f.conversation, m) })
		f.pass(quiet)
		f.do(func(tx *Tx) { tx.Bury(tx.Claim(f.conversation), "HTTP 400") })
	}
	f.do(func(tx *Tx) {
		f.must(tx.Replay(1))
		tx.Bury(tx.Claim(f.conversation), "HTTP 400")
	})
	equal(t, "the letters", f.letterTexts(), "Ann: one, Ann: two, Ann: three")

	f.do(func(tx *Tx) { tx.ReplayAll(0, KindTurn) })
	var asked []string
	for _, m := range f.claim().Messages {
		asked = append(asked, m.Text)
	}
	equal(t, "the replayed burst", strings.Join(asked, " "), "one two three")
}

func TestAGroupsLettersAreAnsweredInTheOrderWritten(t *testing.T) {
	f := newFixture(t)
	f.do(func(tx *Tx) { f.conversation = tx.OpenConversation(f.account, Chat{ID: "club", Group: true}) })
	askers := []string{"zoe", "ann", "max"}
	for _, asker := range askers {
		m := f.message("hello")
		m.Author = asker
		f.do(func(tx *Tx) { tx.Arrive(f.conversation, m) })
		f.pass(quiet)
		f.do(func(tx *Tx) { tx.Bury(tx.Claim(f.conversation), "HTTP 400") })
	}
	f.do(func(tx *Tx) { tx.ReplayAll(0, KindTurn) })
	for _, asker := range askers {
		turn := f.claim()
		equal(t, "the next asker", turn.Asker(), asker)
		f.commit(turn)
	}
}

func TestPartsKeepTheirOrderAndCanBeFollowed(t *testing.T) {
	f := newFixture(t)
	turn := f.begin("question")
	fates := func(want Fate) {
		t.Helper()
		f.do(func(tx *Tx) {
			receipts := tx.Receipts(1, 2)
			equal(t, "the question's fate", receipts[0].Fate, want)
			equal(t, "the first part's fate", receipts[1].Fate, want)
		})
	}
	refuse := func(tx *Tx) { tx.BurySend(tx.ClaimSend(f.conversation), "HTTP 403", false) }
	f.do(func(tx *Tx) {
		tx.Bury(turn, "HTTP 400")
		f.must(tx.Replay(1))
		tx.Commit(tx.Claim(f.conversation), "one two")
		for _, text := range []string{"one", "two"} {
			tx.Queue(f.conversation, Part{Text: text, Follows: turn.Messages[0].PlatformID})
			refuse(tx)
		}
		f.must(tx.Replay(2))
		refuse(tx)
	})
	equal(t, "the letters", f.letterTexts(), "one, two")
	fates(Fate{Letter: 4, Error: "HTTP 403"})

	f.do(func(tx *Tx) { tx.ReplayAll(0, KindSend) })
	fates(Fate{Waiting: true})
	for _, text := range []string{"one", "two"} {
		f.do(func(tx *Tx) {
			send := tx.ClaimSend(f.conversation)
			equal(t, "the next part", send.Text, text)
			tx.Sent(send, text)
		})
	}
	fates(Fate{Delivered: true})
}
