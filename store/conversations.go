package store

// Chat is a place on a platform.
type Chat struct {
	ID    string
	Topic string
	Group bool
}

// Settings are a conversation's own choices. Empty means the configured one.
type Settings struct{ Model, Prompt string }

// FindConversation returns the ID of a chat's conversation, or 0.
func (tx *Tx) FindConversation(account int64, chat Chat) (id int64) {
	tx.query(`SELECT id FROM conversations WHERE account = ? AND chat = ? AND topic = ?`, account, chat.ID, chat.Topic).one(&id)
	return id
}

// OpenConversation is FindConversation, but creates what it does not find.
func (tx *Tx) OpenConversation(account int64, chat Chat) int64 {
	if id := tx.FindConversation(account, chat); id != 0 {
		return id
	}
	return tx.insert(`INSERT INTO conversations (account, chat, topic, is_group) VALUES (?, ?, ?, ?)`, account, chat.ID, chat.Topic, chat.Group)
}

// Settings returns a conversation's choices.
func (tx *Tx) Settings(conversation int64) (s Settings) {
	tx.query(`SELECT model, prompt FROM conversations WHERE id = ?`, conversation).one(&s.Model, &s.Prompt)
	return s
}

// SaveSettings replaces a conversation's choices.
func (tx *Tx) SaveSettings(conversation int64, s Settings) {
	tx.exec(`UPDATE conversations SET model = ?, prompt = ? WHERE id = ?`, s.Model, s.Prompt, conversation)
}

// Stop drops the unanswered messages and fences out the running turn, even a
// final one. It reports whether there was anything to drop.
func (tx *Tx) Stop(conversation int64) bool {
	tx.fenceOut(conversation)
	return tx.exec(settle+` WHERE conversation = ? AND state = 'waiting'`, conversation) > 0
}

// fenceOut leaves a conversation with no lease and no timer.
func (tx *Tx) fenceOut(conversation int64) {
	tx.exec(`UPDATE conversations SET fence = fence + 1, version = version + 1, holder = '', lease_expires = 0 WHERE id = ?`, conversation)
	tx.clearTimer(conversation)
}

// StartAfresh is Stop, and also takes all that was said so far out of the prompt.
func (tx *Tx) StartAfresh(conversation int64) {
	tx.Stop(conversation)
	tx.exec(`UPDATE conversations SET summary = '', summary_turn = fence WHERE id = ?`, conversation)
	tx.exec(settle+` WHERE conversation = ? AND state = 'context'`, conversation)
}

// Forget is StartAfresh, and also erases the conversation's text, prompt and
// dead letters. Replies that are on their way are still delivered. The text
// stays in the write-ahead log until Store.Scrub.
func (tx *Tx) Forget(conversation int64) {
	tx.StartAfresh(conversation)
	tx.exec(settle+` WHERE conversation = ? AND state != 'settled'`, conversation)
	tx.exec(`UPDATE conversations SET prompt = '' WHERE id = ?`, conversation)
	tx.exec(`DELETE FROM outbox WHERE conversation = ? AND state = 'dead'`, conversation)
	tx.exec(`DELETE FROM dead_letters WHERE conversation = ?`, conversation)
}

// Move carries a group's history, settings and work over to its new chat ID,
// which may have some of its own already. Doing it again moves only new parts.
func (tx *Tx) Move(account int64, from, to string) {
	old, moved := tx.OpenConversation(account, Chat{ID: from, Group: true}), tx.OpenConversation(account, Chat{ID: to, Group: true})
	tx.exec(`UPDATE outbox SET conversation = ?2, reply_to = '' WHERE conversation = ?1 AND state != 'sent'`, old, moved)
	if from == to || tx.FormerChat(account, to) == from {
		return
	}
	tx.fenceOut(old)
	tx.fenceOut(moved)
	// The new chat's own turns are renumbered to follow the old one's.
	tx.exec(`UPDATE messages SET turn = turn + (SELECT fence FROM conversations WHERE id = ?1)
		WHERE conversation = ?2 AND state = 'history'`, old, moved)
	tx.exec(`UPDATE conversations SET fence = conversations.fence + old.fence, moved_from = old.chat,
			model = old.model, prompt = old.prompt, summary = old.summary, summary_turn = old.summary_turn
		FROM conversations AS old WHERE old.id = ?1 AND conversations.id = ?2`, old, moved)
	tx.exec(`UPDATE conversations SET prompt = '', summary = '', summary_turn = fence WHERE id = ?`, old)

	// Message IDs start afresh in the new chat, so the old keys stay behind.
	keys := column[string](tx.query(`SELECT platform_id FROM messages
		WHERE conversation = ? AND state != 'settled' AND platform_id IS NOT NULL`, old))
	tx.exec(`UPDATE messages SET conversation = ?2, platform_id = NULL WHERE conversation = ?1 AND state != 'settled'`, old, moved)
	for _, key := range keys {
		tx.Remember(old, Message{PlatformID: key, Sent: tx.Now()})
	}
	tx.exec(`UPDATE dead_letters SET conversation = ?2 WHERE conversation = ?1`, old, moved)
	if tx.Backlog(moved).Messages > 0 {
		tx.stir(moved, "")
	}
}

// FormerChat returns the ID that a chat had before it moved, or "".
func (tx *Tx) FormerChat(account int64, chat string) (former string) {
	tx.query(`SELECT moved_from FROM conversations WHERE account = ? AND chat = ? AND topic = ''`, account, chat).one(&former)
	return former
}
