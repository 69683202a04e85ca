package bot

import (
	"slices"
	"time"

	"lull/bot/failure"
	"lull/internal/notice"
	"lull/internal/retry"
	"lull/store"
)

// removalPatience is how long the removal of a replaced reply may fail, while
// the new reply waits behind it. After that, both stay.
const removalPatience = 10 * time.Second

// noticeSchedule is patient, since a notice may be all that tells of a lost
// answer, but it ends, since later parts wait behind it.
var noticeSchedule = append([]time.Duration{time.Second, 2 * time.Second, 5 * time.Second, 15 * time.Second},
	slices.Repeat([]time.Duration{time.Minute}, 60)...)

func (d *delivery) decide(cause *failure.Error) retry.Step {
	_, finds := d.account.Platform.(Finder)
	attempt := retry.Attempt{
		Failures: d.Failures, Adjustments: retry.MaxAdjustments,
		Repeatable: d.Notice || !d.isNewMessage() || finds || d.account.rules(d.setup).ResendUnsure,
	}
	schedule := d.setup.RetrySchedule
	switch {
	case d.Role == store.Removal:
		return d.decideRemoval(cause)
	case d.Role == store.Refusal, d.Role == store.Progress:
		schedule = nil
	case d.Notice, d.Role == store.DraftRemoval:
		schedule = noticeSchedule
	}
	step := retry.Next(cause, attempt, schedule)
	if d.Role == store.DraftRemoval && step.Action == retry.Retry && d.failingFor() < removalPatience {
		step.Wait = max(cause.RetryAfter, time.Second) // the reply waits behind it
	}
	if d.Orphaned && d.isNewMessage() || d.movedTo != "" { // the lease was the wait, or there is no need for one
		step.Wait = 0
	}
	return step
}

func (d *delivery) failingFor() time.Duration { return d.FailingFor + time.Since(d.began) }

// decideRemoval goes by the time. Only time without a connection does not count, since the new reply could not leave then either.
func (d *delivery) decideRemoval(cause *failure.Error) retry.Step {
	offline := cause.Class == failure.NotYet && cause.RetryAfter == 0
	if offline || cause.Class == failure.Fatal {
		return retry.Next(cause, retry.Attempt{}, nil)
	}
	wait := max(cause.RetryAfter, time.Second)
	if cause.Class == failure.Permanent || d.failingFor()+wait > removalPatience {
		return retry.Step{Action: retry.DeadLetter}
	}
	return retry.Step{Action: retry.Retry, Wait: wait}
}

// fail records a failed try.
func (d *delivery) fail(cause *failure.Error, step retry.Step) sequel {
	b, a := d.bot, d.account
	try := store.FailedTry{Wait: step.Wait, Unsure: cause.Class == failure.Unsure}
	switch step.Action {
	case retry.DeadLetter:
		return d.giveUp(cause)
	case retry.Stop:
		b.halt(a, cause)
	case retry.Postpone:
		if cause.RetryAfter == 0 {
			a.wentOffline()
		}
	default:
		try.Error, try.Counts = cause.Error(), true
		if d.Role == store.Draft { // its row can outlast /forget, and the detail may quote it
			try.Error = cause.Summary
		}
	}
	b.persist(b.working, func(tx *store.Tx) {
		tx.Sends.Retry(d.Send, try)
		if d.Role == store.DraftRemoval && try.Counts && d.failingFor()+step.Wait >= removalPatience {
			tx.Sends.SendLast(d.Send)
		}
		if d.movedTo != "" {
			tx.Conversations.Move(a.id, d.Chat.ID, d.movedTo)
		}
	})
	if step.Action != retry.Stop {
		b.stats.retried(cause.Class)
		b.warn("a send to "+a.identity.Platform+" failed and will be retried", "conversation", d.Conversation, "error", cause)
	}
	return lookLater
}

// giveUp ends the tries at a part. Only an answer or a reminder is worth a dead letter.
func (d *delivery) giveUp(cause *failure.Error) sequel {
	b := d.bot
	isAnswer := !d.Notice && (d.Role == "" || d.Role == store.Reminding)
	switch {
	case isAnswer && !d.isNewMessage():
		return d.settle(func(tx *store.Tx) { tx.Sends.SendInstead(d.Send) })
	case isAnswer:
		b.warn("a part of an answer is now a dead letter", "conversation", d.Conversation, "error", cause)
		return d.settle(func(tx *store.Tx) { d.bury(tx, cause) })
	case d.isRemoval():
		b.warn("a message could not be taken back, so it stays", "conversation", d.Conversation, "error", cause)
	default:
		b.warn("a notice or a draft could not be delivered and is dropped", "conversation", d.Conversation, "error", cause)
	}
	return d.settle(func(tx *store.Tx) { tx.Sends.Drop(d.Send) })
}

func (d *delivery) bury(tx *store.Tx, cause *failure.Error) {
	unsure := cause.Class == failure.Unsure
	if owed := tx.Sends.MakeDeadLetter(d.Send, cause.Error(), unsure); !owed {
		return
	}
	apology := notice.FailedSend
	if unsure {
		apology = notice.UnsureSend
	}
	part := d.account.audience(tx, d.Conversation, d.Person).part(apology.Text(), resendButton(newestLetter(tx)))
	part.Apology = true
	tx.Outbox.Queue(d.Conversation, part)
}
