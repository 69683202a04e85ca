package store

import "strings"

// SaveScopes records that a conversation may hold a person's words, and the newest IDs, such as roles, by which they may be let in.
func (tx People) SaveScopes(conversation int64, person string, scopes []string) {
	tx.exec(`INSERT INTO scopes (conversation, person, ids) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET ids = ?3 WHERE ids != ?3`,
		conversation, person, strings.Join(scopes, " "))
}

// In lists the people whom SaveScopes has recorded for a conversation.
func (tx People) In(conversation int64) []string {
	return column[string](tx.query(`SELECT person FROM scopes WHERE conversation = ?`, conversation))
}

// UpdateScopes is SaveScopes, but only for someone who is recorded already.
func (tx People) UpdateScopes(conversation int64, person string, scopes []string) {
	tx.exec(`UPDATE scopes SET ids = ?3 WHERE conversation = ?1 AND person = ?2 AND ids != ?3`, conversation, person, strings.Join(scopes, " "))
}

// Scopes returns the newest that are kept.
func (tx People) Scopes(conversation int64, person string) []string {
	var ids string
	tx.query(`SELECT ids FROM scopes WHERE conversation = ? AND person = ?`, conversation, person).one(&ids)
	return strings.Fields(ids)
}
