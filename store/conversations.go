package store

import "lull/bot/contract"

// Find returns the ID of a chat's conversation, or 0.
func (tx Conversations) Find(account int64, chat contract.Chat) (id int64) {
	tx.query(`SELECT id FROM conversations WHERE account = ? AND chat = ? AND topic = ?`, account, chat.ID, chat.Topic).one(&id)
	return id
}

// Open is Find, but creates what it does not find.
func (tx Conversations) Open(account int64, chat contract.Chat) int64 {
	if id := tx.Find(account, chat); id != 0 {
		return id
	}
	return tx.insert(`INSERT INTO conversations (account, chat, topic, is_group) VALUES (?, ?, ?, ?)`, account, chat.ID, chat.Topic, chat.Group)
}

// SetModel records a conversation's choice of model. Empty means the configured one.
func (tx Conversations) SetModel(conversation int64, model string) {
	tx.exec(`UPDATE conversations SET model = ? WHERE id = ?`, model, conversation)
}

// SetPrompt records a conversation's own instructions.
func (tx Conversations) SetPrompt(conversation int64, prompt string) {
	tx.exec(`UPDATE conversations SET prompt = ? WHERE id = ?`, prompt, conversation)
}

// Place is what is known of where a conversation happens.
type Place struct {
	Title   string // a group's title, or a person's name
	Opening string // a thread's first message
	Parent  string // the ID of the chat that a thread belongs to
	Person  string // who spoke to lull last

	// Visit ignores these.
	Chat    contract.Chat
	BotName string
	Model   string // the conversation's choice
	Prompt  string // the conversation's own instructions, or else its parent's
}

// Visit is Open, and also records those parts of a place that are given and have changed.
func (tx Conversations) Visit(account int64, chat contract.Chat, p Place) (conversation int64) {
	conversation = tx.Open(account, chat)
	tx.exec(`UPDATE conversations SET title = iif(?2 = '', title, ?2), opening = iif(?3 = '', opening, ?3), parent = iif(?4 = '', parent, ?4), person = ?5
		WHERE id = ?1 AND (?2 NOT IN ('', title) OR ?3 NOT IN ('', opening) OR ?4 NOT IN ('', parent) OR ?5 != person)`,
		conversation, p.Title, p.Opening, p.Parent, p.Person)
	return conversation
}

// Place returns what is known of a conversation's place.
func (tx Conversations) Place(conversation int64) (p Place) {
	tx.query(`SELECT chat, topic, is_group, title, opening, parent, person, model, (SELECT name FROM accounts WHERE id = c.account) AS bot,
			coalesce(nullif(prompt, ''), (SELECT prompt FROM conversations WHERE account = c.account AND chat = c.parent AND topic = ''), '') AS prompt
		FROM conversations AS c WHERE id = ?`, conversation).
		one(&p.Chat.ID, &p.Chat.Topic, &p.Chat.Group, &p.Title, &p.Opening, &p.Parent, &p.Person, &p.Model, &p.BotName, &p.Prompt)
	return p
}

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

func (tx Conversations) moveRecords(old, moved int64) {
	// The new chat's own exchanges are renumbered to follow the old one's.
	for _, table := range []string{"messages", "readings", "calls"} {
		tx.exec(`UPDATE `+table+` SET exchange = exchange + (SELECT last_exchange FROM conversations WHERE id = ?1) WHERE conversation = ?2 AND exchange != 0`, old, moved)
	}
	tx.exec(`UPDATE conversations SET last_exchange = conversations.last_exchange + old.last_exchange, moved_from = old.chat,
			model = old.model, prompt = old.prompt, summary = old.summary, summary_through = old.summary_through, cut_through = old.cut_through
		FROM conversations AS old WHERE old.id = ?1 AND conversations.id = ?2`, old, moved)
	tx.exec(`UPDATE conversations SET prompt = '', summary = '', summary_through = ? WHERE id = ?`, History(tx).nextExchange(old), old)

	// Message IDs start afresh in the new chat, so the old keys stay behind.
	keys := column[string](tx.query(`SELECT platform_id FROM messages
		WHERE conversation = ? AND state != 'erased' AND platform_id IS NOT NULL`, old))
	tx.exec(`UPDATE messages SET conversation = ?2, platform_id = NULL WHERE conversation = ?1 AND state != 'erased'`, old, moved)
	for _, key := range keys {
		Messages(tx).KeepKey(old, contract.Message{PlatformID: key, Sent: tx.Now()})
	}
	tx.exec(`UPDATE reminders SET reply_to = '' WHERE conversation = ?`, old)
	for _, table := range wordTables {
		if table.moves {
			tx.exec(`UPDATE `+table.name+` SET conversation = ?2 WHERE conversation = ?1`, old, moved)
		}
	}
}

// FormerChat returns the ID that a chat had before it moved, or "".
func (tx Conversations) FormerChat(account int64, chat string) (former string) {
	tx.query(`SELECT moved_from FROM conversations WHERE account = ? AND chat = ? AND topic = ''`, account, chat).one(&former)
	return former
}
