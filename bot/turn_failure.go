package bot

import (
	"context"
	"time"

	"lull/bot/failure"
	"lull/internal/answer"
	"lull/internal/notice"
	"lull/internal/retry"
	"lull/store"
)

// promptTakeovers is how many crashes of a turn are followed by no wait.
const promptTakeovers = 2

// fail ends a turn that could not get its answer, with a retry or a dead letter.
func (t *turn) fail(ctx context.Context, cause *failure.Error, unfinished answer.Reply) {
	b := t.bot
	step := t.decide(cause, unfinished.Paused)
	if step.Action == retry.Stop {
		b.halt(t.account, cause)
		t.giveUp(ctx)
		return
	}
	if step.Action == retry.DeadLetter {
		// A head start must not bury half a burst.
		if err := t.awaitWindow(ctx); err != nil {
			t.giveUp(ctx)
			return
		}
	}
	try := store.FailedTry{Wait: step.Wait, Floor: step.Floor}
	if step.Action != retry.Postpone {
		try.Error, try.Counts = cause.Error(), !t.BroughtForward
	}
	said := t.render(unfinished, 0)
	b.persist(b.working, func(tx *store.Tx) {
		if standing, _ := tx.Leases.Check(t.Lease); standing == store.Current && step.Action == retry.DeadLetter {
			t.queueAhead(tx, said)
		}
		t.record(tx, step.Action, try)
		t.charge(tx, 0)
	})
	b.ticker.Wake()
	if step.Action == retry.DeadLetter {
		b.warn("a turn failed for good and is now a dead letter", "conversation", t.Conversation, "error", cause)
		return
	}
	b.stats.retried(cause.Class)
	b.warn("a turn failed and will be retried", "conversation", t.Conversation, "error", cause, "wait", step.Wait.Round(time.Millisecond))
}

// decide is also given the failure of a model that was not asked because it wants a pause, if there is one.
func (t *turn) decide(cause, paused *failure.Error) retry.Step {
	attempt := retry.Attempt{Failures: t.Failures, Adjustments: retry.MaxAdjustments, Repeatable: true}
	if t.BroughtForward {
		attempt.Failures = max(t.Failures-1, 0)
	}
	step := retry.Next(cause, attempt, t.setup.RetrySchedule)
	if step.Action == retry.DeadLetter && paused != nil { // the other models have used up its attempts
		return retry.Next(paused, attempt, t.setup.RetrySchedule)
	}
	return step
}

func (t *turn) record(tx *store.Tx, action retry.Action, try store.FailedTry) {
	if action != retry.DeadLetter {
		patience := lateAfter
		if t.job.Aside { // nobody may be waiting for it
			patience = store.Never
		}
		if nowLate := tx.Leases.Retry(t.Lease, try, patience); nowLate {
			t.audience.tellLate(tx, t.causeOfFailure())
		}
		return
	}
	if buried := tx.Leases.MakeDeadLetter(t.Lease, try.Error); buried {
		t.audience.tell(tx, notice.Unanswered.Text(), retryButton(newestLetter(tx)))
	}
}

// takeOver decides whether to go on with a turn whose last holder vanished. After
// repeated crashes the schedule's jitter parts the message that causes them
// from the innocent turns that ran beside it.
func (t *turn) takeOver(tx *store.Tx) (goOn bool) {
	step := retry.Next(&failure.Error{Class: failure.Retryable}, retry.Attempt{Failures: t.Failures - 1}, t.setup.RetrySchedule)
	if step.Action == retry.Retry && t.Crashes <= promptTakeovers {
		return true
	}
	t.record(tx, step.Action, store.FailedTry{Wait: step.Wait})
	return false
}
