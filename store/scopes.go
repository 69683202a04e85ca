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

// NoteTalk is SaveScopes for someone who has spoken to lull itself.
func (tx People) NoteTalk(conversation int64, person string, scopes []string) {
	tx.exec(`INSERT INTO scopes (conversation, person, ids, has_talked) VALUES (?1, ?2, ?3, 1)
		ON CONFLICT DO UPDATE SET ids = ?3, has_talked = 1 WHERE ids != ?3 OR NOT has_talked`, conversation, person, strings.Join(scopes, " "))
}

// Group is a conversation in a group.
type Group struct {
	Conversation int64
	Title        string
}

// GroupsOf lists the groups in which a person has spoken to lull, the newest first.
func (tx People) GroupsOf(account int64, person string) []Group {
	var g Group
	return collectRows(&g, tx.query(`SELECT id, title FROM scopes CROSS JOIN conversations AS c ON id = conversation
		WHERE scopes.person = ? AND has_talked AND account = ? AND is_group AND title != '' ORDER BY id DESC`, person, account).each(&g.Conversation, &g.Title))
}
