package store

import (
	"slices"
	"time"

	"lull/bot/contract"
)

const (
	// gathering is how long a confirmation waits for further ones. Any other part, such as the answer, ends the wait.
	gathering = 5 * time.Second

	betweenConfirmations = "\n\n"
	maxButtons           = 5 // in one row on Discord

	isGathering = unsent + ` AND role = 'confirmation' AND state = 'waiting' AND fence = 0`
)

// Confirm queues a Confirmation, or adds it to the person's that has not left yet, so that several in one turn are one message.
// Two whose buttons could not be told apart stay two.
func (tx Outbox) Confirm(conversation int64, p Part) {
	var key, stored string
	found := tx.query(`SELECT key, buttons FROM outbox WHERE conversation = ? AND `+isGathering+` AND person = ? AND due > ?`, conversation, p.Person, tx.now).one(&key, &stored)
	buttons := decodeList[contract.Button](tx.transaction, stored)
	looksAlike := func(b contract.Button) bool { return len(p.Buttons) > 0 && b.Label == p.Buttons[0].Label }
	if !found || slices.ContainsFunc(buttons, looksAlike) {
		tx.exec(`UPDATE outbox SET due = ? WHERE key = ?`, tx.after(gathering), tx.Queue(conversation, p))
		return
	}
	buttons = append(buttons, p.Buttons...)
	tx.exec(`UPDATE outbox SET text = text || ?, buttons = ?, due = ?, due_set = ? WHERE key = ?`,
		betweenConfirmations+p.Text, encodeList(buttons[:min(len(buttons), maxButtons)]), tx.after(gathering), tx.now, key)
}
