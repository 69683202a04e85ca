package store

import (
	"math"
	"time"
)

// Reminder is a text to be sent to a conversation at a time, or a task, whose text goes to the model.
type Reminder struct {
	ID           int64
	Conversation int64
	Person       string // who set it
	For          string // whom it notifies, if that is someone else
	Text         string
	Foreign      bool      // the model wrote its text, or what a task said last, while foreign text was in the prompt
	ReplyTo      string    // the message that it is attached to, if any
	Due          time.Time // zero for a hook, and once its last time is over
	Last         time.Time // when it last rang, or opened a run

	Wall, Zone, Repeat string // its first time by the clocks of its zone, and how it goes on from there
	Until              time.Time

	Task
}

// never is the stored time of a reminder that has no next one. Such a reminder stays for a while, so that it can be snoozed.
const never = math.MaxInt64

// endedLifetime is how long that is.
const endedLifetime = 2 * day

const hasEnded = `(due = 9223372036854775807 AND repeat != 'hook')`

// HasEnded reports whether its last time is over.
func (r Reminder) HasEnded() bool { return r.Due.IsZero() && r.Repeat != Hook }

// Role is that of the part in which the reminder comes.
func (r Reminder) Role() Role {
	if r.Foreign {
		return Relaying
	}
	return Reminding
}

func storedDue(due time.Time) int64 {
	if due.IsZero() {
		return never
	}
	return due.UnixMilli()
}

func (tx Reminders) list(where string, args ...any) (all []Reminder) {
	var r Reminder
	var due, last, until int64
	for range tx.query(`SELECT id, conversation, person, notifies, text, is_foreign, reply_to, iif(due = 9223372036854775807, 0, due), last_at, wall, zone, repeat, until,
			is_task, watch, is_paused, outcome, failures, tokens, said FROM reminders AS r WHERE `+where, args...).
		each(&r.ID, &r.Conversation, &r.Person, &r.For, &r.Text, &r.Foreign, &r.ReplyTo, &due, &last, &r.Wall, &r.Zone, &r.Repeat, &until,
			&r.IsTask, &r.Watch, &r.Paused, (*string)(&r.Outcome), &r.Failures, &r.Tokens, &r.Said) {
		r.Due, r.Last, r.Until = tx.moment(due), tx.moment(last), tx.moment(until)
		all = append(all, r)
	}
	return all
}

// Get also finds one that has lately ended.
func (tx Reminders) Get(id int64) (_ Reminder, found bool) {
	for _, r := range tx.list(`id = ?`, id) {
		return r, true
	}
	return Reminder{}, false
}

// Of lists a person's reminders and tasks in all of an account's conversations, the next first.
func (tx Reminders) Of(account int64, person string) []Reminder {
	return tx.list(`account = ? AND person = ? AND NOT `+hasEnded+` ORDER BY due, id`, account, person)
}

// In lists those in one conversation that a person has set or that are meant for them, the next first.
// A task counts until its last run has ended.
func (tx Reminders) In(account, conversation int64, person string) []Reminder {
	return tx.list(`account = ? AND conversation = ? AND ? IN (person, notifies) AND (NOT `+hasEnded+` OR `+hasOpenRun+`) ORDER BY due, id`, account, conversation, person)
}

// Due returns up to limit reminders and tasks whose time has come. The caller queues or opens each and
// moves it on, in one transaction. Each waits while its last run is open or its last words are unsent, so that none piles up.
// A reminder that its chat keeps refusing comes at most once an hour, since each time is a dead letter.
func (tx Reminders) Due(account int64, limit int) []Reminder {
	return tx.list(`account = ?1 AND due <= ?2 AND NOT is_paused AND NOT `+hasOpenRun+` AND NOT (failures >= ?3 AND last_at BETWEEN ?4 AND ?2)
		AND NOT EXISTS (SELECT 1 FROM outbox WHERE conversation = r.conversation AND `+unsent+` AND task = r.id) ORDER BY is_task, due, id LIMIT ?5`,
		account, tx.now, MaxFailedRuns, tx.after(-time.Hour), limit)
}

// Repeating lists an account's reminders and tasks that repeat, and whose next time, or last if they have ended, is still to come.
func (tx Reminders) Repeating(account int64) []Reminder {
	return tx.list(`account = ?1 AND due > ?2 AND repeat NOT IN ('', 'hook') AND (NOT `+hasEnded+` OR last_at > ?2)`, account, tx.now)
}

// Add returns the new reminder's ID.
func (tx Reminders) Add(r Reminder) int64 {
	var until int64
	if !r.Until.IsZero() {
		until = r.Until.UnixMilli()
	}
	return tx.insert(`INSERT INTO reminders (conversation, account, person, notifies, text, is_foreign, reply_to, due, wall, zone, repeat, until, is_task, watch)
		SELECT id, account, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM conversations WHERE id = ?`,
		r.Person, r.For, r.Text, r.Foreign, r.ReplyTo, storedDue(r.Due), r.Wall, r.Zone, r.Repeat, until, r.IsTask, r.Watch, r.Conversation)
}

// MoveOn records that a reminder has come, and sets its next time. The zero time ends it.
func (tx Reminders) MoveOn(id int64, next time.Time) {
	tx.exec(`UPDATE reminders SET due = ?, last_at = ? WHERE id = ?`, storedDue(next), tx.now, id)
}

// Move only sets the next time.
func (tx Reminders) Move(id int64, next time.Time) {
	tx.exec(`UPDATE reminders SET due = ? WHERE id = ?`, storedDue(next), id)
}

// DropAll deletes the reminders and tasks of a person or a group that has lost access.
func (tx Reminders) DropAll(account int64, id string) {
	tx.exec(`DELETE FROM reminders WHERE account = ?1
		AND (person = ?2 OR conversation IN (SELECT id FROM conversations WHERE account = ?1 AND ?2 IN (chat, parent)))`, account, id)
}
