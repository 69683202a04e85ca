package store

import "slices"

// IsAside reports whether none of a turn's messages addresses lull, so that they may be for someone else.
func (t *Turn) IsAside() bool {
	return !slices.ContainsFunc(t.Messages, func(m Message) bool { return !m.Aside })
}

// Dismiss ends a Current turn whose messages were for someone else. They become
// other talk, of which only the latest few are kept. For any other standing nothing changes.
func (tx *Tx) Dismiss(turn *Turn, keep int) Standing {
	standing, t := tx.check(turn)
	if standing != Current {
		return standing
	}
	tx.dropJournal(t)
	for _, m := range turn.Messages {
		// An edit may have added a mention since, and the message then goes on waiting.
		tx.exec(`UPDATE messages SET state = 'context', burst = 0 WHERE id = ? AND state = 'waiting' AND is_aside`, m.ID)
	}
	tx.trimOverheard(turn.Conversation, keep)
	tx.finish(turn, t)
	return Current
}

// Overhear stores group talk that is owed no answer, and keeps only the latest few.
func (tx *Tx) Overhear(conversation int64, m Message, keep int) {
	if tx.insertMessage(conversation, "context", 0, m) {
		tx.trimOverheard(conversation, keep)
	}
}

func (tx *Tx) trimOverheard(conversation int64, keep int) {
	tx.exec(settle+` WHERE id IN (SELECT id FROM messages WHERE conversation = ? AND state = 'context'
		ORDER BY id DESC LIMIT -1 OFFSET ?)`, conversation, keep)
}

// Overheard returns the stored group talk, oldest first.
func (tx *Tx) Overheard(conversation int64) []Message {
	return slices.Collect(tx.query(selectMessages+` INDEXED BY messages_context
		WHERE conversation = ? AND state = 'context' ORDER BY id`, conversation).messages)
}
