package store

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
)

// drain sends all that a conversation has waiting, and describes each part.
func (f *fixture) drain() string {
	var sent []string
	f.do(func(tx *Tx) {
		for s := tx.Sends.Claim(f.conversation); s != nil; s = tx.Sends.Claim(f.conversation) {
			sent = append(sent, strings.Join(strings.Fields(string(s.Role)+" "+s.TargetID+" "+s.Text), " "))
			tx.Sends.Sent(s, "<"+s.Text+">")
		}
	})
	return strings.Join(sent, ", ")
}

func TestDueSendsGoByRankThenAge(t *testing.T) {
	f := newFixture(t)
	for _, queued := range []struct {
		chat  string
		parts []Part
	}{
		{"refusal", []Part{{Role: Refusal}}},
		{"notice", []Part{{Role: Notice}}},
		{"answer", []Part{{}}},
		{"notice+answer", []Part{{Role: Notice}, {}}},
		{"reminder", []Part{{Role: Reminding}}},
		{"question", []Part{{Role: Question}}},
	} {
		f.pass(time.Millisecond)
		f.do(func(tx *Tx) {
			for _, part := range queued.parts {
				tx.Outbox.Queue(tx.Conversations.Open(f.account, contract.Chat{ID: queued.chat}), part)
			}
		})
	}
	f.do(func(tx *Tx) {
		due := dueSends(tx, f.account, 10)
		var order []string
		for _, w := range due {
			order = append(order, w.Chat.ID)
		}
		equal(t, "the order", strings.Join(order, " "), "answer notice+answer reminder question notice refusal")
	})
}

func TestDropUnsentTakesOnlyOnePersonsAnswers(t *testing.T) {
	f := newFixture(t)
	f.do(func(tx *Tx) {
		for _, part := range []Part{
			{Role: Removal}, {Text: "to ann", Person: "ann"}, {Text: "to bob", Person: "bob"},
			{Text: "a notice", Person: "ann", Role: Notice}, {Text: "tea", Person: "ann", Role: Reminding},
		} {
			tx.Outbox.Queue(f.conversation, part)
		}
		equal(t, "dropping cy's", tx.Outbox.DropUnsent(f.conversation, "cy"), false)
		equal(t, "dropping ann's", tx.Outbox.DropUnsent(f.conversation, "ann"), true)
	})
	equal(t, "what is sent", f.drain(), "removal, answer to bob, notice a notice, reminder tea")
}

func TestEveryEndOfATurnTakesItsDraftBack(t *testing.T) {
	for name, end := range map[string]func(*Tx, *Lease){
		"handed back":       func(tx *Tx, lease *Lease) { tx.Leases.HandBack(lease) },
		"abandoned":         func(tx *Tx, lease *Lease) { tx.Leases.Abandon(lease) },
		"retried":           func(tx *Tx, lease *Lease) { tx.Leases.Retry(lease, FailedTry{}, time.Minute) },
		"buried":            func(tx *Tx, lease *Lease) { tx.Leases.MakeDeadLetter(lease, "HTTP 400") },
		"committed without": func(tx *Tx, lease *Lease) { tx.Leases.Commit(lease, "") },
		"stopped":           func(tx *Tx, lease *Lease) { tx.Bursts.Stop(lease.Conversation, "") },
		"taken over": func(tx *Tx, lease *Lease) {
			tx.Leases.ExpireAll()
			tx.Leases.Claim(lease.Conversation)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			lease := f.begin("a")
			f.do(func(tx *Tx) { tx.Drafts.Show(lease, Part{Text: "half"}) })
			equal(t, "what is sent first", f.drain(), "draft half")
			f.do(func(tx *Tx) {
				tx.Drafts.Show(lease, Part{Text: "an edit that has not left"})
				end(tx, lease)
				tx.Drafts.Show(lease, Part{Text: "one that comes too late"})
			})
			equal(t, "what is sent then", f.drain(), "draft removal <half>")
		})
	}
}

func TestDraftThatHasNotLeftIsSimplyDropped(t *testing.T) {
	f := newFixture(t)
	lease := f.begin("a")
	f.do(func(tx *Tx) {
		tx.Drafts.Show(lease, Part{Text: "half"})
		equal(t, "the draft that the reply would edit", tx.Drafts.Keep(lease), "")
	})
	equal(t, "what is sent", f.drain(), "")
}

func TestLateVerdictOnAnEditThatWasGivenUpLosesNoAnswer(t *testing.T) {
	f := newFixture(t)
	var draft string
	var frozen *Send
	f.do(func(tx *Tx) { draft = tx.Outbox.Queue(f.conversation, Part{Text: "so far", Role: Draft}) })
	f.drain()
	f.do(func(tx *Tx) {
		tx.Outbox.Queue(f.conversation, Part{Text: "answer", Target: draft})
		frozen = tx.Sends.Claim(f.conversation)
	})
	f.pass(2 * leaseTTL)
	f.do(func(tx *Tx) {
		tx.Sends.SendInstead(tx.Sends.Claim(f.conversation))
		tx.Sends.Sent(frozen, "<so far>")
	})
	equal(t, "what is sent", f.drain(), "draft removal <so far>, answer answer")
}

// BenchmarkDueInAGroup has 2,000 parts waiting.
func BenchmarkDueInAGroup(b *testing.B) {
	for _, crowd := range []struct{ people, topics int }{{1, 1}, {100, 1}, {2000, 1}, {1, 2000}} {
		f := newFixture(b)
		f.do(func(tx *Tx) {
			for n := range 2000 {
				topic := tx.Conversations.Open(f.account, contract.Chat{ID: "group", Topic: fmt.Sprint(n % crowd.topics), Group: true})
				tx.Outbox.Queue(topic, Part{Role: Notice, Person: fmt.Sprint(n % crowd.people)})
			}
		})
		b.Run(fmt.Sprintf("%d people in %d topics", crowd.people, crowd.topics), func(b *testing.B) {
			for b.Loop() {
				f.must(f.View(func(tx *Tx) { tx.Outbox.EachDue(f.account, false, func(DuePart) bool { return true }) }))
			}
		})
	}
}
