package store

import (
	"crypto/rand"
	"time"
)

// InviteLifetime is how long a guest's code can be redeemed.
const InviteLifetime = 7 * 24 * time.Hour

// Member is a person or a group that was let in by a code or by an owner.
type Member struct {
	Person, Name string
	Owner        bool
}

// Get returns a person's membership, if there is one.
func (tx Members) Get(account int64, person string) (Member, bool) {
	m := Member{Person: person}
	found := tx.query(`SELECT name, is_owner FROM members WHERE account = ? AND person = ?`, account, person).one(&m.Name, &m.Owner)
	return m, found
}

// List lists an account's members.
func (tx Members) List(account int64) []Member {
	var m Member
	return collectRows(&m, tx.query(`SELECT person, name, is_owner FROM members WHERE account = ?`, account).each(&m.Person, &m.Name, &m.Owner))
}

// Invite returns a new one-time code for a guest.
func (tx Members) Invite(account int64) string { return tx.addCode(account, false) }

// PairingCode returns the one-time code for the first owner. It stays the same across restarts.
func (tx Members) PairingCode(account int64) (code string) {
	if tx.query(`SELECT code FROM codes WHERE account = ? AND is_owner`, account).one(&code) {
		return code
	}
	return tx.addCode(account, true)
}

// EndPairing withdraws the code for the first owner.
func (tx Members) EndPairing(account int64) {
	tx.exec(`DELETE FROM codes WHERE account = ? AND is_owner`, account)
}

func (tx Members) addCode(account int64, owner bool) string {
	code := rand.Text()
	tx.exec(`INSERT INTO codes (account, code, is_owner, at) VALUES (?, ?, ?, ?)`, account, code, owner, tx.now)
	return code
}

// Redeem uses a code up and makes a member of the person. It reports false if the code is not valid.
func (tx Members) Redeem(account int64, code, person, name string) (Member, bool) {
	m := Member{Person: person, Name: name}
	if !tx.query(`DELETE FROM codes WHERE account = ? AND code = ? AND (is_owner OR at > ?) RETURNING is_owner`,
		account, code, tx.after(-InviteLifetime)).one(&m.Owner) {
		return m, false
	}
	tx.exec(`REPLACE INTO members (account, person, name, is_owner) VALUES (?, ?, ?, ?)`, account, person, name, m.Owner)
	return m, true
}

// Admit makes a guest of a person or a group, and reports false if that is a member already.
func (tx Members) Admit(account int64, id, name string) bool {
	return tx.exec(`INSERT INTO members (account, person, name, is_owner) VALUES (?, ?, ?, 0) ON CONFLICT DO NOTHING`, account, id, name) > 0
}

// Revoke removes a guest, or a guest's unused code, and reports whether there was one.
func (tx Members) Revoke(account int64, personOrCode string) bool {
	return tx.exec(`DELETE FROM members WHERE account = ? AND person = ? AND NOT is_owner`, account, personOrCode)+
		tx.exec(`DELETE FROM codes WHERE account = ? AND code = ? AND NOT is_owner`, account, personOrCode) > 0
}

// Knock is a person or a group that was turned away.
type Knock struct {
	ID, Name string
	Group    bool
}

const (
	knocksKept    = 10
	knockLifetime = 7 * 24 * time.Hour
)

// Knock notes someone who was turned away. Only the last few are kept, and a repeat costs no write.
func (tx Members) Knock(account int64, k Knock) {
	added := tx.exec(`INSERT INTO knocks (account, who, name, is_group, at) SELECT ?1, ?2, ?3, ?4, ?5
		WHERE NOT EXISTS (SELECT 1 FROM knocks WHERE account = ?1 AND who = ?2)`, account, k.ID, k.Name, k.Group, tx.now)
	if added > 0 {
		tx.exec(`DELETE FROM knocks WHERE id IN (SELECT id FROM knocks WHERE account = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`, account, knocksKept)
	}
}

// Knocks lists who was turned away lately and is still no member, newest first.
func (tx Members) Knocks(account int64) []Knock {
	var k Knock
	return collectRows(&k, tx.query(`SELECT who, name, is_group FROM knocks WHERE account = ?1 AND who NOT IN (SELECT person FROM members WHERE account = ?1)
		ORDER BY id DESC`, account).each(&k.ID, &k.Name, &k.Group))
}
