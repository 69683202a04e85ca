package bot

import (
	"slices"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/retry"
	"lull/store"
)

// removalPatience is how long the removal of a replaced reply may fail, while
// the new reply waits behind it. After that, both stay.
const removalPatience = 10 * time.Second

// hourSchedule is long, because a notice may be all that tells of a lost answer.
// It does end, because later parts wait behind the one that fails.
var hourSchedule = append([]time.Duration{time.Second, 2 * time.Second, 5 * time.Second, 15 * time.Second},
	slices.Repeat([]time.Duration{time.Minute}, 60)...)

func (d *delivery) decide(cause *failure.Error) retry.Step {
	_, finds := d.account.Platform.(Finder)
	attempt := retry.Attempt{
		Failures: d.Failures, Adjustments: retry.MaxAdjustments,
		Repeatable: d.policy.IsNotice || !d.isNewMessage() || finds || d.account.attachment(d.setup).ResendUnsure,
	}
	schedule := d.setup.RetrySchedule
	switch d.policy.Patience {
	case store.Briefly:
		return d.decideRemoval(cause)
	case store.Once:
		schedule = nil
	case store.ForAnHour, store.BrieflyThenLast:
		schedule = hourSchedule
	}
	step := retry.Next(cause, attempt, schedule)
	if d.policy.Patience == store.BrieflyThenLast && step.Action == retry.Retry && d.failingFor() < removalPatience {
		step.Wait = max(cause.RetryAfter, time.Second) // the reply waits behind it
	}
	if d.Orphaned && d.isNewMessage() || d.movedTo != "" { // it has waited for the lease to expire, or only needs the new chat ID
		step.Wait = 0
	}
	return step
}

func (d *delivery) failingFor() time.Duration { return d.FailingFor + time.Since(d.began) }

// decideRemoval gives up after removalPatience. Time without a connection does not count, since the new reply could not leave then either.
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
func (d *delivery) fail(cause *failure.Error, step retry.Step) outboxState {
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
		if d.Role == store.Draft { // the detail may quote the draft, whose row can outlast /forget
			try.Error = cause.Summary
		}
	}
	b.persist(b.working, func(tx *store.Tx) {
		tx.Sends.Retry(d.Send, try)
		if d.policy.Patience == store.BrieflyThenLast && try.Counts && d.failingFor()+step.Wait >= removalPatience {
			tx.Sends.SendLast(d.Send)
		}
		if d.movedTo != "" {
			tx.Conversations.Move(a.id, d.Chat.ID, d.movedTo)
		}
	})
	if step.Action != retry.Stop {
		b.stats.Retried(cause.Class)
		b.warn("a send to "+a.identity.Platform+" failed and will be retried", "conversation", d.Conversation, "error", cause)
	}
	return lookLater
}

// giveUp ends the tries at a part.
func (d *delivery) giveUp(cause *failure.Error) outboxState {
	b := d.bot
	switch {
	case d.isFile():
		b.warn("a file or a voice note could not be sent", "conversation", d.Conversation, "error", cause)
		return d.giveUpFile(cause)
	case d.policy.IsOwed && !d.isNewMessage():
		return d.finish(func(tx *store.Tx) { tx.Sends.SendInstead(d.Send) })
	case d.policy.IsOwed:
		b.warn("a part of an answer is now a dead letter", "conversation", d.Conversation, "error", cause)
		return d.finish(func(tx *store.Tx) { d.makeDeadLetter(tx, cause) })
	case d.policy.Action == store.Remove:
		b.warn("a message could not be taken back, so it stays", "conversation", d.Conversation, "error", cause)
	default:
		b.warn("a notice or a draft could not be delivered and is dropped", "conversation", d.Conversation, "error", cause)
	}
	return d.finish(func(tx *store.Tx) { tx.Sends.Drop(d.Send) })
}

func (d *delivery) makeDeadLetter(tx *store.Tx, cause *failure.Error) {
	unsure := cause.Class == failure.Unsure
	to := d.account.teller().Audience(tx, d.Conversation, d.Person)
	letter, apologise := tx.Sends.MakeDeadLetter(d.Send, cause.Error(), unsure)
	if apologise {
		to.Apologise(tx, letter, unsure)
	}
	if letter != 0 && d.Task != 0 { // so a chat that has blocked the bot pauses its tasks
		settleTask(tx, to, d.Task, contract.RunFailed)
	}
}
