package bot

import (
	"context"
	"errors"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/bot/stats"
	"lull/internal/answer"
	"lull/internal/retry"
	"lull/internal/tell"
	"lull/store"
)

// quickTakeovers is how many crashes of a turn are followed by no wait.
const quickTakeovers = 2

// fail ends a turn that could not get its answer, with a retry or a dead letter.
func (t *turn) fail(cause *failure.Error, unfinished answer.Reply) {
	b, l := t.bot, t.lease
	step := stepAfter(cause, unfinished.Paused, l.Lease, t.setup.RetrySchedule)
	if step.Action == retry.Stop {
		b.halt(t.account, cause)
	}
	// After a head start more messages may follow, and a dead letter must not hold half a burst.
	if step.Action == retry.Stop || step.Action == retry.DeadLetter && l.awaitWindow() != nil {
		t.giveUp()
		return
	}
	try := store.FailedTry{Wait: step.Wait, Floor: step.Floor}
	if step.Action != retry.Postpone {
		try.Error, try.Counts = cause.Error(), !l.BroughtForward
	}
	said := t.replier.render(unfinished)
	b.persist(b.working, func(tx *store.Tx) {
		if standing, _ := tx.Leases.Check(l.Lease); standing == store.Current && step.Action == retry.DeadLetter {
			t.replier.queueAhead(tx, said)
		}
		t.recordFailure(tx, step.Action, try)
		t.meter.ChargeRest(tx.Spending, 0)
	})
	b.ticker.Wake()
	if step.Action == retry.DeadLetter {
		b.warn("a turn failed for good and is now a dead letter", "conversation", l.Conversation, "error", cause)
		return
	}
	b.stats.Retried(cause.Class)
	b.warn("a turn failed and will be retried", "conversation", l.Conversation, "error", cause, "wait", step.Wait.Round(time.Millisecond))
}

// stepAfter decides what follows a turn's failure. Paused, unless nil, is the failure of a model that was not asked because it wants a pause.
func stepAfter(cause, paused *failure.Error, lease *store.Lease, schedule []time.Duration) retry.Step {
	attempt := retry.Attempt{Failures: lease.Failures, Adjustments: retry.MaxAdjustments, Repeatable: true}
	if lease.BroughtForward {
		attempt.Failures = max(lease.Failures-1, 0)
	}
	step := retry.Next(cause, attempt, schedule)
	if step.Action == retry.DeadLetter && paused != nil { // the other models have used the attempts up, but this one may still answer
		return retry.Next(paused, attempt, schedule)
	}
	return step
}

func (t *turn) recordFailure(tx *store.Tx, action retry.Action, try store.FailedTry) {
	if action != retry.DeadLetter {
		t.presence.Retry(tx, try)
		return
	}
	if letter := tx.Leases.MakeDeadLetter(t.lease.Lease, try.Error); letter != 0 {
		t.replier.Tell(tx, t.apology(try.Error), tell.Retry(letter))
		t.settleRun(tx, contract.RunFailed)
	}
}

// takeOver reports whether to go on with a burst whose last turn may have crashed. After repeated crashes it waits
// by the schedule. That has jitter, so the burst that causes them is soon tried apart from those that ran beside it.
func (t *turn) takeOver(tx *store.Tx) (goOn bool) {
	if t.lease.Crashes == 0 {
		return true
	}
	step := retry.Next(&failure.Error{Class: failure.Retryable}, retry.Attempt{Failures: t.lease.Failures - 1}, t.setup.RetrySchedule)
	if step.Action == retry.Retry && t.lease.Crashes <= quickTakeovers {
		return true
	}
	t.recordFailure(tx, step.Action, store.FailedTry{Wait: step.Wait})
	return false
}

// giveUp ends a turn that is outdated, or that shutdown cut off. Neither counts as an attempt.
func (t *turn) giveUp() {
	b, l := t.bot, t.lease
	l.slot.Free()
	outdated := errors.Is(context.Cause(l.wanted), errOutdated)
	if discarder, ok := t.account.Platform.(Discarder); ok && outdated {
		discarder.Discarded(b.working, l.Chat)
	}
	b.persist(b.working, func(tx *store.Tx) {
		if outdated {
			tx.Leases.Discard(l.Lease)
		} else {
			tx.Leases.HandBack(l.Lease)
		}
		t.meter.ChargeRest(tx.Spending, 0)
	})
	if outdated {
		b.stats.Add(func(s *stats.Snapshot) { s.Discarded++ })
		b.log.Debug("discarded an outdated reply", "conversation", l.Conversation)
	}
}
