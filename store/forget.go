package store

import "slices"

// StartAfresh is Stop for all but the runs of tasks, and also takes all that was said so far out of the prompt.
func (tx Conversations) StartAfresh(conversation int64) {
	Bursts(tx).stop(slices.DeleteFunc(Bursts(tx).in(conversation, ""), burst.isRun))
	// With a new number here, a summary that is being written can no longer be saved.
	through := History(tx).nextExchange(conversation)
	tx.exec(`UPDATE conversations SET `+noSummary+`, summary_through = ?1, afresh_through = ?1 WHERE id = ?2`, through, conversation)
	Journal(tx).dropReadings(conversation, through)
	Messages(tx).eraseOverheard(conversation)
}

// Forget is StartAfresh, and also erases all words that are stored of the conversation, in whatever state.
// None can be read afterwards. They have left the disk once Upkeep.Confirm returns the person who asked.
func (tx Conversations) Forget(conversation int64, person string) {
	Bursts(tx).Stop(conversation, "")
	tx.StartAfresh(conversation)
	Outbox(tx).DropUnsent(conversation, "")
	tx.exec(`DELETE FROM replies WHERE conversation = ?`, conversation)
	tx.exec(`UPDATE conversations SET forgotten_through = last_exchange WHERE id = ?`, conversation)
	Journal(tx).eraseCopiesInPrivate(conversation)
	for _, table := range wordTables {
		for _, change := range table.forget {
			tx.changeAll(change, conversation)
		}
	}
	tx.exec(`REPLACE INTO erasures (conversation, person, state) VALUES (?, ?, 'erasing')`, conversation, person)
	if !tx.query(`SELECT 1 FROM erasures WHERE conversation = ? AND `+isMoving, conversation).exists() {
		tx.eraseStep(conversation)
	}
}

// isMoving holds for an erasure that must wait until its history is in one place.
const isMoving = `EXISTS (SELECT 1 FROM moves WHERE conversation IN (source, target))`

// eraseStep erases some of a forgotten history, and reports whether more may be left.
func (tx Conversations) eraseStep(conversation int64) (more bool) {
	var through int64
	tx.query(`SELECT forgotten_through FROM conversations WHERE id = ?`, conversation).one(&through)
	for _, change := range []rowChange{{`DELETE FROM calls`, callsThrough}, {eraseWords, historyThrough}} {
		if _, more := tx.changeSome(change, conversation, through); more {
			return true
		}
	}
	tx.exec(`UPDATE erasures SET state = 'erased' WHERE conversation = ? AND state = 'erasing'`, conversation)
	return false
}

// These select the rows of conversation ?1 up to exchange ?2, the newest first. Only they grow with its history.
const (
	historyThrough = `SELECT id FROM messages WHERE conversation = ?1 AND state = 'history' AND exchange <= ?2 ORDER BY exchange DESC`
	callsThrough   = `SELECT id FROM calls WHERE conversation = ?1 AND exchange BETWEEN 1 AND ?2 ORDER BY exchange DESC`
)

// outsideHistory selects the other messages of conversation ?1 that have words, without a walk through its history.
const outsideHistory = `SELECT id FROM messages INDEXED BY messages_waiting WHERE conversation = ?1 AND state = 'waiting'
	UNION ALL SELECT id FROM messages INDEXED BY messages_context WHERE conversation = ?1 AND state = 'context'
	UNION ALL SELECT id FROM messages INDEXED BY messages_dead WHERE conversation = ?1 AND state = 'dead'`

// isRemembered holds for a call unless it waits to be erased.
const isRemembered = `exchange NOT BETWEEN 1 AND (SELECT forgotten_through FROM conversations WHERE id = conversation)`

// Forgetter is someone who has had a conversation forgotten.
type Forgetter struct {
	Conversation int64
	Person       string
}

// ofAccount holds for an erasure in a conversation of account ?1.
const ofAccount = `(SELECT account FROM conversations WHERE id = conversation) = ?1`

// Confirm ends an account's erasures whose words have left the disk. The caller tells their askers in the same transaction.
func (tx Upkeep) Confirm(account int64) []Forgetter {
	return tx.forgetters(`DELETE FROM erasures WHERE state = 'scrubbed' AND `+ofAccount, account)
}

// MarkLate returns those who wait only for a scrub and have not been told so. The caller tells them in the same transaction.
func (tx Upkeep) MarkLate(account int64) []Forgetter {
	return tx.forgetters(`UPDATE erasures SET told_late = 1 WHERE state = 'erased' AND NOT told_late AND `+ofAccount, account)
}

func (tx Upkeep) forgetters(change string, account int64) []Forgetter {
	var f Forgetter
	return collectRows(&f, tx.query(change+` RETURNING conversation, person`, account).each(&f.Conversation, &f.Person))
}
