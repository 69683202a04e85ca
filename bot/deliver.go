package bot

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lull/bot/failure"
	"lull/internal/markup"
	"lull/internal/pause"
	"lull/internal/prompt"
	"lull/internal/retry"
	"lull/internal/share"
	"lull/store"
)

// delivery is one try at a part of the outbox.
type delivery struct {
	*store.Send
	policy    store.Policy
	bot       *Bot
	account   *account
	setup     *setup
	began     time.Time
	movedTo   string
	who       share.Who
	refusedAs error // it wraps ErrTooLarge or ErrForbiddenKind

	message    Outgoing
	morePieces bool // the part has further messages
}

func newDelivery(a *account, w store.Work, send *store.Send) *delivery {
	return &delivery{
		Send: send, policy: send.Role.Policy(), bot: a.bot, account: a, setup: a.bot.setup(), began: time.Now(),
		who: share.Who{Account: a.id, Chat: w.Whole(), Person: w.Person},
	}
}

// outboxState is how a delivery leaves its conversation's outbox.
type outboxState int

const (
	lookLater outboxState = iota // a part is left that cannot go yet
	sendNext
	allSent
)

func (d *delivery) run() outboxState {
	b := d.bot
	stopRenewing := pause.Repeat(b.working, b.renewalInterval(), d.renew)
	defer stopRenewing()
	if d.Role == store.Question {
		d.account.sends.questions.Add(1)
		defer d.account.sends.questions.Add(-1)
	}
	d.message, d.morePieces = d.render()
	if d.isFile() {
		release, cause := d.loadFile()
		if cause != nil {
			return d.fail(cause, retry.Next(cause, retry.Attempt{Failures: d.Failures}, speakingSchedule))
		}
		defer release()
	}
	id, cause := d.try(b.working)
	if cause != nil {
		step := d.decide(cause)
		if step.Action == retry.DeadLetter && cause.Class == failure.Unsure && d.isNewMessage() {
			id, _ = d.find(b.working) // it may have arrived after all, and then needs no dead letter
		}
		if id == "" {
			return d.fail(cause, step)
		}
	}
	d.account.cameOnline()
	return d.finish(func(tx *store.Tx) { d.recordArrival(tx, id) })
}

func (d *delivery) recordArrival(tx *store.Tx, id string) {
	if d.morePieces {
		tx.Sends.SentPiece(d.Send)
		return
	}
	if d.Role == store.Reminding || d.Role == store.Relaying { // so that the model knows what "snooze that" means
		person := tx.People.Get(d.account.id, d.Person)
		tx.History.RecordReminder(d.Send, person.Name, prompt.Stamp(tx.Now().In(d.setup.zoneOf(person))))
	}
	tx.Sends.Sent(d.Send, id)
}

// finish stores how the part has ended, which lets those behind it go.
func (d *delivery) finish(record func(*store.Tx)) outboxState {
	var more, moreText bool
	stored := d.bot.persist(d.bot.working, func(tx *store.Tx) {
		record(tx)
		more = tx.Outbox.HasParts(d.Conversation)
		moreText = more && tx.Outbox.HasText(d.Conversation)
	})
	switch {
	case !stored, more && !moreText: // files have senders of their own
		return lookLater
	case more:
		return sendNext
	}
	return allSent
}

// renew lets a send go on even if its lease is lost. Hanging up would not recall
// the message, and lull would not learn whether it arrived.
func (d *delivery) renew(context.Context) (_ time.Duration, goOn bool) {
	var held bool
	stored := d.bot.update(func(tx *store.Tx) { held = tx.Sends.Renew(d.Send) })
	return d.bot.renewalInterval(), held || !stored
}

// isNewMessage also holds for a reply whose draft never arrived.
func (d *delivery) isNewMessage() bool { return d.policy.Action == store.Post && d.TargetID == "" }

// try returns the ID of the message that it posted or edited.
func (d *delivery) try(ctx context.Context) (string, *failure.Error) {
	switch {
	case ctx.Err() != nil:
		return "", &failure.Error{Class: failure.NotYet, Summary: "shutdown came first"}
	case d.policy.Action == store.Remove:
		return "", d.remove(ctx)
	case !d.isNewMessage():
		return d.post(ctx)
	case d.message.Part == Part{} && d.message.File == nil: // it has been erased, or has nothing to show
		return "", nil
	case d.Orphaned:
		return "", &failure.Error{Class: failure.Unsure, Summary: "the process that was sending it crashed or stalled"}
	}
	if d.Unsure {
		id, cause := d.find(ctx)
		// If lull may not read the chat, it sends again, and relies on the platform to know the key.
		if id != "" || cause != nil && cause.Class != failure.Permanent {
			return id, cause
		}
	}
	return d.post(ctx)
}

// render returns the message that this try is for, and whether the part has more. Only a long notice has.
// Those go out one at a time, each recorded by itself, so that a failure repeats none.
func (d *delivery) render() (out Outgoing, more bool) {
	out = Outgoing{Part: Part{Text: d.Text, Format: d.Format}, Chat: d.Chat, Key: d.Key, ReplyTo: d.ReplyTo}
	if d.isFile() {
		out.Part = Part{}
	}
	if d.Unrendered {
		pieces := d.account.Platform.Render(markup.Escape(d.Text))
		if d.PiecesSent >= len(pieces) {
			return Outgoing{}, false
		}
		out.Part, more = pieces[d.PiecesSent], d.PiecesSent+1 < min(len(pieces), maxParts)
	}
	if d.PiecesSent > 0 {
		out.Key, out.ReplyTo = fmt.Sprint(d.Key, d.PiecesSent), ""
	}
	if !more {
		out.Buttons = d.Buttons
	}
	if d.Ping != "" && d.Chat.Group && d.PiecesSent == 0 {
		out.Ping = d.Ping
		d.bot.view(func(tx *store.Tx) { out.PingName = tx.People.Get(d.account.id, d.Ping).Name })
	}
	return out, more
}

// post tries once more without the formatting, if that was refused.
func (d *delivery) post(ctx context.Context) (string, *failure.Error) {
	out := d.message
	id, err := d.sendOrEdit(ctx, out)
	if err != nil && failure.From(err, failure.Unsure).Class == failure.Adjust {
		d.bot.stats.Retried(failure.Adjust)
		out.Plain = true
		id, err = d.sendOrEdit(ctx, out)
	}
	if err == nil {
		return id, nil
	}
	if moved, ok := errors.AsType[*MovedError](err); ok {
		d.movedTo = moved.To
		return "", failure.From(err, failure.Retryable)
	}
	if errors.Is(err, ErrTooLarge) || errors.Is(err, ErrForbiddenKind) {
		d.refusedAs = err
	}
	if errors.Is(err, ErrGone) {
		return "", failure.From(err, failure.Permanent)
	}
	return "", failure.From(err, failure.Unsure)
}

func (d *delivery) sendOrEdit(ctx context.Context, out Outgoing) (id string, _ error) {
	if out.File != nil {
		return d.upload(ctx, out)
	}
	if d.isNewMessage() {
		return d.account.Platform.Send(ctx, out)
	}
	editor, edits := d.account.Platform.(Editor)
	if !edits || d.TargetID == "" {
		return "", &failure.Error{Class: failure.Permanent, Summary: "there is no message to edit"}
	}
	return d.TargetID, editor.Edit(ctx, d.TargetID, out)
}

func (d *delivery) remove(ctx context.Context) *failure.Error {
	remover, removes := d.account.Platform.(Remover)
	if !removes || d.TargetID == "" {
		return nil
	}
	limit := removalPatience
	if d.policy.Patience == store.Briefly {
		limit = max(limit-d.FailingFor, time.Second)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err := remover.Remove(ctx, d.Chat, d.TargetID); err != nil {
		return failure.From(err, failure.Retryable)
	}
	return nil
}

// find returns the ID under which an earlier try arrived, if the platform can tell.
func (d *delivery) find(ctx context.Context) (string, *failure.Error) {
	finder, finds := d.account.Platform.(Finder)
	if !finds || d.policy.IsNotice {
		return "", nil
	}
	var known []string
	err := d.bot.db.View(func(tx *store.Tx) { known = tx.Outbox.SentIDs(d.Conversation) })
	if err != nil {
		return "", failure.From(err, failure.Retryable)
	}
	id, err := finder.Find(ctx, d.message, d.Follows, known)
	if err != nil {
		return "", failure.From(err, failure.Retryable)
	}
	return id, nil
}
