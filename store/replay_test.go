package store

import "testing"

func (f *fixture) keptRecords() (n int) {
	f.do(func(tx *Tx) { tx.query(`SELECT count(*) FROM dead_letters`).one(&n) })
	return n
}

func TestAReplayedLettersRecordEndsWithItsWork(t *testing.T) {
	prune := func(tx *Tx) {
		for p, more := (Pruning{}), true; more; {
			p, more = tx.Prune(p)
		}
	}
	for name, end := range map[string]func(*fixture, *Tx){
		"forgotten": func(f *fixture, tx *Tx) { tx.Forget(f.conversation) },
		"answered": func(f *fixture, tx *Tx) {
			tx.Commit(tx.Claim(f.conversation), "answer")
			prune(tx)
		},
		"dropped after another failure": func(f *fixture, tx *Tx) {
			tx.Bury(tx.Claim(f.conversation), "HTTP 400")
			f.must(tx.Drop(2))
		},
	} {
		f := newFixture(t)
		turn := f.begin("question")
		f.do(func(tx *Tx) {
			tx.Bury(turn, "an error that quotes the question")
			f.must(tx.Replay(1))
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
	m.Files = `[{"ref":"voice"}]`
	f.do(func(tx *Tx) { tx.Arrive(f.conversation, m) })
	f.pass(quiet)
	f.do(func(tx *Tx) {
		turn := tx.Claim(f.conversation)
		tx.SaveReading(turn, Reading{Ref: "voice", Text: "paid for"})
		tx.Bury(turn, "HTTP 402")
	})
	f.arrive("newer")
	f.do(func(tx *Tx) {
		f.must(tx.Replay(1))
		turn := tx.Claim(f.conversation)
		tx.RestoreLetters(turn)
		tx.Abandon(turn)

		f.must(tx.Replay(1))
		turn = tx.Claim(f.conversation)
		equal(t, "the messages", len(turn.Messages), 1)
		equal(t, "the readings", len(tx.Readings(turn)), 1)
	})
}
