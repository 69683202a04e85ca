package store

import (
	"testing"
	"time"
)

func TestAPartsBackoffCanBeEndedButNotItsRetryAfter(t *testing.T) {
	f := newFixture(t)
	setBack := func(s FailedTry) {
		f.pass(time.Millisecond)
		f.do(func(tx *Tx) {
			send := tx.Sends.Claim(f.conversation)
			equal(t, "the failures that count", send.Failures, 0)
			tx.Sends.Retry(send, s)
		})
	}
	f.do(func(tx *Tx) { tx.Outbox.Queue(f.conversation, Part{Text: "answer"}) })
	for range 3 {
		setBack(FailedTry{Error: "HTTP 502", Counts: true, Wait: time.Hour})
		f.do(func(tx *Tx) { equal(t, "the backoffs ended", tx.Outbox.EndBackoffs(), 1) })
	}
	setBack(FailedTry{Error: "HTTP 502", Counts: true, Wait: time.Second})
	f.pass(time.Second)
	f.do(func(tx *Tx) {
		tx.Sends.Retry(tx.Sends.Claim(f.conversation), FailedTry{Wait: time.Hour})
		equal(t, "the pauses ended", tx.Outbox.EndBackoffs(), 0)
	})
}
