package store

import "time"

const (
	day = 24 * time.Hour

	// KeyLifetime is the least time for which a message's key is kept. Telegram
	// repeats a message for a day at most, and a catch-up reads back a week at most.
	KeyLifetime = 30 * day

	sentLifetime   = 7 * day
	recordLifetime = 400 * day
	pruneStep      = 500
)

// Pruning is the progress of one pass over the database.
type Pruning struct {
	History time.Duration // how long text is kept; 0 means for ever
	Erased  bool          // the pass has erased words, which stay in the write-ahead log until Store.Scrub

	message, part int64 // the last rows looked at
	messagesDone  bool
	partsDone     bool
}

// Prune takes one small step of a pass, and returns the progress and whether
// there is more to do. It never touches waiting work, facts, reminders, or
// the dead letters that can be replayed.
func (tx Upkeep) Prune(p Pruning) (_ Pruning, more bool) {
	switch {
	case !p.messagesDone:
		tx.pruneMessages(&p)
	case !p.partsDone:
		p.part, p.partsDone = tx.pruneParts(p.part)
	default:
		if Letters(tx).sweepReplayed() > 0 {
			p.Erased = true
		}
		more = tx.pruneRecords()
		if p.History > 0 && tx.pruneWords(tx.after(-p.History)) > 0 {
			p.Erased, more = true, true
		}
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
		max(textBefore, keysBefore), after, pruneStep).one(&p.message, &p.messagesDone)
	erased := Messages(tx).erase(`id > ? AND id <= ? AND state IN ('history', 'context') AND max(at, sent) < ?`, after, p.message, textBefore)
	p.Erased = p.Erased || erased > 0
	tx.exec(`DELETE FROM messages WHERE id > ? AND id <= ? AND state = 'erased' AND max(at, sent) < ?`, after, p.message, keysBefore)
}

func (tx Upkeep) pruneParts(after int64) (last int64, done bool) {
	before := tx.after(-sentLifetime)
	tx.query(`SELECT coalesce(max(id), 0), coalesce(min(due_set) >= ?, 1) FROM (SELECT id, due_set FROM outbox WHERE id > ? ORDER BY id LIMIT ?)`,
		before, after, pruneStep).one(&last, &done)
	tx.exec(`DELETE FROM outbox WHERE id > ? AND id <= ? AND state = 'sent' AND due_set < ?`, after, last, before)
	return last, done
}

func (tx Upkeep) pruneRecords() (more bool) {
	old := tx.Now().Add(-recordLifetime)
	changed := tx.exec(`DELETE FROM said WHERE (account, key) IN (SELECT account, key FROM said WHERE until < ? LIMIT ?)`, tx.now, pruneStep) +
		tx.exec(`DELETE FROM codes WHERE NOT is_owner AND at < ?`, tx.after(-InviteLifetime)) +
		tx.exec(`DELETE FROM knocks WHERE at < ?`, tx.after(-knockLifetime)) +
		tx.exec(`DELETE FROM receipts WHERE at < ?`, tx.after(-sentLifetime)) +
		tx.exec(`DELETE FROM outages WHERE seen < ?`, old.UnixMilli()) +
		tx.exec(`DELETE FROM activity WHERE hour < ?`, old.UnixMilli()/hourMillis) +
		tx.exec(`DELETE FROM usage WHERE (day, account, person) IN (SELECT day, account, person FROM usage WHERE day < ? LIMIT ?)`,
			old.Format(time.DateOnly), pruneStep) +
		tx.exec(`DELETE FROM conversations WHERE id IN (SELECT id FROM conversations AS c
			WHERE model = '' AND prompt = '' AND moved_from = '' AND `+holdsNothing()+` LIMIT 20)`)
	changed += tx.exec(`DELETE FROM people WHERE (account, person) IN (SELECT account, person FROM people WHERE language = '' AND zone = ''
		EXCEPT SELECT account, person FROM conversations EXCEPT SELECT account, person FROM usage EXCEPT SELECT account, person FROM reminders LIMIT ?)`, pruneStep)
	return changed > 0
}

// pruneWords erases the old text that stands outside the messages.
func (tx Upkeep) pruneWords(before int64) (changed int64) {
	for _, table := range wordTables {
		for _, statement := range table.expire {
			changed += tx.exec(statement, before, pruneStep)
		}
	}
	return changed
}
