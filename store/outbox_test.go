package store

import (
	"strings"
	"testing"
	"time"
)

// drain sends all that a conversation has waiting, and describes each part.
func (f *fixture) drain() string {
	var sent []string
	f.do(func(tx *Tx) {
		for s := tx.ClaimSend(f.conversation); s != nil; s = tx.ClaimSend(f.conversation) {
			sent = append(sent, strings.Join(strings.Fields(string(s.Role)+" "+s.TargetID+" "+s.Text), " "))
			tx.Sent(s, "<"+s.Text+">")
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
		{"refusal", []Part{{Notice: true, Role: Refusal}}},
		{"notice", []Part{{Notice: true}}},
		{"answer", []Part{{}}},
		{"notice+answer", []Part{{Notice: true}, {}}},
		{"reminder", []Part{{Role: Reminding}}},
		{"question", []Part{{Notice: true, Role: Question}}},
	} {
		f.pass(time.Millisecond)
		f.do(func(tx *Tx) {
			for _, part := range queued.parts {
				tx.Queue(tx.OpenConversation(f.account, Chat{ID: queued.chat}), part)
			}
		})
	}
	f.do(func(tx *Tx) {
		due, _ := tx.DueSends(f.account, 10, false)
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
			{Text: "a notice", Person: "ann", Notice: true}, {Text: "tea", Person: "ann", Role: Reminding},
		} {
			tx.Queue(f.conversation, part)
		}
		equal(t, "dropping cy's", tx.DropUnsent(f.conversation, "cy"), false)
		equal(t, "dropping ann's", tx.DropUnsent(f.conversation, "ann"), true)
	})
	equal(t, "what is sent", f.drain(), "removal, to bob, a notice, reminder tea")
}

func TestEveryEndOfATurnTakesItsDraftBack(t *testing.T) {
	for name, end := range map[string]func(*Tx, *Turn){
		"handed back":       (*Tx).HandBack,
		"abandoned":         (*Tx).Abandon,
		"retried":           func(tx *Tx, turn *Turn) { tx.Retry(turn, Setback{}, time.Minute) },
		"buried":            func(tx *Tx, turn *Turn) { tx.Bury(turn, "HTTP 400") },
		"committed without": func(tx *Tx, turn *Turn) { tx.Commit(turn, "") },
		"stopped":           func(tx *Tx, turn *Turn) { tx.Stop(turn.Conversation) },
		"taken over": func(tx *Tx, turn *Turn) {
			tx.ExpireLeases()
			tx.Claim(turn.Conversation)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			turn := f.begin("a")
			f.do(func(tx *Tx) { tx.ShowDraft(turn, Part{Text: "half"}) })
			equal(t, "what is sent first", f.drain(), "draft half")
			f.do(func(tx *Tx) {
				tx.ShowDraft(turn, Part{Text: "an edit that has not left"})
				end(tx, turn)
				tx.ShowDraft(turn, Part{Text: "one that comes too late"})
			})
			equal(t, "what is sent then", f.drain(), "draft removal <half>")
		})
	}
}

func TestDraftThatHasNotLeftIsSimplyDropped(t *testing.T) {
	f := newFixture(t)
	turn := f.begin("a")
	f.do(func(tx *Tx) {
		tx.ShowDraft(turn, Part{Text: "half"})
		equal(t, "the draft that the reply would edit", tx.KeepDraft(turn), "")
	})
	equal(t, "what is sent", f.drain(), "")
}

func TestLateVerdictOnAnEditThatWasGivenUpLosesNoAnswer(t *testing.T) {
	f := newFixture(t)
	var draft string
	var frozen *Send
	f.do(func(tx *Tx) { draft = tx.Queue(f.conversation, Part{Text: "so far", Role: Draft}) })
	f.drain()
	f.do(func(tx *Tx) {
		tx.Queue(f.conversation, Part{Text: "answer", Target: draft})
		frozen = tx.ClaimSend(f.conversation)
	})
	f.pass(2 * leaseTTL)
	f.do(func(tx *Tx) {
		tx.SendInstead(tx.ClaimSend(f.conversation))
		tx.Sent(frozen, "<so far>")
	})
	equal(t, "what is sent", f.drain(), "draft removal <so far>, answer")
}
