package store

import "lull/bot/contract"

// Move carries a group's history, settings and work over to its new chat ID,
// which may have some of its own already. A second call moves only the parts that were queued since.
func (tx Conversations) Move(account int64, from, to string) {
	old := tx.Open(account, contract.Chat{ID: from, Group: true})
	moved := tx.Open(account, contract.Chat{ID: to, Group: true})
	tx.exec(`UPDATE outbox SET conversation = ?2, reply_to = '', target = '' WHERE conversation = ?1 AND state != 'sent'`, old, moved)
	if from == to || tx.FormerChat(account, to) == from {
		return
	}
	bursts := Bursts(tx).list(selectBursts+` WHERE conversation IN (?1, ?2) ORDER BY conversation = ?2, place`, old, moved)
	for _, b := range bursts {
		Questions(tx).drop(&b)
		Bursts(tx).delete(b)
	}
	Leases(tx).fenceOut(old)
	Leases(tx).fenceOut(moved)
	tx.moveRecords(old, moved)
	for _, b := range bursts {
		Bursts(tx).resume(moved, b.asker, b.id)
	}
	for _, b := range Bursts(tx).in(moved, "") {
		Bursts(tx).restartWindow(b, "")
	}
}

// moveRecords moves all but the older part of a long history, which Upkeep.Step takes.
func (tx Conversations) moveRecords(old, moved int64) {
	tx.makeRoom(old, moved)
	tx.exec(`UPDATE conversations SET last_exchange = conversations.last_exchange + old.last_exchange, moved_from = old.chat,
			listening = old.listening, voice = old.voice, model = old.model, prompt = old.prompt, summary = old.summary, summary_authors = old.summary_authors, summary_through = old.summary_through,
			cut_through = old.cut_through, afresh_through = old.afresh_through, forgotten_through = old.forgotten_through
		FROM conversations AS old WHERE old.id = ?1 AND conversations.id = ?2`, old, moved)
	through := History(tx).nextExchange(old)
	tx.exec(`UPDATE conversations SET prompt = '', `+noSummary+`, summary_through = ?2, afresh_through = ?2, forgotten_through = ?2 WHERE id = ?1`, old, through)

	tx.exec(`UPDATE moves SET target = ?2 WHERE target = ?1`, old, moved)
	tx.exec(`REPLACE INTO moves (source, target, through) VALUES (?, ?, ?)`, old, moved, through)

	for _, id := range column[int64](tx.query(outsideHistory, old)) {
		tx.moveMessage(id, old)
	}
	tx.changeAll(rowChange{`UPDATE calls SET ` + toTarget, `SELECT id FROM calls WHERE conversation = ? AND exchange = 0`}, old)
	tx.exec(`UPDATE OR IGNORE scopes SET conversation = ?2 WHERE conversation = ?1`, old, moved)
	tx.exec(`UPDATE reminders SET reply_to = '' WHERE conversation = ?`, old)
	for _, table := range wordTables {
		if table.moves {
			tx.changeAll(rowChange{`UPDATE ` + table.name + ` SET ` + toTarget, `SELECT id FROM ` + table.name + ` WHERE conversation = ?`}, old)
		}
	}

	tx.exec(`REPLACE INTO erasures (conversation, person, state) SELECT ?2, person, 'erasing' FROM erasures WHERE conversation = ?1`, old, moved)
	tx.exec(`DELETE FROM erasures WHERE conversation = ?`, old)
	tx.moveStep(old)
}

// makeRoom renumbers the new chat's own exchanges to follow the old one's. That chat has just begun, so they are few.
func (tx Conversations) makeRoom(old, moved int64) {
	for more := true; more; {
		more = tx.eraseStep(moved) // its forgotten exchanges would come into sight
	}
	for _, table := range []string{"messages", "readings", "calls"} {
		tx.exec(`UPDATE `+table+` SET exchange = exchange + (SELECT last_exchange FROM conversations WHERE id = ?1) WHERE conversation = ?2 AND exchange != 0`, old, moved)
	}
}

// toTarget assigns a row to the conversation that its own is moving to.
const toTarget = `conversation = (SELECT target FROM moves WHERE source = conversation)`

// moveStep moves some of a history. The newest goes first, because the next prompt needs it.
func (tx Conversations) moveStep(old int64) {
	var through int64
	tx.query(`SELECT through FROM moves WHERE source = ?`, old).one(&through)
	_, moreMessages := tx.step(historyThrough, []any{old, through}, func(id int64) { tx.moveMessage(id, old) })
	_, moreCalls := tx.changeSome(rowChange{`UPDATE calls SET ` + toTarget, callsThrough}, old, through)
	if !moreMessages && !moreCalls {
		tx.exec(`DELETE FROM moves WHERE source = ?`, old)
	}
}

// moveMessage leaves the message's key behind, because IDs start afresh in the new chat.
func (tx Conversations) moveMessage(id, old int64) {
	var key string
	hasKey := tx.query(`SELECT platform_id FROM messages WHERE id = ? AND platform_id IS NOT NULL`, id).one(&key)
	tx.exec(`UPDATE messages SET platform_id = NULL, `+toTarget+` WHERE id = ?`, id)
	if hasKey {
		Messages(tx).KeepKey(old, contract.Message{PlatformID: key, Sent: tx.Now()})
	}
}

// FormerChat returns the ID that a chat had before it moved, or "".
func (tx Conversations) FormerChat(account int64, chat string) (former string) {
	tx.query(`SELECT moved_from FROM conversations WHERE account = ? AND chat = ? AND topic = ''`, account, chat).one(&former)
	return former
}
