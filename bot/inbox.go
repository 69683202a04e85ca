package bot

import (
	"fmt"
	"sync"
	"sync/atomic"

	"lull/internal/notice"
	"lull/store"
)

// inbox is the Inbox of one listener.
type inbox struct {
	bot          *Bot
	account      *account
	observer     *observer
	pairingCode  string
	announce     sync.Once
	tookMessages atomic.Bool
}

func (in *inbox) Cursors() (cursors map[string]string, err error) {
	err = in.bot.db.View(func(tx *store.Tx) { cursors = tx.Accounts.Cursors(in.account.id) })
	in.bot.abortIfDamaged(err)
	return cursors, err
}

func (in *inbox) Receive(events ...Event) error {
	b, s := in.bot, in.bot.setup()
	in.awaitQuestions(events)
	preludes := in.observer.observe(events)
	var taken intake
	err := b.db.Update(func(tx *store.Tx) {
		taken = intake{bot: b, account: in.account, setup: s, tx: tx}
		for i, event := range events {
			taken.take(event, preludes[i])
		}
	})
	b.noteWrite(err)
	if err != nil {
		b.abortIfDamaged(err)
		return fmt.Errorf("cannot store what arrived, so it was not acknowledged: %w", err)
	}
	for _, change := range taken.changedTurns {
		change.turn.heed(change.standing)
	}
	if taken.obeyed {
		b.accessChanged.Store(true)
	}
	if taken.arrived > 0 {
		in.tookMessages.Store(true)
		b.stats.add(func(s *Stats) { s.Messages += taken.arrived })
	}
	if taken.undecodable > 0 {
		b.warn("an event could not be read and is now a dead letter", "platform", in.account.identity.Platform)
	}
	in.finishErasing(taken.erased)
	b.ticker.Wake()
	in.finishCommands(taken.unfinished)
	return nil
}

// finishErasing makes "I've erased everything" true of the disk, or says when it will be.
func (in *inbox) finishErasing(told []audience) {
	if len(told) == 0 || in.bot.scrub() {
		return
	}
	in.bot.update(func(tx *store.Tx) {
		for _, to := range told {
			to.tell(tx, notice.TracesLinger.Text())
		}
	})
}
