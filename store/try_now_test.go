package store

import (
	"testing"
	"time"
)

func TestAPartsBackoffCanBeEndedButNotItsRetryAfter(t *testing.T) {
	f := newFixture(t)
	setBack := func(s Setback) {
		f.pass(time.Millisecond)
		f.do(func(tx *Tx) {
			send := tx.ClaimSend(f.conversation)
			equal(t, "the failures that count", send.Failures, 0)
			tx.RetrySend(send, s)
		})
	}
	f.do(func(tx *Tx) { tx.Queue(f.conversation, Part{Text: "answer"}) })
	for range 3 {
		setBack(Setback{Error: "HTTP 502", Counts: true, Wait: time.Hour})
		f.do(func(tx *Tx) { equal(t, "the backoffs ended", tx.EndPartBackoffs(), 1) })
	}
	setBack(Setback{Error: "HTTP 502", Counts: true, Wait: time.Second})
	f.pass(time.Second)
	f.do(func(tx *Tx) {
		tx.RetrySend(tx.ClaimSend(f.conversation), Setback{Wait: time.Hour})
		equal(t, "the pauses ended", tx.EndPartBackoffs(), 0)
	})
}
