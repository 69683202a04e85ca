package store

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestManyConnectionsContendForOneLease(t *testing.T) {
	f := newFixture(t)
	var stores []*Store
	for range 12 {
		stores = append(stores, f.connect())
	}
	f.arrive("a")
	for range 5 {
		f.pass(leaseTTL) // free at first, then expired
		var winners atomic.Int64
		var group sync.WaitGroup
		for _, s := range stores {
			group.Go(func() {
				var turn *Turn
				if err := s.Update(func(tx *Tx) { turn = tx.Claim(f.conversation) }); err != nil {
					t.Error(err)
				} else if turn != nil {
					winners.Add(1)
				}
			})
		}
		group.Wait()
		equal(t, "winners", winners.Load(), 1)
	}
}

func TestClaimNeedsTheTimerToBeStillDue(t *testing.T) {
	f := newFixture(t)
	f.arrive("a")
	f.pass(quiet)
	f.do(func(tx *Tx) {
		due, _ := tx.DueTurns(f.account, 9)
		equal(t, "due turns", len(due), 1)
	})
	f.arrive("b")
	equal(t, "the claim", f.claim(), nil)
	f.do(func(tx *Tx) {
		_, next := tx.DueTurns(f.account, 9)
		equal(t, "the next deadline", next, quiet)
	})
}

func TestRenewalKeepsTheLease(t *testing.T) {
	f := newFixture(t)
	turn := f.begin("a")
	for range 5 {
		f.pass(leaseTTL - time.Second)
		equal(t, "a rival's claim", f.claim(), nil)
		f.do(func(tx *Tx) { tx.Renew(turn) })
	}
	equal(t, "the commit", f.commit(turn), Current)
	equal(t, "a second commit", f.commit(turn), Lost)
}

func TestExpiredHolderCanChangeNothing(t *testing.T) {
	f := newFixture(t)
	stale := f.begin("a")
	f.pass(leaseTTL)
	fresh := f.claim()
	equal(t, "attempts counted", [2]int{fresh.Failures, fresh.Crashes}, [2]int{1, 1})
	equal(t, "the stale commit", f.commit(stale), Lost)
	f.pass(leaseTTL - time.Second)
	f.do(func(tx *Tx) {
		tx.Renew(stale)
		tx.HandBack(stale)
		tx.Retry(stale, Setback{Error: "late", Wait: time.Hour}, 0)
		equal(t, "buried", tx.Bury(stale, "late"), false)
	})
	equal(t, "untouched leases", f.count(`conversations WHERE lease_expires - lease_set = 10000 AND lease_set = (SELECT due_set FROM timers)`), 1)
	equal(t, "the fresh commit", f.commit(fresh), Current)
}

// However a turn ends, and whatever is saved of its conversation, the timer of a newer message survives.
func TestNothingWipesANewerMessagesTimer(t *testing.T) {
	for name, end := range map[string]func(*Tx, *Turn){
		"commit":    func(tx *Tx, turn *Turn) { tx.Commit(turn, "answer") },
		"discard":   (*Tx).Discard,
		"hand back": (*Tx).HandBack,
		"retry":     func(tx *Tx, turn *Turn) { tx.Retry(turn, Setback{Error: "down", Wait: time.Hour}, 0) },
		"bury":      func(tx *Tx, turn *Turn) { tx.Bury(turn, "refused") },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.options.MaxRestarts = 0
			turn := f.begin("a")
			f.arrive("newer")
			f.do(func(tx *Tx) {
				tx.SaveSettings(f.conversation, Settings{Model: "large"})
				tx.SaveSummary(f.conversation, 0, 0, "notes")
				end(tx, turn)
			})
			equal(t, "an early claim", f.claim(), nil)
			f.pass(quiet)
			next := f.claim()
			equal(t, "the next turn's last message", next.Messages[len(next.Messages)-1].Text, "newer")
		})
	}
}

func TestOutdatedCommitChangesNothing(t *testing.T) {
	f := newFixture(t)
	turn := f.begin("a")
	f.arrive("b")
	equal(t, "the commit", f.commit(turn), Outdated)
	equal(t, "waiting messages", f.count(`messages WHERE state = 'waiting'`), 2)
}

func TestPanicExpiresOnlyItsOwnLeasesAndCountsAnAttempt(t *testing.T) {
	f := newFixture(t)
	f.begin("a")
	f.do(func(tx *Tx) {
		tx.Queue(f.conversation, Part{Text: "part"})
		tx.ClaimSend(f.conversation)
	})
	f.must(f.connect().Update((*Tx).ExpireLeases))
	equal(t, "a claim after another's panic", f.claim(), nil)
	f.do((*Tx).ExpireLeases)
	equal(t, "failures", f.claim().Failures, 1)
	f.do(func(tx *Tx) { equal(t, "the part's being orphaned", tx.ClaimSend(f.conversation).Orphaned, true) })
}

func TestDeadlinesFromTheFutureAreReset(t *testing.T) {
	f := newFixture(t)
	f.begin("a")
	f.do(func(tx *Tx) {
		tx.Queue(f.conversation, Part{Text: "part"})
		equal(t, "a clock that went back", tx.ClockWentBack(), false)
	})
	f.pass(-5 * time.Hour)
	f.do(func(tx *Tx) {
		equal(t, "a clock that went back", tx.ClockWentBack(), true)
		tx.ResetDeadlines()
		equal(t, "anything left to reset", tx.ClockWentBack(), false)
		equal(t, "the part's being due", tx.ClaimSend(f.conversation) != nil, true)
	})
	equal(t, "a claim while the holder may live", f.claim(), nil)
	f.pass(leaseTTL)
	equal(t, "a claim after that", f.claim() != nil, true)
}

func TestMessageRightAfterAJumpBackDoesNotInheritTheOldDeadlines(t *testing.T) {
	f := newFixture(t)
	turn := f.begin("a")
	f.do(func(tx *Tx) { tx.Retry(turn, Setback{Error: "HTTP 429", Wait: time.Minute, Floor: time.Minute}, 0) })
	f.pass(-5 * time.Hour)
	equal(t, "a claim", f.begin("b") != nil, true)
}

func TestReplayIsIdempotentAndFollowsEdits(t *testing.T) {
	f := newFixture(t)
	edited, deleted := f.arrive("a"), f.arrive("secret")
	turn := f.begin("c")
	f.do(func(tx *Tx) { tx.Bury(turn, "refused") })
	f.arrive("later")
	f.do(func(tx *Tx) {
		edited.Text = "b"
		tx.Edit(f.conversation, edited)
		tx.Delete(f.conversation, deleted.PlatformID)
		letter := tx.DeadLetters(-1)[0]
		equal(t, "the payload", letter.Text(), "Ann: b\nAnn: c")
		equal(t, "the replay", tx.Replay(letter.ID), nil)
		equal(t, "a second replay", tx.Replay(letter.ID), ErrNoLetter)
		equal(t, "a drop", tx.Drop(letter.ID), ErrNoLetter)
	})
	var order []string
	for _, m := range f.claim().Messages {
		order = append(order, m.Text)
	}
	equal(t, "the order", strings.Join(order, " "), "later b c")
}

func TestLateVerdictWithdrawsTheDeadLetter(t *testing.T) {
	f := newFixture(t)
	var slow *Send
	f.do(func(tx *Tx) {
		tx.Queue(f.conversation, Part{Text: "one"})
		tx.Queue(f.conversation, Part{Text: "two"})
		slow = tx.ClaimSend(f.conversation)
		equal(t, "a claim behind a part that is being sent", tx.ClaimSend(f.conversation), nil)
		equal(t, "the key's fitting a nonce", len(slow.Key) <= 25, true)
	})
	f.pass(leaseTTL)
	f.do(func(tx *Tx) {
		rival := tx.ClaimSend(f.conversation)
		equal(t, "the slow holder's renewal", tx.RenewSend(slow), false)
		equal(t, "buried", tx.BurySend(rival, "unsure", true), true)
		equal(t, "the next part", tx.ClaimSend(f.conversation).Text, "two")
		tx.Queue(f.conversation, Part{Text: "sorry", Notice: true, Apology: true})
		tx.Sent(slow, "42")
		equal(t, "unsent parts", tx.Status().UnsentParts, 1)
		equal(t, "dead letters", len(tx.DeadLetters(-1)), 0)
	})
}

func TestMessagesThatACommitLeavesOutGoOnWaiting(t *testing.T) {
	f := newFixture(t)
	f.arrive("a")
	turn := f.begin("b")
	turn.Messages = turn.Messages[:1]
	equal(t, "the commit", f.commit(turn), Current)
	equal(t, "the next turn's message", f.claim().Messages[0].Text, "b")
}

func TestDeletionWithdrawsAQuestionThatHasNotLeft(t *testing.T) {
	f := newFixture(t)
	turn := f.begin("a")
	f.do(func(tx *Tx) {
		tx.Ask(turn, Call{Tool: "wipe"}, func(int64) Part { return Part{Text: "May I?", Notice: true} })
		equal(t, "unsent parts", tx.Status().UnsentParts, 1)
		tx.Delete(f.conversation, turn.Messages[0].PlatformID)
		equal(t, "unsent parts afterwards", tx.Status().UnsentParts, 0)
	})
}
