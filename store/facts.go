package store

import "lull/bot/contract"

// List lists a conversation's facts, oldest first.
func (tx Facts) List(conversation int64) []contract.Fact {
	var f contract.Fact
	return collectRows(&f, tx.query(`SELECT id, text, author FROM facts WHERE conversation = ? ORDER BY id`, conversation).each(&f.ID, &f.Text, &f.Author))
}

// Add returns the new fact's ID.
func (tx Facts) Add(conversation int64, author, text string) int64 {
	return tx.insert(`INSERT INTO facts (conversation, author, text) VALUES (?, ?, ?)`, conversation, author, text)
}

// Delete erases a fact, and its text wherever lull has copied it. It reports whether the conversation had that fact.
func (tx Facts) Delete(conversation, id int64) bool {
	var text string
	if !tx.query(`SELECT text FROM facts WHERE conversation = ? AND id = ?`, conversation, id).one(&text) {
		return false
	}
	tx.exec(`DELETE FROM facts WHERE id = ?`, id)
	kept := column[string](tx.query(`SELECT text FROM facts WHERE conversation = ?`, conversation))
	Journal(tx).erasePhrase(conversation, text, kept, "remember", "forget_fact")
	for _, private := range Journal(tx).privateChatsOf(conversation) {
		keptThere := column[string](tx.query(`SELECT text FROM facts WHERE conversation = ?`, private))
		Journal(tx).erasePhrase(private, text, append(keptThere, kept...), "remember", "forget_fact")
	}
	return true
}
