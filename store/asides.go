package store

import (
	"slices"

	"lull/bot/contract"
)

// IsAside reports whether none of a turn's messages addresses lull, so that they may be for someone else.
func (l *Lease) IsAside() bool {
	return !slices.ContainsFunc(l.Messages, func(m contract.Message) bool { return !m.Aside })
}

// Dismiss ends a Current turn whose messages were for someone else. They become
// other talk, of which only the latest few are kept. For any other standing nothing changes.
func (tx Leases) Dismiss(lease *Lease, keep int) {
	standing, b := tx.check(lease)
	if standing != Current {
		return
	}
	Journal(tx).drop(b)
	for _, m := range lease.Messages {
		// An edit may have added a mention since, and the message then goes on waiting.
		tx.exec(`UPDATE messages SET state = 'context', burst = 0 WHERE id = ? AND state = 'waiting' AND is_aside`, m.ID)
	}
	Messages(tx).trimOverheard(lease.Conversation, keep)
	tx.oweScrub()
	tx.finish(lease, b)
}

// Overhear stores group talk that is owed no answer, and keeps only the latest few.
func (tx Messages) Overhear(conversation int64, m contract.Message, keep int) {
	if tx.add(conversation, "context", 0, m) {
		tx.trimOverheard(conversation, keep)
	}
}

func (tx Messages) trimOverheard(conversation int64, keep int) {
	tx.exec(eraseWords+` WHERE id IN (SELECT id FROM messages WHERE conversation = ? AND state = 'context'
		ORDER BY id DESC LIMIT -1 OFFSET ?)`, conversation, keep)
}

// Overheard returns the stored group talk, oldest first.
func (tx Messages) Overheard(conversation int64) []contract.Message {
	return slices.Collect(tx.query(selectMessages+` INDEXED BY messages_context
		WHERE conversation = ? AND state = 'context' ORDER BY id`, conversation).messages)
}

// eraseOverheard also drops the searches that may quote that talk.
func (tx Messages) eraseOverheard(conversation int64) {
	if len(tx.Overheard(conversation)) > 0 {
		Journal(tx).dropReads(conversation, "search_history", 0)
	}
	tx.eraseAll(`SELECT id FROM messages INDEXED BY messages_context WHERE conversation = ? AND state = 'context'`, conversation)
}
