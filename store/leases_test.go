package store

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"lull/bot/contract"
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
				var lease *Lease
				if err := s.Update(func(tx *Tx) { lease = tx.Leases.Claim(f.conversation) }); err != nil {
					t.Error(err)
				} else if lease != nil {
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
		due, _ := dueTurns(tx, f.account, 9)
		equal(t, "due turns", len(due), 1)
	})
	f.arrive("b")
	equal(t, "the claim", f.claim(), nil)
	f.do(func(tx *Tx) {
		_, next := dueTurns(tx, f.account, 9)
		equal(t, "the next deadline", next, quiet)
	})
}

func TestRenewalKeepsTheLease(t *testing.T) {
	f := newFixture(t)
	lease := f.begin("a")
	for range 5 {
		f.pass(leaseTTL - time.Second)
		equal(t, "a rival's claim", f.claim(), nil)
		f.do(func(tx *Tx) { tx.Leases.Renew(lease) })
	}
	equal(t, "the commit", f.commit(lease), Current)
	equal(t, "a second commit", f.commit(lease), Lost)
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
		tx.Leases.Renew(stale)
		tx.Leases.HandBack(stale)
		tx.Leases.Retry(stale, FailedTry{Error: "late", Wait: time.Hour}, 0)
		equal(t, "the letter", tx.Leases.MakeDeadLetter(stale, "late"), 0)
	})
	equal(t, "untouched leases", f.count(`conversations WHERE lease_expires - lease_set = 10000 AND lease_set = (SELECT due_set FROM bursts)`), 1)
	equal(t, "the fresh commit", f.commit(fresh), Current)
}

// However a turn ends, and whatever is saved of its conversation, the burst of a newer message survives.
func TestNothingWipesANewerMessagesTimer(t *testing.T) {
	for name, end := range map[string]func(*Tx, *Lease){
		"commit":    func(tx *Tx, lease *Lease) { tx.Leases.Commit(lease, "answer") },
		"discard":   func(tx *Tx, lease *Lease) { tx.Leases.Discard(lease) },
		"hand back": func(tx *Tx, lease *Lease) { tx.Leases.HandBack(lease) },
		"retry":     func(tx *Tx, lease *Lease) { tx.Leases.Retry(lease, FailedTry{Error: "down", Wait: time.Hour}, 0) },
		"bury":      func(tx *Tx, lease *Lease) { tx.Leases.MakeDeadLetter(lease, "refused") },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.options.MaxRestarts = 0
			lease := f.begin("a")
			f.arrive("newer")
			f.do(func(tx *Tx) {
				tx.Conversations.SetModel(f.conversation, "large")
				tx.History.SaveSummary(f.conversation, 0, 0, "notes", nil)
				end(tx, lease)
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
	lease := f.begin("a")
	f.arrive("b")
	equal(t, "the commit", f.commit(lease), Outdated)
	equal(t, "waiting messages", f.count(`messages WHERE state = 'waiting'`), 2)
}

func TestPanicExpiresOnlyItsOwnLeasesAndCountsAnAttempt(t *testing.T) {
	f := newFixture(t)
	f.begin("a")
	f.do(func(tx *Tx) {
		tx.Outbox.Queue(f.conversation, Part{Text: "part"})
		tx.Sends.Claim(f.conversation)
	})
	f.must(f.connect().Update(func(tx *Tx) { tx.Leases.ExpireAll() }))
	equal(t, "a claim after another's panic", f.claim(), nil)
	f.do(func(tx *Tx) { tx.Leases.ExpireAll() })
	equal(t, "failures", f.claim().Failures, 1)
	f.do(func(tx *Tx) { equal(t, "the part's being orphaned", tx.Sends.Claim(f.conversation).Orphaned, true) })
}

func TestDeadlinesFromTheFutureAreReset(t *testing.T) {
	f := newFixture(t)
	f.begin("a")
	f.do(func(tx *Tx) {
		tx.Outbox.Queue(f.conversation, Part{Text: "part"})
		equal(t, "a clock that went back", tx.Upkeep.ClockWentBack(), false)
	})
	f.pass(-5 * time.Hour)
	f.do(func(tx *Tx) {
		equal(t, "a clock that went back", tx.Upkeep.ClockWentBack(), true)
		tx.Upkeep.ResetDeadlines()
		equal(t, "anything left to reset", tx.Upkeep.ClockWentBack(), false)
		equal(t, "the part's being due", tx.Sends.Claim(f.conversation) != nil, true)
	})
	equal(t, "a claim while the holder may live", f.claim(), nil)
	f.pass(leaseTTL)
	equal(t, "a claim after that", f.claim() != nil, true)
}

func TestAJumpBackDuringARetriedTurnDoesNotHoldItsAnswer(t *testing.T) {
	f := newFixture(t)
	failed := f.begin("a")
	f.do(func(tx *Tx) { tx.Leases.Retry(failed, FailedTry{Error: "HTTP 500", Wait: time.Hour}, 0) })
	f.pass(time.Hour)
	lease := f.claim()
	f.pass(-30 * time.Minute)
	f.do(func(tx *Tx) { equal(t, "the standing", tx.Leases.Commit(lease, "answer"), Current) })
}

func TestMessageRightAfterAJumpBackDoesNotInheritTheOldDeadlines(t *testing.T) {
	f := newFixture(t)
	lease := f.begin("a")
	f.do(func(tx *Tx) {
		tx.Leases.Retry(lease, FailedTry{Error: "HTTP 429", Wait: time.Minute, Floor: time.Minute}, 0)
	})
	f.pass(-5 * time.Hour)
	equal(t, "a claim", f.begin("b") != nil, true)
}

func TestReplayIsIdempotentAndFollowsEdits(t *testing.T) {
	f := newFixture(t)
	edited, deleted := f.arrive("a"), f.arrive("secret")
	lease := f.begin("c")
	f.do(func(tx *Tx) { tx.Leases.MakeDeadLetter(lease, "refused") })
	f.arrive("later")
	f.do(func(tx *Tx) {
		edited.Text = "b"
		tx.Messages.Edit(f.conversation, edited)
		tx.Messages.Delete(f.conversation, deleted.PlatformID)
		letter := tx.Letters.Newest(-1)[0]
		equal(t, "the payload", letter.Text(), "Ann: b\nAnn: c")
		equal(t, "the replay", tx.Letters.Replay(letter.ID), nil)
		equal(t, "a second replay", tx.Letters.Replay(letter.ID), ErrNoLetter)
		equal(t, "a drop", tx.Letters.Drop(letter.ID), ErrNoLetter)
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
		tx.Outbox.Queue(f.conversation, Part{Text: "one"})
		tx.Outbox.Queue(f.conversation, Part{Text: "two"})
		slow = tx.Sends.Claim(f.conversation)
		equal(t, "a claim behind a part that is being sent", tx.Sends.Claim(f.conversation), nil)
		equal(t, "the key's fitting a nonce", len(slow.Key) <= 25, true)
	})
	f.pass(leaseTTL)
	f.do(func(tx *Tx) {
		rival := tx.Sends.Claim(f.conversation)
		equal(t, "the slow holder's renewal", tx.Sends.Renew(slow), false)
		_, apologise := tx.Sends.MakeDeadLetter(rival, "unsure", true)
		equal(t, "an apology's being owed", apologise, true)
		equal(t, "the next part", tx.Sends.Claim(f.conversation).Text, "two")
		tx.Outbox.Queue(f.conversation, Part{Text: "sorry", Role: Apology})
		tx.Sends.Sent(slow, "42")
		equal(t, "unsent parts", tx.Reports.Status().UnsentParts, 1)
		equal(t, "dead letters", len(tx.Letters.Newest(-1)), 0)
	})
}

func TestDeletionWithdrawsAQuestionThatHasNotLeft(t *testing.T) {
	f := newFixture(t)
	lease := f.begin("a")
	f.do(func(tx *Tx) {
		tx.Questions.Ask(lease, contract.Call{Tool: "wipe"}, func(int64) Part { return Part{Text: "May I?", Role: Question} })
		equal(t, "unsent parts", tx.Reports.Status().UnsentParts, 1)
		tx.Messages.Delete(f.conversation, lease.Messages[0].PlatformID)
		equal(t, "unsent parts afterwards", tx.Reports.Status().UnsentParts, 0)
	})
}
