package store

// eraseWords keeps nothing of a message but its key.
const eraseWords = `UPDATE messages SET state = 'erased', letter = 0, burst = 0,
	author = '', author_name = '', text = '', quote = '', quote_id = '', edited_id = '', quote_author = '', files = '', file_texts = '', stamp = ''`

// eraseAll erases the messages whose IDs a query selects.
func (tx Messages) eraseAll(query string, args ...any) {
	for _, id := range column[int64](tx.query(query, args...)) {
		tx.erase(`id = ?`, id)
	}
}

// erase erases the words of a few messages, the readings of their files, and their bursts' calls.
// Effects stay, because their record keeps them from running again.
func (tx Messages) erase(where string, args ...any) {
	tx.eraseReadings(where, args...)
	tx.exec(`DELETE FROM readings WHERE ref = '' AND burst IN (SELECT burst FROM messages WHERE `+where+`)`, args...)
	tx.exec(`DELETE FROM calls WHERE burst IN (SELECT burst FROM messages WHERE `+where+`) AND NOT `+mayHaveActed, args...)
	tx.exec(eraseWords+` WHERE `+where, args...)
	tx.oweScrub()
}

func (tx Messages) eraseReadings(ofMessagesWhere string, args ...any) {
	tx.exec(`DELETE FROM readings WHERE (burst, ref) IN (
		SELECT burst, value ->> 'ref' FROM (SELECT burst, files FROM messages WHERE files != '' AND `+ofMessagesWhere+`), json_each(files))`, args...)
}

// Stop drops a person's unanswered messages, or with "" everyone's, and fences out the
// running turn, even a final one. It reports whether there was anything to drop.
func (tx Bursts) Stop(conversation int64, person string) (dropped bool) {
	return tx.stop(tx.in(conversation, person))
}

func (tx Bursts) stop(bursts []burst) (dropped bool) {
	for _, b := range bursts {
		if b.running {
			Leases(tx).fenceOut(b.conversation)
		}
		Spending(tx).chargeStopped(b)
		erased := tx.abandon(b)
		dropped = dropped || erased > 0
	}
	if dropped {
		tx.oweScrub()
	}
	return dropped
}

// abandon ends a burst without an answer, and returns how many messages that erased.
func (tx Bursts) abandon(b burst) (erased int64) {
	Drafts(tx).withdraw(&b)
	Questions(tx).drop(&b)
	Journal(tx).drop(b)
	tx.end(b)
	return tx.exec(eraseWords+` WHERE conversation = ? AND state = 'waiting' AND burst = ?`, b.conversation, b.id)
}

// DropUnsent drops the parts of answers to a person that have not arrived yet, or with
// "" everyone's, and the notices that follow those. It reports whether there were any. Removals stay.
func (tx Outbox) DropUnsent(conversation int64, person string) bool {
	answers := `conversation = ?1 AND ` + unsent + ` AND ` + isStoppable + ` AND ?2 IN ('', person)`
	Uploads(tx).noteDropped(answers, conversation, person)
	drafts := tx.exec(`UPDATE outbox SET role = 'draft removal', state = 'waiting', fence = fence + 1, text = '', format = '', due = ?3
		WHERE `+answers+` AND target != ''`, conversation, person, tx.now)
	return drafts+tx.exec(`DELETE FROM outbox WHERE `+answers, conversation, person) > 0
}
