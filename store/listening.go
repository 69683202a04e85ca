package store

// Listening says which of a group's messages lull takes.
type Listening string

// The ways of listening. The zero value leaves it to the configuration.
const (
	ToMentions Listening = "mentions" // only those that address it
	ToContext  Listening = "context"  // it keeps the other talk too
	ToAll      Listening = "all"      // every message is for lull
)

// Listening returns what has been set for a conversation, or else for the chat that its thread belongs to.
func (tx Conversations) Listening(account, conversation int64, parent string) (l Listening) {
	tx.query(`SELECT listening FROM conversations WHERE (id = ?2 OR account = ?1 AND chat = ?3 AND topic = '') AND listening != '' ORDER BY id != ?2`,
		account, conversation, parent).one((*string)(&l))
	return l
}

// NoteParent lets a channel's SetListening reach a thread in which nobody has spoken to lull.
func (tx Conversations) NoteParent(conversation int64, parent string) {
	tx.exec(`UPDATE conversations SET parent = ?2 WHERE id = ?1 AND ?2 NOT IN ('', parent)`, conversation, parent)
}

// SetListening also erases the other talk that is no longer to be kept, there and in the chat's threads.
func (tx Conversations) SetListening(conversation int64, l Listening) {
	tx.exec(`UPDATE conversations SET listening = ? WHERE id = ?`, string(l), conversation)
	if l != ToMentions {
		return
	}
	for _, id := range column[int64](tx.query(`SELECT id FROM conversations WHERE id = ?1
		OR listening = '' AND (account, parent) = (SELECT account, chat FROM conversations WHERE id = ?1 AND topic = '')`, conversation)) {
		Messages(tx).eraseOverheard(id)
	}
}
