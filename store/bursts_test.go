package store

import (
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
)

// newGroupFixture has a group as its conversation.
func newGroupFixture(t *testing.T) *fixture {
	f := newFixture(t)
	f.do(func(tx *Tx) {
		f.conversation = tx.Conversations.Open(f.account, contract.Chat{ID: "group", Group: true})
	})
	return f
}

func (f *fixture) arriveFrom(person, text string) {
	m := f.message(text)
	m.Author = person
	f.do(func(tx *Tx) { tx.Messages.Arrive(f.conversation, m) })
	f.pass(10 * time.Millisecond)
}

func burstOf(lease *Lease) string {
	if lease == nil {
		return "none"
	}
	var texts []string
	for _, m := range lease.Messages {
		texts = append(texts, m.Text)
	}
	return strings.Join(texts, "+")
}

func TestGroupRunsOneTurnAtATimeTheLongestDueFirst(t *testing.T) {
	f := newGroupFixture(t)
	f.arriveFrom("ann", "a1")
	f.arriveFrom("bob", "b")
	f.arriveFrom("ann", "a2")
	f.pass(quiet)
	first := f.claim()
	equal(t, "the first burst", burstOf(first), "b")
	equal(t, "a second claim meanwhile", burstOf(f.claim()), "none")
	f.arriveFrom("cy", "c")
	equal(t, "its standing after a newcomer", f.commit(first), Current)
	equal(t, "the second burst", burstOf(f.claim()), "a1+a2")
}

func TestStoppingAWaitingAskerLeavesTheRunningTurnItsLease(t *testing.T) {
	f := newGroupFixture(t)
	running := f.begin("a")
	f.arriveFrom("bob", "b")
	f.do(func(tx *Tx) { equal(t, "stopping bob", tx.Bursts.Stop(f.conversation, "bob"), true) })
	equal(t, "ann's standing", f.commit(running), Current)
	equal(t, "bursts", f.count("bursts"), 0)
}

func TestCrashCountsOnlyAgainstTheBurstThatWasRunning(t *testing.T) {
	f := newGroupFixture(t)
	f.begin("a")
	f.arriveFrom("bob", "b")
	f.pass(leaseTTL)
	for _, want := range []int{1, 0} {
		lease := f.claim()
		equal(t, "the crashes of "+burstOf(lease), lease.Crashes, want)
		f.commit(lease)
	}
}

func TestQueuedListsOnlyBurstsThatAreDueAndNotRunning(t *testing.T) {
	f := newGroupFixture(t)
	f.begin("running")
	f.arriveFrom("bob", "overdue")
	f.pass(5 * time.Second)
	f.arriveFrom("cy", "due")
	f.pass(quiet)
	f.arriveFrom("dan", "in its window")
	f.do(func(tx *Tx) {
		people := func(overdue time.Duration) (all string) {
			for _, q := range tx.Bursts.Queued(f.account, overdue, 10) {
				all += q.Person + " "
			}
			return all
		}
		equal(t, "the queue", people(0), "bob cy ")
		equal(t, "the overdue", people(3*time.Second), "bob ")
		bob := tx.Bursts.Queued(f.account, 0, 1)[0]
		equal(t, "marking bob", tx.Bursts.MarkLate(bob.Work), true)
		equal(t, "marking him again", tx.Bursts.MarkLate(bob.Work), false)
		equal(t, "the overdue who are not told", people(3*time.Second), "")
	})
}
