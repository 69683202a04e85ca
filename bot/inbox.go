package bot

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"lull/bot/stats"
	"lull/internal/command"
	"lull/internal/observer"
	"lull/internal/pause"
	"lull/store"
)

// inbox is the Inbox of one listener.
type inbox struct {
	bot          *Bot
	account      *account
	observer     *observer.Observer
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
	preludes := in.observe(events)
	var taken intake
	var left store.Unfinished
	err := b.db.Update(func(tx *store.Tx) {
		taken = intake{bot: b, account: in.account, setup: s, tx: tx}
		for i, event := range events {
			taken.take(event, preludes[i])
		}
		if taken.obeyed {
			left = tx.Upkeep.Unfinished(in.account.id)
		}
	})
	b.noteWrite(err)
	if err != nil {
		b.abortIfDamaged(err)
		return fmt.Errorf("cannot store what arrived, so it was not acknowledged: %w", err)
	}
	for _, change := range taken.changedTurns {
		change.lease.heed(change.standing)
	}
	if taken.obeyed {
		b.accessChanged.Store(true)
	}
	if taken.arrived > 0 {
		in.tookMessages.Store(true)
		b.stats.Add(func(s *stats.Snapshot) { s.Messages += taken.arrived })
	}
	if taken.undecodable > 0 {
		b.warn("an event could not be read and is now a dead letter", "platform", in.account.identity.Platform)
	}
	in.account.finishErasing(left) // at once, so that a /forget is confirmed before the next message is answered
	b.ticker.Wake()
	in.finishCommands(taken.unfinished)
	return nil
}

// observe returns what was seen before each message among the events.
func (in *inbox) observe(events []Event) []observer.Prelude {
	preludes := make([]observer.Prelude, len(events))
	for i, event := range events {
		switch e := event.(type) {
		case Typing:
			in.observer.Typing(e.Chat, e.Author, e.Lasts)
		case Message:
			preludes[i] = in.observer.Message(e.Chat, e.Author, e.Edited)
		}
	}
	return preludes
}

// awaitQuestions holds a yes back briefly while a question is being sent. Only a yes to a question
// that is recorded as delivered counts, and a quick person can answer before that record is made.
func (in *inbox) awaitQuestions(events []Event) {
	const step, steps = 10 * time.Millisecond, 25
	isYes := func(event Event) bool {
		m, _ := event.(Message)
		return command.MayBeYes(m.Text)
	}
	for range steps {
		if in.account.sends.questions.Load() == 0 || !slices.ContainsFunc(events, isYes) {
			return
		}
		pause.Sleep(in.bot.serving, step)
	}
}
