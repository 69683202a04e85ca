package bot

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"lull/debounce"
	"lull/internal/markup"
	"lull/internal/notice"
	"lull/internal/pause"
	"lull/store"
)

// persist updates the database, waiting out a full disk or a lock until ctx
// ends. It tries at least once, and reports whether it succeeded.
func (b *Bot) persist(ctx context.Context, apply func(*store.Tx)) bool {
	for !b.update(apply) {
		if !pause.Sleep(ctx, debounce.Interval) {
			return false
		}
	}
	return true
}

// persistIfRoom is persist for a change that brings a file. It waits for a lock, but not for room on the disk.
func (b *Bot) persistIfRoom(ctx context.Context, apply func(*store.Tx)) bool {
	for {
		err := b.write(apply)
		if !store.IsLocked(err) || !pause.Sleep(ctx, debounce.Interval) {
			return err == nil
		}
	}
}

func (b *Bot) update(apply func(*store.Tx)) bool { return b.write(apply) == nil }

func (b *Bot) write(apply func(*store.Tx)) error {
	err := b.db.Update(apply)
	b.noteWrite(err)
	b.checked(err, "cannot write to the database; work waits until that is possible again")
	return err
}

// updateAndSend is update for a change that may have queued a part.
func (b *Bot) updateAndSend(apply func(*store.Tx)) bool {
	defer b.ticker.Wake()
	return b.update(apply)
}

func (b *Bot) noteWrite(err error) {
	if err == nil {
		b.writeFault.Store(nil)
	} else {
		b.writeFault.Store(new(err.Error()))
	}
}

func (b *Bot) view(read func(*store.Tx)) bool {
	return b.checked(b.db.View(read), "cannot read the database")
}

func (b *Bot) checked(err error, warning string) (ok bool) {
	b.abortIfDamaged(err)
	if err != nil && b.damage.Load() == nil {
		b.warn(warning, "error", err)
	}
	return err == nil
}

// abortIfDamaged ends the run at once, since such a fault does not pass.
func (b *Bot) abortIfDamaged(err error) {
	if errors.Is(err, store.ErrDamaged) {
		b.damage.CompareAndSwap(nil, &err)
		b.abort()
	}
}

// tellOwnersOfDamage sends past the outbox, which is gone with the database.
func (b *Bot) tellOwnersOfDamage() {
	const patience = 3 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for _, a := range b.accounts {
		for _, owner := range a.owners {
			for _, part := range a.Platform.Render(markup.Escape(notice.Damaged.Text().In(a.teller().LanguageOf(owner)))) {
				out := Outgoing{Part: part, Chat: Chat{ID: a.Platform.PrivateChat(owner.ID)}, Key: rand.Text()[:20]}
				_, _ = a.Platform.Send(ctx, out) // the log and the exit status say it too
			}
		}
	}
}

// renewalInterval lets two renewals in a row fail before a lease expires.
func (b *Bot) renewalInterval() time.Duration {
	const renewalsPerLease = 3
	return b.db.LeaseTTL() / renewalsPerLease
}
