package admin

import (
	"strings"
	"testing"

	"lull/internal/health"
	"lull/store"
)

func (s *site) refuseNext(chat string) {
	s.update(func(tx *store.Tx) {
		turn := s.ask(tx, chat)
		tx.Letters.Restore(turn)
		tx.Leases.Abandon(turn)
	})
}

func TestOutcomeOfReplayAllAccountsForEveryLetterAfterARestart(t *testing.T) {
	s := newSite(t, "")
	for _, chat := range []string{"answered", "waiting", "failing", "refused", "stopped", "unsent", "revoked"} {
		s.update(func(tx *store.Tx) {
			if chat != "revoked" {
				tx.Members.Admit(account(tx), chat, "")
			}
			tx.Leases.MakeDeadLetter(s.ask(tx, chat, "hello"), "HTTP 402")
		})
	}
	s.set(func(f *health.Facts) { f.Access = map[string]store.Access{"telegram": {}} })
	press := s.request("POST /dead-letters/replay?through=7")
	s.answerNext("answered")
	s.refuseNext("refused")
	s.update(func(tx *store.Tx) {
		tx.Leases.MakeDeadLetter(s.ask(tx, "failing"), "HTTP 400")
		tx.Bursts.Stop(conversation(tx, "stopped"), "")
		tx.Leases.Commit(s.ask(tx, "unsent"), "an answer that was stopped before it left")
	})
	s.restart("")
	wantText(t, s.request("GET "+press.path).body, "Replayed 6 dead letters. Delivered: 1. Still in the queue: 1. Failed again: 1. "+
		"Refused by a limit, and still dead letters: 1. Stopped or dropped: 2. Left, because their people no longer have access: 1.")
}

func TestOutcomeOfOneLetterOutlivesARestartAndFollowsOthers(t *testing.T) {
	s := newSite(t, "")
	s.bury("hello", "HTTP 402")
	s.bury("never mind", "HTTP 402")
	replayed, dropped := s.request("POST /dead-letters/1/replay"), s.request("POST /dead-letters/2/drop")
	s.refuseNext("100")
	s.restart("")
	wantText(t, s.request("GET "+dropped.path).body, "Dropped dead letter 2.")
	wantText(t, s.request("GET "+replayed.path).body, "Replayed dead letter 1. A limit refused it, so it is still a dead letter.")

	s.update(func(tx *store.Tx) { check(t, tx.Letters.Replay(1)) }) // as the command line or a chat does
	s.answerNext("100")
	wantText(t, s.request("GET "+replayed.path).body, "Replayed dead letter 1. The answer has been delivered.")
	wantText(t, s.request("POST /dead-letters/1/drop").body, "changed nothing. Dead letter 1 has already been replayed. The answer has been delivered.")
}

func TestReplayAllIsOfferedOnlyIfItWouldReplaySomething(t *testing.T) {
	s := newSite(t, "")
	offered := func(want bool) {
		t.Helper()
		if got := strings.Contains(s.request("GET /").body, `id="replay-all"`); got != want {
			t.Errorf("offered: %v", got)
		}
	}
	s.buryEvent("{", "unexpected end")
	s.buryEvent("]", "unexpected bracket")
	offered(false)
	s.bury("hello", "HTTP 402")
	offered(true)
	s.set(func(f *health.Facts) { f.Limits.TokensPerMonth = 1 })
	s.update(func(tx *store.Tx) { tx.Spending.Charge(account(tx), "100", store.Usage{Tokens: 1}) })
	offered(false)
}
