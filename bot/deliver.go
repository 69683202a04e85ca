package bot

import (
	"context"
	"errors"
	"slices"
	"time"

	"lull/debounce"
	"lull/internal/failure"
	"lull/store"
)

const (
	unsureNotice  = "My last answer may not have reached you in full; if so, send /resend."
	refusedNotice = "I couldn't deliver my last answer in full; send /resend to try again."
)

// noticeSchedule is patient, since a notice may be all that tells of a lost
// answer, but it ends, since later parts wait behind it.
var noticeSchedule = append([]time.Duration{time.Second, 2 * time.Second, 5 * time.Second, 15 * time.Second},
	slices.Repeat([]time.Duration{time.Minute}, 60)...)

func (a *account) pace(chat store.Chat) time.Duration {
	if pacer, ok := a.Platform.(Pacer); ok {
		return pacer.Pace(Chat(chat))
	}
	return 0
}

func (b *Bot) maySend(a *account) bool {
	return b.working.Err() == nil && a.fatal() == nil && a.offlineFor() == 0
}

// deliver sends a conversation's parts in order, for as long as they are due.
func (b *Bot) deliver(j job) {
	for send := j.send; ; send = nil {
		if send == nil {
			send = b.claimSend(j)
		}
		if send == nil || !(&delivery{Send: send, bot: b, account: j.account}).run() {
			return
		}
	}
}

// claimSend waits for the pacing first, so that a part is marked only while it is really on its way.
func (b *Bot) claimSend(j job) (send *store.Send) {
	for b.maySend(j.account) && !b.closing.Load() {
		if wait := j.account.pace(j.Chat); wait > 0 {
			sleep(b.working, min(wait, debounce.Interval))
			continue
		}
		if b.update(func(tx *store.Tx) { send = tx.ClaimSend(j.Conversation) }) {
			return send
		}
		sleep(b.working, debounce.Interval) // or the dispatcher would offer it again at once
		break
	}
	return nil
}

// delivery is one try at sending a part.
type delivery struct {
	*store.Send
	bot     *Bot
	account *account
	movedTo string
}

// run reports whether the conversation's next part can follow at once.
func (d *delivery) run() (more bool) {
	b := d.bot
	defer repeat(b.working, b.renewalInterval(), d.renew)()
	id, cause := d.try(b.working)
	if cause != nil {
		step := d.decide(cause)
		if step.Action != failure.DeadLetter || cause.Class != failure.Unsure {
			return d.fail(cause, step)
		}
		// One last look, so that what did arrive is not called dead.
		if id, _ = d.find(b.working); id == "" {
			return d.fail(cause, step)
		}
	}
	d.account.cameOnline()
	return b.persist(b.working, func(tx *store.Tx) {
		tx.Sent(d.Send, id)
		more = tx.HasParts(d.Conversation)
	}) && more
}

// renew does not end a send whose lease is lost: hanging up would not recall it, only lose its verdict.
func (d *delivery) renew(context.Context) (time.Duration, bool) {
	held := true
	d.bot.update(func(tx *store.Tx) { held = tx.RenewSend(d.Send) })
	return d.bot.renewalInterval(), held
}

func (d *delivery) outgoing() Outgoing {
	return Outgoing{Part: Part{Text: d.Text, Format: d.Format}, Chat: Chat(d.Chat), Key: d.Key, ReplyTo: d.ReplyTo}
}

func (d *delivery) try(ctx context.Context) (string, *failure.Error) {
	if d.Orphaned {
		return "", &failure.Error{Class: failure.Unsure, Summary: "the process that was sending it crashed or stalled"}
	}
	if d.Unsure {
		// Where looking is forbidden, the key is the only guard left.
		if id, cause := d.find(ctx); id != "" || cause != nil && cause.Class != failure.Permanent {
			return id, cause
		}
	}
	out := d.outgoing()
	for {
		if ctx.Err() != nil {
			return "", &failure.Error{Class: failure.NotYet, Summary: "shutdown came first"}
		}
		id, err := d.account.Platform.Send(ctx, out)
		if err == nil {
			return id, nil
		}
		if moved, ok := errors.AsType[*MovedError](err); ok {
			d.movedTo = moved.To
			return "", failure.From(err, failure.Retryable)
		}
		cause := failure.From(err, failure.Unsure)
		if cause.Class != failure.Adjust || out.Plain {
			return "", cause
		}
		out.Plain = true
		d.bot.stats.retried(cause.Class)
	}
}

// find returns the ID under which an earlier try arrived, if the platform can tell.
func (d *delivery) find(ctx context.Context) (string, *failure.Error) {
	finder, ok := d.account.Platform.(Finder)
	if !ok || d.Notice {
		return "", nil
	}
	var known []string
	err := d.bot.db.View(func(tx *store.Tx) { known = tx.SentIDs(d.Conversation) })
	var id string
	if err == nil {
		id, err = finder.Find(ctx, d.outgoing(), d.Follows, known)
	}
	if err != nil {
		return "", failure.From(err, failure.Retryable)
	}
	return id, nil
}

func (d *delivery) decide(cause *failure.Error) failure.Step {
	_, finds := d.account.Platform.(Finder)
	schedule := d.bot.options.RetrySchedule
	if d.Notice {
		schedule = noticeSchedule
	}
	step := failure.Next(cause, failure.Attempt{
		Failures: d.Failures, Adjustments: failure.MaxAdjustments, Repeatable: d.Notice || finds || d.account.ResendUnsure,
	}, schedule)
	if d.Orphaned || d.movedTo != "" { // the lease was the wait, or there is no need for one
		step.Wait = 0
	}
	return step
}

// fail records a failed try, and reports whether the way is clear for the next part.
func (d *delivery) fail(cause *failure.Error, step failure.Step) (more bool) {
	b, a := d.bot, d.account
	setback := store.Setback{Wait: step.Wait, Unsure: cause.Class == failure.Unsure}
	switch step.Action {
	case failure.DeadLetter:
		return d.bury(cause)
	case failure.Stop:
		b.halt(a, cause)
	case failure.Postpone:
		if cause.RetryAfter == 0 {
			a.wentOffline()
		}
	default:
		setback.Error, setback.Counts = cause.Error(), true
	}
	b.persist(b.working, func(tx *store.Tx) {
		tx.RetrySend(d.Send, setback)
		if d.movedTo != "" {
			tx.Move(a.id, d.Chat.ID, d.movedTo)
		}
	})
	if step.Action == failure.Stop {
		return false
	}
	b.stats.retried(cause.Class)
	b.warn("a send to "+a.identity.Platform+" failed and will be retried", "conversation", d.Conversation, "error", cause)
	return false
}

func (d *delivery) bury(cause *failure.Error) bool {
	b := d.bot
	if d.Notice {
		b.warn("a notice could not be delivered and is dropped", "conversation", d.Conversation, "error", cause)
		return b.persist(b.working, func(tx *store.Tx) { tx.DropSend(d.Send) })
	}
	notice := refusedNotice
	if cause.Class == failure.Unsure {
		notice = unsureNotice
	}
	b.warn("a part of an answer is now a dead letter", "conversation", d.Conversation, "error", cause)
	return b.persist(b.working, func(tx *store.Tx) {
		if tx.BurySend(d.Send, cause.Error(), cause.Class == failure.Unsure) {
			d.account.queueNotice(tx, d.Conversation, store.Part{Text: notice, Apology: true})
		}
	})
}
