package store

import "time"

const (
	day = 24 * time.Hour

	// KeyLifetime is the least time for which a message's key is kept. Telegram
	// repeats a message for a day at most, and a catch-up reads back a week at most.
	KeyLifetime = 30 * day

	sentLifetime   = 7 * day
	recordLifetime = 400 * day
)

// Pruning is the progress of one pass over the database.
type Pruning struct {
	History time.Duration // how long text is kept; 0 means for ever

	message, part int64 // the last rows looked at
	messagesDone  bool
	partsDone     bool
}

// Prune takes one small step of a pass, and returns the progress and whether
// there is more to do. It never touches waiting work, facts, lists, reminders, or
// the dead letters that can be replayed.
func (tx Upkeep) Prune(p Pruning) (_ Pruning, more bool) {
	switch {
	case !p.messagesDone:
		tx.pruneMessages(&p)
	case !p.partsDone:
		p.part, p.partsDone = tx.pruneParts(p.part)
	default:
		erased := Letters(tx).sweepReplayed()
		if p.History > 0 {
			erased += tx.pruneWords(tx.after(-p.History))
		}
		if erased > 0 {
			tx.oweScrub()
		}
		more = tx.pruneRecords() || erased > 0
		return p, more
	}
	return p, true
}

// pruneMessages goes by the later of two clocks, since ours may have been far
// behind when the message came. IDs follow time, so a step without an old row ends the walk.
func (tx Upkeep) pruneMessages(p *Pruning) {
	after := p.message
	textBefore, keysBefore := int64(0), tx.after(-KeyLifetime)
	if p.History > 0 {
		textBefore = tx.after(-p.History)
	}
	tx.query(`SELECT coalesce(max(id), 0), coalesce(min(at) >= ?, 1) FROM (SELECT id, at FROM messages WHERE id > ? ORDER BY id LIMIT ?)`,
		max(textBefore, keysBefore), after, stepRows).one(&p.message, &p.messagesDone)
	var last int64
	_, more := tx.step(`SELECT id FROM messages WHERE id > ? AND id <= ? AND state IN ('history', 'context') AND max(at, sent) < ?`,
		[]any{after, p.message, textBefore}, func(id int64) {
			var conversation int64
			tx.query(`SELECT conversation FROM messages WHERE id = ?`, id).one(&conversation)
			Journal(tx).dropQuotingReads(conversation, 0)
			Messages(tx).erase(`id = ?`, id)
			last = id
		})
	if more {
		p.message, p.messagesDone = last, false
	}
	tx.exec(`DELETE FROM messages WHERE id > ? AND id <= ? AND state = 'erased' AND max(at, sent) < ?`, after, p.message, keysBefore)
}

func (tx Upkeep) pruneParts(after int64) (last int64, done bool) {
	before := tx.after(-sentLifetime)
	tx.query(`SELECT coalesce(max(id), 0), coalesce(min(due_set) >= ?, 1) FROM (SELECT id, due_set FROM outbox WHERE id > ? ORDER BY id LIMIT ?)`,
		before, after, stepRows).one(&last, &done)
	tx.exec(`DELETE FROM outbox WHERE id > ? AND id <= ? AND state = 'sent' AND due_set < ?`, after, last, before)
	return last, done
}

func (tx Upkeep) pruneRecords() (more bool) {
	old := tx.Now().Add(-recordLifetime)
	changed := tx.exec(`DELETE FROM said WHERE (account, key) IN (SELECT account, key FROM said WHERE until < ? LIMIT ?)`, tx.now, stepRows) +
		tx.exec(`DELETE FROM codes WHERE NOT is_owner AND at < ?`, tx.after(-InviteLifetime)) +
		tx.exec(`DELETE FROM reminders AS r WHERE `+hasEnded+` AND last_at < ? AND NOT `+hasOpenRun, tx.after(-endedLifetime)) +
		tx.exec(`DELETE FROM knocks WHERE at < ?`, tx.after(-knockLifetime)) +
		tx.exec(`DELETE FROM receipts WHERE id IN (SELECT id FROM receipts WHERE at < ? LIMIT ?)`, tx.after(-sentLifetime), stepRows) +
		tx.exec(`DELETE FROM outages WHERE seen < ?`, old.UnixMilli()) +
		tx.exec(`DELETE FROM activity WHERE hour < ?`, old.UnixMilli()/hourMillis) +
		tx.exec(`DELETE FROM usage WHERE (day, account, person) IN (SELECT day, account, person FROM usage WHERE day < ? LIMIT ?)`,
			old.Format(time.DateOnly), stepRows) +
		tx.exec(`DELETE FROM conversations WHERE id IN (SELECT id FROM conversations AS c
			WHERE model = '' AND prompt = '' AND listening = '' AND voice = '' AND moved_from = '' AND `+holdsNothing()+` LIMIT 20)`)
	changed += tx.exec(`DELETE FROM people WHERE (account, person) IN (SELECT account, person FROM people WHERE language = '' AND zone = ''
		EXCEPT SELECT account, person FROM conversations EXCEPT SELECT account, person FROM usage EXCEPT SELECT account, person FROM reminders LIMIT ?)`, stepRows)
	return changed > 0
}

// pruneWords erases the old text that stands outside the messages.
func (tx Upkeep) pruneWords(before int64) (changed int64) {
	for _, table := range wordTables {
		for _, change := range table.expire {
			rows, _ := tx.changeSome(change, before)
			changed += rows
		}
	}
	return changed
}
