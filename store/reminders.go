package store

import (
	"time"
)

// Reminder is a text to be sent to a conversation at a time.
type Reminder struct {
	ID           int64
	Conversation int64
	Person       string
	Text         string
	Foreign      bool   // the model wrote its text while foreign text was in the prompt
	ReplyTo      string // the message that it is attached to, if any
	Due          time.Time

	Wall, Zone, Repeat string // its first time by the clocks of its zone, and how it goes on from there
}

// Role is that of the part in which the reminder comes.
func (r Reminder) Role() Role {
	if r.Foreign {
		return Relaying
	}
	return Reminding
}

func (tx Reminders) list(where string, args ...any) (all []Reminder) {
	var r Reminder
	var due int64
	for range tx.query(`SELECT id, conversation, person, text, is_foreign, reply_to, due, wall, zone, repeat FROM reminders WHERE `+where, args...).
		each(&r.ID, &r.Conversation, &r.Person, &r.Text, &r.Foreign, &r.ReplyTo, &due, &r.Wall, &r.Zone, &r.Repeat) {
		r.Due = time.UnixMilli(due)
		all = append(all, r)
	}
	return all
}

// Of lists a person's reminders in all of an account's conversations, the next first.
func (tx Reminders) Of(account int64, person string) []Reminder {
	return tx.list(`account = ? AND person = ? ORDER BY due, id`, account, person)
}

// Due returns up to limit reminders whose time has come. The caller
// queues each and moves it on, in one transaction.
func (tx Reminders) Due(account int64, limit int) []Reminder {
	return tx.list(`account = ? AND due <= ? ORDER BY due, id LIMIT ?`, account, tx.now, limit)
}

// Add returns the new reminder's ID.
func (tx Reminders) Add(r Reminder) int64 {
	return tx.insert(`INSERT INTO reminders (conversation, account, person, text, is_foreign, reply_to, due, wall, zone, repeat)
		SELECT id, account, ?, ?, ?, ?, ?, ?, ?, ? FROM conversations WHERE id = ?`,
		r.Person, r.Text, r.Foreign, r.ReplyTo, r.Due.UnixMilli(), r.Wall, r.Zone, r.Repeat, r.Conversation)
}

// Move sets a reminder's next time. The zero time deletes it.
func (tx Reminders) Move(id int64, next time.Time) {
	if next.IsZero() {
		tx.exec(`DELETE FROM reminders WHERE id = ?`, id)
		return
	}
	tx.exec(`UPDATE reminders SET due = ? WHERE id = ?`, next.UnixMilli(), id)
}

// DropAll deletes the reminders of a person or a group that has lost access.
func (tx Reminders) DropAll(account int64, id string) {
	tx.exec(`DELETE FROM reminders WHERE account = ?1
		AND (person = ?2 OR conversation IN (SELECT id FROM conversations WHERE account = ?1 AND ?2 IN (chat, parent)))`, account, id)
}
