package store

import "strings"

// NoteScopes begins to keep the IDs, such as roles, by which a person may be let in to a conversation.
func (tx People) NoteScopes(conversation int64, person string, scopes []string) {
	if len(scopes) > 0 {
		tx.exec(`INSERT INTO scopes (conversation, person, ids) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, conversation, person, strings.Join(scopes, " "))
	}
}

// UpdateScopes replaces those that NoteScopes has begun to keep. It writes only if they have changed.
func (tx People) UpdateScopes(conversation int64, person string, scopes []string) {
	tx.exec(`UPDATE scopes SET ids = ?3 WHERE conversation = ?1 AND person = ?2 AND ids != ?3`, conversation, person, strings.Join(scopes, " "))
}

// Scopes returns the newest that are kept.
func (tx People) Scopes(conversation int64, person string) []string {
	var ids string
	tx.query(`SELECT ids FROM scopes WHERE conversation = ? AND person = ?`, conversation, person).one(&ids)
	return strings.Fields(ids)
}
