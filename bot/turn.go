package bot

import (
	"context"
	"errors"
	"time"

	"lull/bot/failure"
	"lull/debounce"
	"lull/internal/answer"
	"lull/internal/budget"
	"lull/internal/notice"
	"lull/internal/pause"
	"lull/internal/tool"
	"lull/store"
)

var errOutdated = errors.New("the answer is no longer wanted")

// turn is one try at answering a burst. It holds the conversation's lease.
type turn struct {
	*store.Lease // set under the database's lock, where the inbox reads it
	bot          *Bot
	account      *account
	setup        *setup
	slot         *slot

	// lease ends when the lease is lost. The turn's own context also ends when a newer message outdates it.
	lease     context.Context
	loseLease context.CancelCauseFunc
	outdate   context.CancelCauseFunc

	job        answer.Job
	scope      tool.Scope
	audience   audience
	presence   presence
	timeline   timeline
	began      time.Time
	unfinished []store.Call  // effects that an earlier turn left without a result
	spentDay   *budget.Spent // unless nil, the daily limit allows only a replacement
	tokens     int64
}

func (b *Bot) runTurn(j job, held *slot) {
	if j.account.serving.Err() != nil {
		return
	}
	t := &turn{bot: b, account: j.account, setup: b.setup(), slot: held, began: time.Now()}
	t.lease, t.loseLease = context.WithCancelCause(b.working)
	defer t.loseLease(nil)
	var ctx context.Context
	ctx, t.outdate = context.WithCancelCause(t.lease)
	b.setRunning(j.Conversation, t)
	defer b.setRunning(j.Conversation, nil)

	var claimed bool
	if !b.update(func(tx *store.Tx) { claimed = t.claim(tx, j.Conversation) }) {
		pause.Sleep(b.serving, debounce.Interval) // or the dispatcher would offer it again at once
		return
	}
	for range t.unfinished {
		b.stats.called(store.CallUnknown)
	}
	if claimed {
		t.run(ctx)
	}
}

func (b *Bot) setRunning(conversation int64, t *turn) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if t == nil {
		delete(b.running, conversation)
	} else {
		b.running[conversation] = t
	}
}

func (b *Bot) runningTurn(conversation int64) *turn {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.running[conversation]
}

// claim takes the lease and reads all that the answer needs. It reports whether there is anything to do.
func (t *turn) claim(tx *store.Tx, conversation int64) bool {
	t.Lease = tx.Leases.Claim(conversation)
	if t.Lease == nil {
		return false
	}
	t.unfinished = tx.Journal.GiveUpEffects(t.Lease)
	t.readJob(tx)
	t.startTimeline(tx.Now())
	for _, call := range t.unfinished {
		t.audience.tell(tx, notice.OutcomeUnknown.With(call.Tool))
	}
	if t.Crashes > 0 {
		if goOn := t.takeOver(tx); !goOn {
			return false
		}
	}
	refused := t.refuseOverLimit(tx)
	return !refused
}

func (t *turn) run(ctx context.Context) {
	stopRenewing := pause.Repeat(t.lease, t.bot.renewalInterval(), t.renew)
	defer stopRenewing()
	stopShowing := t.show(ctx)
	defer stopShowing()

	reply, err := t.setup.answerer.Answer(ctx, t.job, t)
	// The slot is kept through a prompt commit, so that turns cannot pile up behind the disk.
	t.tokens = reply.Tokens
	t.bot.stats.add(func(s *Stats) { s.Tokens += reply.Tokens })
	took := time.Since(t.began)
	switch {
	case errors.Is(err, answer.ErrAsked):
		t.bot.persist(t.bot.working, func(tx *store.Tx) { t.charge(tx, 0) })
		t.bot.ticker.Wake()
	case err == nil && reply.Silent:
		t.endWithoutReply(ctx, func(tx *store.Tx) store.Standing { return tx.Leases.Dismiss(t.Lease, t.setup.GroupContext) })
	case err == nil && t.spentDay != nil && !reply.Replaces:
		t.refuseFurtherReply(ctx)
	case err == nil:
		t.commit(ctx, reply, took, stopShowing)
	case ctx.Err() == nil:
		t.fail(ctx, failure.From(err, failure.Retryable), reply)
	default:
		stopShowing()
		t.giveUp(ctx)
	}
}

// renew is also how a turn learns of messages that another process took in.
func (t *turn) renew(context.Context) (time.Duration, bool) {
	var standing store.Standing
	stored := t.bot.update(func(tx *store.Tx) {
		tx.Leases.Renew(t.Lease)
		standing, _ = tx.Leases.Check(t.Lease)
	})
	if stored {
		t.heed(standing)
	}
	return t.bot.renewalInterval(), true
}

func isWanted(standing store.Standing) bool {
	return standing == store.Current || standing == store.Early
}

// heed ends the work of a turn whose answer is no longer wanted.
func (t *turn) heed(standing store.Standing) {
	switch standing {
	case store.Outdated:
		t.outdate(errOutdated)
	case store.Lost:
		t.loseLease(errOutdated)
	}
}

// awaitWindow holds a turn back until its window has ended, which a head start or typing puts off.
// It returns an error if the turn is no longer wanted.
func (t *turn) awaitWindow(ctx context.Context) error {
	t.slot.free()
	for ctx.Err() == nil {
		standing, due := store.Early, time.Time{}
		read := t.bot.view(func(tx *store.Tx) { standing, due = tx.Leases.Check(t.Lease) })
		wait := debounce.Interval // at most, since the clock may jump
		if read {
			t.heed(standing)
			wait = min(wait, due.Sub(t.bot.db.Now()))
		}
		if read && standing != store.Early {
			break
		}
		pause.Sleep(ctx, max(wait, time.Millisecond))
	}
	return ctx.Err()
}

// whenCurrent runs a step that is conditional on the fencing number, the version and the
// window's end, waiting for that if need be. It returns an error if the step was not taken.
func (t *turn) whenCurrent(ctx context.Context, step func(*store.Tx) store.Standing) error {
	for {
		var standing store.Standing
		if !t.bot.persist(t.bot.working, func(tx *store.Tx) { standing = step(tx) }) {
			return t.bot.working.Err()
		}
		if standing == store.Current {
			return nil
		}
		t.heed(standing)
		if err := t.awaitWindow(ctx); err != nil {
			return err
		}
	}
}

// giveUp ends a turn that is outdated, or that shutdown cut off. Neither counts as an attempt.
func (t *turn) giveUp(ctx context.Context) {
	b := t.bot
	t.slot.free()
	outdated := errors.Is(context.Cause(ctx), errOutdated)
	if discarder, ok := t.account.Platform.(Discarder); ok && outdated {
		discarder.Discarded(b.working, Chat(t.Chat))
	}
	b.persist(b.working, func(tx *store.Tx) {
		if outdated {
			tx.Leases.Discard(t.Lease)
		} else {
			tx.Leases.HandBack(t.Lease)
		}
		t.charge(tx, 0)
	})
	if outdated {
		b.stats.add(func(s *Stats) { s.Discarded++ })
		b.log.Debug("discarded an outdated reply", "conversation", t.Conversation)
	}
}
