package store

// settle keeps nothing of a message but its key.
const settle = `UPDATE messages SET state = 'settled', letter = 0, burst = 0,
	author = '', author_name = '', scopes = '', text = '', quote = '', files = '', file_text = '', stamp = ''`

// erase is the one way in which messages lose their words. It takes the readings
// of their files with them, and their bursts' calls, all but the effects: those guard against a
// second run for as long as their burst lives, and then stay in the history.
func (tx *Tx) erase(where string, args ...any) (erased int64) {
	tx.eraseReadings(where, args...)
	tx.exec(`DELETE FROM calls WHERE burst IN (SELECT burst FROM messages WHERE `+where+`) AND NOT `+mayHaveActed, args...)
	return tx.exec(settle+` WHERE `+where, args...)
}

func (tx *Tx) eraseReadings(ofMessagesWhere string, args ...any) {
	tx.exec(`DELETE FROM readings WHERE (burst, ref) IN (
		SELECT burst, value ->> 'ref' FROM (SELECT burst, files FROM messages WHERE files != '' AND `+ofMessagesWhere+`), json_each(files))`, args...)
}

// Stop drops the unanswered messages and fences out the running turn, even a
// final one. It reports whether there was anything to drop.
func (tx *Tx) Stop(conversation int64) bool {
	return tx.stopBursts(tx.timers(selectTimers+` WHERE conversation = ?`, conversation))
}

// StopOwn is Stop for one person's bursts.
func (tx *Tx) StopOwn(conversation int64, person string) bool {
	return tx.stopBursts(tx.timersOf(conversation, person))
}

func (tx *Tx) stopBursts(timers []timer) (dropped bool) {
	for _, t := range timers {
		if t.running {
			tx.fenceOut(t.conversation)
		}
		erased := tx.abandonBurst(t)
		dropped = dropped || erased > 0
	}
	return dropped
}

// fenceOut leaves a conversation with no lease, so that its running turn can change nothing more.
func (tx *Tx) fenceOut(conversation int64) {
	tx.exec(`UPDATE conversations SET fence = fence + 1, holder = '', lease_expires = 0 WHERE id = ?`, conversation)
}

// abandonBurst ends a burst without an answer, and returns how many messages that erased.
func (tx *Tx) abandonBurst(t timer) (erased int64) {
	tx.withdrawDraft(&t)
	tx.dropQuestion(&t)
	tx.dropJournal(t)
	tx.endBurst(t)
	return tx.exec(settle+` WHERE conversation = ? AND state = 'waiting' AND burst = ?`, t.conversation, t.burst)
}

// DropUnsent drops the parts of answers to a person that have not arrived yet, or with
// "" everyone's, and the notices that follow those. It reports whether there were any. Removals stay.
func (tx *Tx) DropUnsent(conversation int64, person string) bool {
	const answers = `conversation = ?1 AND ` + unsent + ` AND role = '' AND (NOT is_notice OR follows != '') AND ?2 IN ('', person)`
	drafts := tx.exec(`UPDATE outbox SET role = 'draft removal', state = 'waiting', fence = fence + 1, text = '', format = '', due = ?3
		WHERE `+answers+` AND target != ''`, conversation, person, tx.now)
	return drafts+tx.exec(`DELETE FROM outbox WHERE `+answers, conversation, person) > 0
}

// StartAfresh is Stop, and also takes all that was said so far out of the prompt.
func (tx *Tx) StartAfresh(conversation int64) {
	tx.Stop(conversation)
	// The number is a new one, so that a summary in the making is not saved.
	tx.exec(`UPDATE conversations SET summary = '', summary_turn = ? WHERE id = ?`, tx.nextTurn(conversation), conversation)
	tx.exec(`DELETE FROM readings WHERE conversation = ? AND turn != 0`, conversation)
	tx.erase(`conversation = ? AND state = 'context'`, conversation)
}

// Forget is StartAfresh, and also erases all words that are stored of the
// conversation, in whatever state. They stay in the write-ahead log until Store.Scrub.
func (tx *Tx) Forget(conversation int64) {
	tx.StartAfresh(conversation)
	tx.erase(`conversation = ? AND state != 'settled'`, conversation)
	tx.exec(`UPDATE conversations SET prompt = '', opening = '', title = '' WHERE id = ?`, conversation)
	for _, letter := range column[int64](tx.query(`SELECT id FROM dead_letters WHERE conversation = ?`, conversation)) {
		tx.deleteLetter(letter)
	}
	for _, table := range []string{"readings", "calls", "facts", "reminders", "replies"} {
		tx.exec(`DELETE FROM `+table+` WHERE conversation = ?`, conversation)
	}
	tx.DropUnsent(conversation, "")
	// A draft on its way keeps its row, since its removal needs the ID that it gets.
	tx.exec(`DELETE FROM outbox WHERE conversation = ? AND state != 'sent' AND role NOT IN ('removal', 'draft removal')
		AND NOT (role = 'draft' AND state = 'sending')`, conversation)
	tx.exec(`UPDATE outbox SET text = '', format = '', attempts = '[]' WHERE conversation = ? AND `+unsent, conversation)
}

// DropReminders deletes those of a person or a group that has lost access.
func (tx *Tx) DropReminders(account int64, id string) {
	tx.exec(`DELETE FROM reminders WHERE account = ?1
		AND (person = ?2 OR conversation IN (SELECT id FROM conversations WHERE account = ?1 AND ?2 IN (chat, parent)))`, account, id)
}
