package bot

import (
	"cmp"
	"time"

	"lull/internal/tell"
	"lull/internal/tool/builtin"
	"lull/store"
)

// dueBatch bounds how many reminders and tasks one round of chores takes.
const dueBatch = 128

// takeDue queues each reminder, and opens each task's run, in the transaction that moves it on. So neither is lost or doubled.
func (a *account) takeDue(tx *store.Tx) {
	for _, r := range tx.Reminders.Due(a.id, dueBatch) {
		switch {
		case builtin.SkipRepeated(tx.Reminders, r):
		case r.IsTask:
			builtin.MoveOn(tx.Reminders, r)
			tx.Tasks.Open(r, r.Due)
		default:
			a.ring(tx, r)
		}
	}
}

func (a *account) ring(tx *store.Tx, r store.Reminder) {
	s, reader := a.bot.setup(), cmp.Or(r.For, r.Person)
	text := builtin.Ring(tx.Reminders, r, s.zoneOf(tx.People.Get(a.id, reader)))
	part := a.teller().Audience(tx, r.Conversation, reader).Part(r.Role(), text, tell.SnoozeOrDone(r.ID)...)
	part.Person, part.Ping, part.ReplyTo, part.Follows = r.Person, reader, r.ReplyTo, r.ReplyTo
	part.Task = r.ID
	if a.access(s).StillAllows(tx, r.Conversation, r.Person) {
		tx.Outbox.Queue(r.Conversation, part)
	}
}

// mendOvershot brings back what rang while the clock was wrong, and so was moved far
// ahead. It looks at the start, whenever the clock has gone back, and once an hour.
func (a *account) mendOvershot() {
	b, now := a.bot, a.bot.db.Now().Round(0) // without the steady clock's reading
	wentBack := now.Before(a.lastChores)
	a.lastChores = now
	if !wentBack && now.Sub(a.timesChecked) < time.Hour {
		return
	}
	var overshot bool
	if b.view(func(tx *store.Tx) { overshot = len(builtin.Overshot(tx.Reminders, a.id)) > 0 }) {
		a.timesChecked = now
	}
	if overshot {
		b.update(func(tx *store.Tx) {
			for id, right := range builtin.Overshot(tx.Reminders, a.id) {
				tx.Reminders.Move(id, right)
			}
		})
	}
}
