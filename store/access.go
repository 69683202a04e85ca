package store

import "encoding/json"

// Access is whom the configuration lets use an account.
type Access struct {
	Allow  []string `json:"allow"`
	Owners []string `json:"owners"`
}

// SaveAccess records the lists that are in force, for those who cannot see the configuration. It writes only a change.
func (tx Accounts) SaveAccess(account int64, a Access) {
	encoded, _ := json.Marshal(a) // strings cannot fail
	tx.exec(`UPDATE accounts SET access = ?2 WHERE id = ?1 AND access != ?2`, account, string(encoded))
	tx.NoteAdmissions(account, a)
}

// Access returns the lists that were in force last, and reports false if none were ever recorded.
func (tx Accounts) Access(account int64) (a Access, found bool) {
	var encoded []byte
	found = tx.query(`SELECT access FROM accounts WHERE id = ? AND access != ''`, account).one(&encoded)
	if found {
		tx.fail(json.Unmarshal(encoded, &a))
	}
	return a, found
}
