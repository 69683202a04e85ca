package store

// Item is a line on one of a conversation's lists. A list lasts as long as it has any.
type Item struct {
	ID         int64
	List, Text string
	Author     string
	Foreign    bool // the model wrote it while foreign text was in the prompt
}

// Items returns those of all of a conversation's lists, oldest first.
func (tx Lists) Items(conversation int64) []Item {
	var item Item
	return collectRows(&item, tx.query(`SELECT id, list, text, author, is_foreign FROM list_items WHERE conversation = ? ORDER BY id`, conversation).
		each(&item.ID, &item.List, &item.Text, &item.Author, &item.Foreign))
}

// Add returns the number by which Undo takes the items off again, or 0 if there are none.
func (tx Lists) Add(conversation int64, items []Item) (addition int64) {
	for _, item := range items {
		id := tx.insert(`INSERT INTO list_items (conversation, list, text, author, is_foreign, addition) VALUES (?, ?, ?, ?, ?, ?)`,
			conversation, item.List, item.Text, item.Author, item.Foreign, addition)
		if addition == 0 {
			addition = id
			tx.exec(`UPDATE list_items SET addition = id WHERE id = ?`, id)
		}
	}
	return addition
}

// Remove reports whether the conversation had that item.
func (tx Lists) Remove(conversation, id int64) bool {
	return tx.exec(`DELETE FROM list_items WHERE conversation = ? AND id = ?`, conversation, id) > 0
}

// Undo takes off what a person has added at once, in whichever of an account's chats. It reports whether any of that was left.
func (tx Lists) Undo(account int64, person string, addition int64) bool {
	return tx.exec(`DELETE FROM list_items WHERE addition = ? AND author = ? AND (SELECT account FROM conversations WHERE id = conversation) = ?`,
		addition, person, account) > 0
}
