package store

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
)

func (f *fixture) prune(history time.Duration) {
	for progress, more := (Pruning{History: history}), true; more; {
		f.do(func(tx *Tx) { progress, more = tx.Upkeep.Prune(progress) })
	}
}

// exchange is a whole turn, from the message to the sent answer.
func (f *fixture) exchange(tx *Tx, conversation int64, text string) {
	tx.Messages.Backlog(conversation, "ann")
	tx.Messages.Arrive(conversation, f.message(text))
	tx.now += quiet.Milliseconds()
	lease := tx.Leases.Claim(conversation)
	tx.History.Recall(conversation, 1000)
	tx.Leases.Renew(lease)
	tx.Leases.Commit(lease, text)
	tx.Spending.Charge(f.account, "ann", Usage{Replies: 1})
	tx.Outbox.Queue(conversation, Part{Text: text})
	tx.Sends.Sent(tx.Sends.Claim(conversation), "1")
	tx.Outbox.HasParts(conversation)
}

func TestPruningSparesWorkAndKeepsKeysLongerThanText(t *testing.T) {
	f := newFixture(t)
	f.do(func(tx *Tx) {
		for range stepRows {
			f.exchange(tx, f.conversation, "old")
		}
		tx.History.SaveSummary(f.conversation, 0, 1, "notes", nil)
	})
	lease := f.begin("dead")
	f.do(func(tx *Tx) {
		tx.Leases.MakeDeadLetter(lease, "refused")
		tx.Outbox.Queue(f.conversation, Part{Text: "dead"})
		tx.Sends.MakeDeadLetter(tx.Sends.Claim(f.conversation), "refused", false)
		tx.Outbox.Queue(f.conversation, Part{Text: "unsent"})
	})
	f.arrive("waiting")

	f.pass(2 * day)
	f.prune(0)
	equal(t, "history kept for ever", f.count(`messages WHERE state = 'history'`), 2*stepRows)
	f.prune(day)
	equal(t, "old text", f.count(`messages WHERE text = 'old'`)+f.count(`conversations WHERE summary != ''`), 0)
	f.do(func(tx *Tx) {
		equal(t, "a repeat's arrival", tx.Messages.Arrive(f.conversation, contract.Message{PlatformID: "1"}), false)
	})

	f.pass(2 * recordLifetime)
	f.prune(day)
	for table, want := range map[string]int{"messages": 2, "outbox": 2, "dead_letters": 2, "bursts": 1, "usage": 0, "activity": 0} {
		equal(t, table, f.count(table), want)
	}
}

func TestMessageStoredUnderAClockFarBehindKeepsItsKey(t *testing.T) {
	f := newFixture(t)
	m, today := f.message("/new"), f.now
	f.now = time.Unix(0, 0)
	f.do(func(tx *Tx) { tx.Messages.KeepKey(f.conversation, m) })
	f.now = today
	f.prune(day)
	equal(t, "keys", f.count(`messages`), 1)
}

func TestFileStopsGrowing(t *testing.T) {
	f := newFixture(t)
	var pages []int
	for month := range 6 {
		f.do(func(tx *Tx) {
			for n := range 200 {
				chat := contract.Chat{ID: fmt.Sprint(month, "-", n%40)}
				f.exchange(tx, tx.Conversations.Open(f.account, chat), strings.Repeat("x", 300))
				tx.Accounts.Once(f.account, chat.ID, f.now.Add(day))
			}
		})
		f.pass(KeyLifetime + day)
		f.prune(day)
		f.do(func(tx *Tx) { pages = append(pages, int(column[int64](tx.query(`PRAGMA page_count`))[0])) })
	}
	if pages[5] > pages[1]*102/100 {
		t.Errorf("the file's pages by month are %v", pages)
	}
}
