package store

// Replay puts a dead letter's work back, as the newest of its conversation,
// and ends the letter. It returns ErrNoLetter or ErrNotReplayable if it changed nothing.
func (tx Letters) Replay(id int64) error {
	switch letter, _ := tx.Get(id); letter.Kind {
	case KindTurn:
		Receipts(tx).add(id, false)
		tx.replayTurn(letter.Conversation, id)
	case KindSend:
		Receipts(tx).add(id, false)
		tx.replayPart(letter.Conversation, id)
	case KindEvent:
		return ErrNotReplayable
	default:
		return ErrNoLetter
	}
	return nil
}

// replayTurn keeps what Restore needs: the letter's record, and its ID on the messages.
func (tx Letters) replayTurn(conversation, letter int64) {
	var newest int64
	tx.query(`SELECT coalesce(max(id), 0) FROM messages`).one(&newest)
	// A group's askers are answered in the order of their due times. This keeps letters that are replayed together in their order.
	tx.exec(`UPDATE bursts SET due = due - 1 WHERE conversation = ? AND due <= ?`, conversation, tx.now)
	Messages(tx).requeue(conversation, tx.query(selectMessages+` WHERE state = 'dead' AND letter = ? ORDER BY id`, letter))
	tx.exec(`UPDATE messages SET letter = ? WHERE id > ?`, letter, newest)
	tx.exec(`UPDATE dead_letters SET is_replayed = 1, payload = '{}', burst = 0 WHERE id = ?`, letter)
	tx.withdrawAlerts(letter)
}

// replayPart puts a letter's part behind all that are unsent. It keeps its ID if that
// is late enough, so that it still has its place if it fails again.
func (tx Letters) replayPart(conversation, letter int64) {
	var last int64
	tx.query(`SELECT coalesce(max(id), 0) FROM outbox WHERE conversation = ? AND `+unsent, conversation).one(&last)
	tx.exec(`UPDATE outbox SET id = iif(id > ?3, id, (SELECT max(id) + 1 FROM outbox)), state = 'waiting', letter = 0, failures = 0, attempts = '[]',
		due = ?1, due_set = ?1, at = ?1 WHERE key = (SELECT payload ->> 'key' FROM dead_letters WHERE id = ?2)`, tx.now, letter, last)
	tx.delete(letter)
}

// Restore takes the messages that a replay brought back out of a turn's burst. Each letter is then as it was,
// with its ID, its error and its attempts. It is for a turn that holds its lease, which the caller then abandons.
// The first letter keeps the burst's calls. After an effect it takes all the messages, so that no replay runs that again.
func (tx Letters) Restore(lease *Lease) {
	const inBurst = `conversation = ?1 AND state = 'waiting' AND burst = ?2`
	const replayed = inBurst + ` AND letter IN (SELECT id FROM dead_letters)`
	letters := column[int64](tx.query(`SELECT DISTINCT letter FROM messages INDEXED BY messages_waiting WHERE `+replayed, lease.Conversation, lease.burst))
	if len(letters) > 0 && tx.query(`SELECT 1 FROM calls WHERE burst = ? AND `+mayHaveActed, lease.burst).exists() {
		letters = letters[:1]
		tx.exec(`UPDATE messages SET letter = ?3 WHERE `+replayed, lease.Conversation, lease.burst, letters[0])
		Journal(tx).keepEffects(burst{id: lease.burst, conversation: lease.Conversation})
	}
	for _, letter := range letters {
		own := newBurstID() // the turn's own journal is about to be erased
		tx.exec(`UPDATE readings SET burst = ?4 WHERE burst = ?2 AND ref IN (
			SELECT value ->> 'ref' FROM (SELECT files FROM messages WHERE `+inBurst+` AND letter = ?3 AND files != ''), json_each(files))`,
			lease.Conversation, lease.burst, letter, own)
		tx.exec(`UPDATE calls SET burst = ? WHERE burst = ? AND state NOT IN ('asked', 'approved')`, own, lease.burst)
		tx.exec(`UPDATE messages SET state = 'dead', burst = ?4 WHERE `+inBurst+` AND letter = ?3`, lease.Conversation, lease.burst, letter, own)
		tx.exec(`UPDATE dead_letters SET is_replayed = 0, burst = ? WHERE id = ?`, own, letter)
		tx.copyPayload(lease.Conversation, letter)
	}
}

// stillWaits holds for a replayed letter d while any of its messages is unanswered.
const stillWaits = `EXISTS (SELECT 1 FROM messages INDEXED BY messages_waiting WHERE conversation = d.conversation AND state = 'waiting' AND letter = d.id)`

// sweepReplayed deletes the records that can no longer be restored, since their errors may quote the messages.
func (tx Letters) sweepReplayed() (deleted int64) {
	return tx.exec(`DELETE FROM dead_letters AS d WHERE is_replayed AND NOT ` + stillWaits)
}
