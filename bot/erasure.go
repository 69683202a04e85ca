package bot

import (
	"errors"
	"time"

	"lull/internal/notice"
	"lull/internal/pause"
	"lull/store"
)

// finishErasing does what the database says is left of erasures and moves. So it also resumes them after a crash.
func (a *account) finishErasing(left store.Unfinished) {
	b := a.bot
	if left.Steps && b.stepping.CompareAndSwap(false, true) {
		b.spawn(b.takeSteps)
	}
	if !left.Scrub && !left.Confirm {
		return
	}
	err := b.db.Scrub()
	isHeldUp := errors.Is(err, store.ErrLogInUse)
	if !isHeldUp && !b.checked(err, "cannot take erased words off the disk") {
		return
	}
	b.updateAndSend(func(tx *store.Tx) {
		a.tellEach(tx, tx.Upkeep.Confirm(a.id), notice.Forgotten.Text())
		if isHeldUp {
			a.tellEach(tx, tx.Upkeep.MarkLate(a.id), notice.TracesLinger.Text())
		}
	})
}

func (a *account) tellEach(tx *store.Tx, all []store.Forgetter, text notice.Text) {
	for _, f := range all {
		a.teller().Audience(tx, f.Conversation, f.Person).Tell(tx, text)
	}
}

// takeSteps pauses between them, so that other processes get the database's lock too.
func (b *Bot) takeSteps() {
	const between = 10 * time.Millisecond
	defer b.stepping.Store(false)
	for more := true; more && pause.Sleep(b.serving, between); {
		if !b.update(func(tx *store.Tx) { more = tx.Upkeep.Step() }) {
			return // the chores start it again
		}
	}
}
