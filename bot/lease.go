package bot

import (
	"context"
	"errors"
	"time"

	"lull/debounce"
	"lull/internal/answer"
	"lull/internal/pause"
	"lull/internal/share"
	"lull/store"
)

var errOutdated = errors.New("the answer is no longer wanted")

// lease is a turn's hold on its conversation. Every step that cannot be taken back is conditional on it.
type lease struct {
	*store.Lease // nil until the claim; set under the database's lock, where the inbox reads it
	bot          *Bot
	slot         *slot

	// held ends when the lease is lost. wanted also ends when a newer message outdates the turn.
	held, wanted  context.Context
	lose, outdate context.CancelCauseFunc
}

func newLease(b *Bot, slot *slot) *lease {
	l := &lease{bot: b, slot: slot}
	l.held, l.lose = context.WithCancelCause(b.working)
	l.wanted, l.outdate = context.WithCancelCause(l.held)
	return l
}

// claim returns nil if no burst is due, or if the turns that began with this one have used the memory up.
// Claims run one at a time, so each knows what the earlier ones have read.
func (l *lease) claim(tx *store.Tx, conversation int64) *store.Lease {
	l.Lease = nil
	if l.slot.scheduler.hasRoomToClaim() {
		l.Lease = tx.Leases.Claim(conversation)
	}
	return l.Lease
}

// takeOn counts a claimed burst as its asker's, and likewise every share that the turn will wait for.
func (l *lease) takeOn(job answer.Job) {
	l.slot.assignTo(l.Asker(), l.IsRun())
	l.slot.carry(jobBytes(job))
	l.held, l.wanted = l.forAsker(l.held), l.forAsker(l.wanted)
}

func (l *lease) forAsker(ctx context.Context) context.Context { return share.For(ctx, l.slot.Who) }

// renew is also how a turn learns of messages that another process took in.
func (l *lease) renew(context.Context) (time.Duration, bool) {
	var standing store.Standing
	stored := l.bot.update(func(tx *store.Tx) {
		tx.Leases.Renew(l.Lease)
		standing, _ = tx.Leases.Check(l.Lease)
	})
	if stored {
		l.heed(standing)
	}
	return l.bot.renewalInterval(), true
}

// heed ends the work of a turn whose answer is no longer wanted.
func (l *lease) heed(standing store.Standing) {
	switch standing {
	case store.Outdated:
		l.outdate(errOutdated)
	case store.Lost:
		l.lose(errOutdated)
	}
}

// awaitWindow waits for the burst's window to end. That is still open after a head start, or while the asker types.
// It returns an error if the turn is no longer wanted.
func (l *lease) awaitWindow() error {
	l.slot.Free()
	for l.wanted.Err() == nil {
		standing, due := store.Early, time.Time{}
		read := l.bot.view(func(tx *store.Tx) { standing, due = tx.Leases.Check(l.Lease) })
		wait := debounce.Interval // at most, since the clock may jump
		if read {
			l.heed(standing)
			wait = min(wait, due.Sub(l.bot.db.Now()))
		}
		if read && standing != store.Early {
			break
		}
		pause.Sleep(l.wanted, max(wait, time.Millisecond))
	}
	return l.wanted.Err()
}

// whenCurrent runs a step that is conditional on the fencing number, the version and the
// window's end, waiting for that if need be. It returns an error if the step was not taken.
func (l *lease) whenCurrent(step func(*store.Tx) store.Standing) error {
	for {
		var standing store.Standing
		if !l.bot.persist(l.bot.working, func(tx *store.Tx) { standing = step(tx) }) {
			return l.bot.working.Err()
		}
		if standing == store.Current {
			return nil
		}
		l.heed(standing)
		if err := l.awaitWindow(); err != nil {
			return err
		}
	}
}
