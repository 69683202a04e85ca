package store

import (
	"testing"

	"lull/bot/contract"
)

func (f *fixture) keptRecords() (n int) {
	f.do(func(tx *Tx) { tx.query(`SELECT count(*) FROM dead_letters`).one(&n) })
	return n
}

func TestAReplayedLettersRecordEndsWithItsWork(t *testing.T) {
	prune := func(tx *Tx) {
		for p, more := (Pruning{}), true; more; {
			p, more = tx.Upkeep.Prune(p)
		}
	}
	for name, end := range map[string]func(*fixture, *Tx){
		"forgotten": func(f *fixture, tx *Tx) { tx.Conversations.Forget(f.conversation, "ann") },
		"answered": func(f *fixture, tx *Tx) {
			tx.Leases.Commit(tx.Leases.Claim(f.conversation), "answer")
			prune(tx)
		},
		"dropped after another failure": func(f *fixture, tx *Tx) {
			tx.Leases.MakeDeadLetter(tx.Leases.Claim(f.conversation), "HTTP 400")
			f.must(tx.Letters.Drop(2))
		},
	} {
		f := newFixture(t)
		lease := f.begin("question")
		f.do(func(tx *Tx) {
			tx.Leases.MakeDeadLetter(lease, "an error that quotes the question")
			f.must(tx.Letters.Replay(1))
			prune(tx)
		})
		equal(t, "the records while it waits", f.keptRecords(), 1)
		f.do(func(tx *Tx) { end(f, tx) })
		equal(t, "the records once it is "+name, f.keptRecords(), 0)
	}
}

func TestARestoredLetterKeepsWhatWasReadInItsFiles(t *testing.T) {
	f := newFixture(t)
	m := f.message("listen")
	m.Files = []contract.File{{Ref: "voice"}}
	f.do(func(tx *Tx) { tx.Messages.Arrive(f.conversation, m) })
	f.pass(quiet)
	f.do(func(tx *Tx) {
		lease := tx.Leases.Claim(f.conversation)
		tx.Journal.SaveReading(lease, contract.Reading{Ref: "voice", Piece: contract.Piece{Text: "paid for"}})
		tx.Leases.MakeDeadLetter(lease, "HTTP 402")
	})
	f.arrive("newer")
	f.do(func(tx *Tx) {
		f.must(tx.Letters.Replay(1))
		lease := tx.Leases.Claim(f.conversation)
		tx.Letters.Restore(lease)
		tx.Leases.Abandon(lease)

		f.must(tx.Letters.Replay(1))
		lease = tx.Leases.Claim(f.conversation)
		equal(t, "the messages", len(lease.Messages), 1)
		equal(t, "the readings", len(tx.Journal.Readings(lease)), 1)
	})
}
