package store

// Backlog measures an asker's unanswered messages.
type Backlog struct {
	Messages, Chars int   // of their texts and quotes
	Oldest          int64 // the ID of the first
	Here            bool  // some are in the conversation that was named
}

// Backlog returns how much a person has waiting: in all groups if the conversation
// is a group's, and otherwise in all topics of that private chat.
func (tx Messages) Backlog(conversation int64, person string) (b Backlog) {
	var id, where int64
	var chars int
	for range tx.query(`SELECT m.id, m.conversation, length(text) + length(quote)
			FROM conversations AS c CROSS JOIN conversations AS topic ON topic.account = c.account AND topic.chat = c.chat
			CROSS JOIN messages AS m INDEXED BY messages_waiting ON m.conversation = topic.id AND state = 'waiting' AND NOT task
			WHERE c.id = ?1 AND NOT c.is_group
		UNION ALL SELECT m.id, m.conversation, length(text) + length(quote)
			FROM conversations AS c CROSS JOIN bursts AS b INDEXED BY bursts_asker ON b.account = c.account AND asker = ?2 AND asker != ''
			CROSS JOIN messages AS m INDEXED BY messages_waiting ON m.conversation = b.conversation AND state = 'waiting' AND m.burst = b.burst
			WHERE c.id = ?1 AND c.is_group`, conversation, person).each(&id, &where, &chars) {
		if b.Messages == 0 || id < b.Oldest {
			b.Oldest = id
		}
		b.Messages++
		b.Chars += chars
		b.Here = b.Here || where == conversation
	}
	return b
}
