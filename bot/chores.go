package bot

import (
	"time"

	"lull/debounce"
	"lull/internal/pause"
	"lull/internal/tool"
	"lull/store"
)

// choreBatch bounds how many reminders or late notices one round of chores takes.
const choreBatch = 64

// chores are what the ticker loop sees to once a second.
type chores struct {
	*Bot
	queue *queueWatch
	done  time.Time
}

func newChores(b *Bot) *chores { return &chores{Bot: b, queue: newQueueWatch(b)} }

// doIfDue looks before it writes, because an idle lull must not write.
func (c *chores) doIfDue() {
	if time.Since(c.done) < debounce.Interval {
		return
	}
	c.done = time.Now()
	if heartbeat := c.setup().Heartbeat; heartbeat != nil {
		heartbeat()
	}
	if c.unscrubbed.Load() {
		c.scrub()
	}
	c.followAccess()
	c.queue.readClock()
	var needed bool
	if c.view(func(tx *store.Tx) { needed = c.look(tx) }) && needed {
		c.update(c.write)
	}
	c.queue.showTyping()
}

// followAccess withdraws the questions of those who are no longer allowed.
func (c *chores) followAccess() {
	changed := c.accessChanged.Swap(false)
	if !changed {
		return
	}
	followed := c.update(func(tx *store.Tx) {
		for _, a := range c.accounts {
			a.noteOwners(tx, c.setup())
			for _, q := range a.forfeitedQuestions(tx) {
				tx.Bursts.Stop(q.Conversation, q.Last.Author)
			}
		}
	})
	if !followed {
		c.accessChanged.Store(true)
	}
}

func (c *chores) look(tx *store.Tx) (needed bool) {
	needed = tx.Upkeep.ClockWentBack()
	for _, a := range c.accounts {
		c.queue.look(tx, a)
		needed = needed || tx.Letters.AlertDue(a.id, alertPause) || len(c.queue.overdue(tx, a)) > 0 || len(c.dueReminders(tx, a)) > 0
	}
	return needed
}

func (c *chores) write(tx *store.Tx) {
	tx.Upkeep.ResetDeadlines()
	for _, a := range c.accounts {
		a.alertOfLetters(tx)
		c.queue.tellLate(tx, a)
		for _, reminder := range c.dueReminders(tx, a) {
			a.ring(tx, reminder)
		}
	}
}

// dueReminders leaves them for the next start once shutdown has begun.
func (c *chores) dueReminders(tx *store.Tx, a *account) []store.Reminder {
	if a.serving.Err() != nil {
		return nil
	}
	return tx.Reminders.Due(a.id, choreBatch)
}

// ring queues a reminder in the transaction that moves it on, so that it is neither lost nor doubled.
func (a *account) ring(tx *store.Tx, r store.Reminder) {
	to := a.audience(tx, r.Conversation, r.Person)
	to.replyTo = r.ReplyTo
	part := to.part(tool.Ring(tx, r, a.bot.setup().zoneOf(tx.People.Get(a.id, r.Person))))
	part.Notice, part.Role, part.Follows = false, store.Reminding, r.ReplyTo
	if a.stillAllows(tx, r.Conversation, store.Message{Author: r.Person, Scopes: r.Scopes}) {
		tx.Outbox.Queue(r.Conversation, part)
	}
}

// pruneRegularly keeps the file from growing, in steps too small to delay a reply.
func (b *Bot) pruneRegularly() {
	const first, between, step = 3 * time.Second, 6 * time.Hour, 20 * time.Millisecond
	for wait := first; pause.Sleep(b.serving, wait); wait = between {
		progress, more := store.Pruning{History: b.setup().Retention}, true
		for more && pause.Sleep(b.serving, step) {
			from := progress
			if !b.update(func(tx *store.Tx) { progress, more = tx.Upkeep.Prune(from) }) {
				break
			}
		}
		if progress.Erased {
			b.unscrubbed.Store(true)
		}
	}
}
