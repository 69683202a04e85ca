package store

import (
	"testing"

	"lull/bot/contract"
)

func TestQueriesKnowEachRolesLane(t *testing.T) {
	f := newFixture(t)
	f.do(func(tx *Tx) {
		for role, policy := range policies {
			var inSQL int
			tx.query(`SELECT `+lane+` FROM (SELECT ? AS role)`, role).one(&inSQL)
			if Lane(inSQL) != policy.Lane {
				t.Errorf("%s is in lane %d, but queries take it for %d", role, policy.Lane, inSQL)
			}
		}
	})
}

func TestFilesWaitOnlyForEarlierTextAndTheirOwnLane(t *testing.T) {
	f := newFixture(t)
	f.do(func(tx *Tx) {
		tx.Outbox.Queue(f.conversation, Part{Text: "first"})
		tx.Outbox.Queue(f.conversation, Part{Role: Speech, Text: "first"})
		for _, name := range []string{"a", "b"} {
			tx.Uploads.Queue(f.conversation, Part{Role: File}, contract.Upload{Name: name, Data: []byte(name)})
		}
		tx.Outbox.Queue(f.conversation, Part{Text: "second"})
		if tx.Sends.ClaimFile(f.conversation, FileLane) != nil || tx.Sends.ClaimFile(f.conversation, SpeechLane) != nil {
			t.Error("a file has overtaken its text")
		}
		tx.Sends.Sent(tx.Sends.Claim(f.conversation), "1")
		speech, file := tx.Sends.ClaimFile(f.conversation, SpeechLane), tx.Sends.ClaimFile(f.conversation, FileLane)
		if speech == nil || file == nil || tx.Sends.Claim(f.conversation) == nil {
			t.Error("one lane has held up another")
		}
		if tx.Sends.ClaimFile(f.conversation, FileLane) != nil {
			t.Error("two files are on their way at once")
		}
	})
}

func TestALockIsToldFromAFullDisk(t *testing.T) {
	f := newFixture(t)
	queue := func(tx *Tx) {
		tx.Uploads.Queue(f.conversation, Part{Role: File}, contract.Upload{Data: make([]byte, 1<<20)})
	}
	f.must(f.pragma(busyTimeout(0)))
	f.must(f.connect().Update(func(*Tx) { equal(t, "a lock is one", IsLocked(f.Update(queue)), true) }))
	f.must(f.pragma("max_page_count(1)"))
	err := f.Update(queue)
	equal(t, "a full disk is another error", err != nil && !IsLocked(err), true)
}
