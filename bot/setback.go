package bot

import (
	"context"
	"time"

	"lull/internal/failure"
	"lull/store"
)

const (
	lateAfter = 30 * time.Second

	lateNotice = "The model isn't answering right now, so my reply will be late; I'll keep trying."
	deadNotice = "Sorry, I couldn't get an answer to that; send /retry to try again."

	// promptTakeovers is how many crashes of a turn are followed by no wait.
	promptTakeovers = 2
)

// fail ends a turn whose model call failed, with a retry or a dead letter.
func (t *turn) fail(ctx context.Context, cause *failure.Error) {
	b, schedule := t.bot, t.bot.options.RetrySchedule
	attempt := failure.Attempt{Failures: t.Failures, Adjustments: failure.MaxAdjustments, Repeatable: true}
	if t.Free {
		attempt.Failures = max(t.Failures-1, 0)
	}
	step := failure.Next(cause, attempt, schedule)
	if step.Action == failure.DeadLetter && t.paused != nil { // the other models have used up its attempts
		step = failure.Next(t.paused, attempt, schedule)
	}
	switch {
	case step.Action == failure.Stop:
		b.halt(t.account, cause)
		t.giveUp(false)
		return
	case step.Action == failure.DeadLetter && !t.awaitWindow(ctx): // a head start must not bury half a burst
		t.giveUp(b.working.Err() == nil)
		return
	}
	setback := store.Setback{Wait: step.Wait, Floor: step.Floor}
	if step.Action != failure.Postpone {
		setback.Error, setback.Counts = cause.Error(), !t.Free
	}
	b.persist(b.working, func(tx *store.Tx) {
		t.record(tx, step.Action, setback)
		t.charge(tx, 0)
	})
	b.ticker.Wake()
	if step.Action == failure.DeadLetter {
		b.warn("a turn failed for good and is now a dead letter", "conversation", t.Conversation, "error", cause)
		return
	}
	b.stats.retried(cause.Class)
	b.warn("a turn failed and will be retried", "conversation", t.Conversation, "error", cause, "wait", step.Wait.Round(time.Millisecond))
}

func (t *turn) record(tx *store.Tx, action failure.Action, setback store.Setback) {
	if action == failure.DeadLetter {
		if tx.Bury(t.Turn, setback.Error) {
			t.account.notify(tx, t.Conversation, deadNotice)
		}
	} else if tx.Retry(t.Turn, setback, lateAfter) {
		t.account.notify(tx, t.Conversation, lateNotice)
	}
}

// adopt decides whether to go on with a turn whose last holder vanished. After
// repeated crashes the schedule's jitter parts the message that causes them
// from the innocent turns that ran beside it.
func (t *turn) adopt(tx *store.Tx) bool {
	step := failure.Next(&failure.Error{Class: failure.Retryable}, failure.Attempt{Failures: t.Failures - 1}, t.bot.options.RetrySchedule)
	if step.Action == failure.Retry && t.Crashes <= promptTakeovers {
		return true
	}
	t.record(tx, step.Action, store.Setback{Wait: step.Wait})
	return false
}
