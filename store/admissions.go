package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"
)

// talkLookBack is how many of the newest messages are searched for people, so that the cost does not grow with the history.
const talkLookBack = 5000

// Admissions says since when each ID has been in the access lists or among the members.
func (tx Accounts) Admissions(account int64, a Access) map[string]time.Time {
	var encoded []byte
	var noted map[string]time.Time
	if tx.query(`SELECT admissions FROM accounts WHERE id = ?`, account).one(&encoded) {
		tx.fail(json.Unmarshal(encoded, &noted))
	}
	ids := slices.Concat(a.Owners, a.Allow)
	for _, member := range Members(tx).List(account) {
		ids = append(ids, member.Person)
	}
	since := map[string]time.Time{}
	for _, id := range ids {
		since[id] = cmp.Or(noted[id], time.UnixMilli(tx.now).UTC())
	}
	return since
}

// NoteAdmissions records the time for those who are new, and forgets those who are gone. It writes only a change.
func (tx Accounts) NoteAdmissions(account int64, a Access) {
	encoded, _ := json.Marshal(tx.Admissions(account, a)) // strings and times cannot fail
	tx.exec(`UPDATE accounts SET admissions = ?2 WHERE id = ?1 AND admissions != ?2`, account, string(encoded))
}

// GroupTalkers lists who has lately talked to lull in a group, the latest first.
func (tx Accounts) GroupTalkers(account int64) []string {
	var person string
	return collectRows(&person, tx.query(`SELECT author
		FROM (SELECT id, conversation, author, state, origin FROM messages ORDER BY id DESC LIMIT ?2) AS m
			CROSS JOIN conversations AS c ON c.id = m.conversation
		WHERE account = ?1 AND is_group AND origin = 'person' AND state IN ('waiting', 'history', 'dead')
		GROUP BY author ORDER BY max(m.id) DESC`, account, talkLookBack).each(&person))
}
