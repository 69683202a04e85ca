package store

import (
	"cmp"
	"time"
)

// Person is what lull knows of someone who has spoken to it.
type Person struct {
	ID, Name string
	Hint     string // their language, as the platform last gave it
	Language string // their own choice, or empty
	Zone     string // likewise
}

// Speaks returns the language that a person has chosen, or else the platform's hint.
func (p Person) Speaks() string { return cmp.Or(p.Language, p.Hint) }

// Get returns what is known of someone, which may be only the ID.
func (tx People) Get(account int64, id string) Person {
	p := Person{ID: id}
	tx.query(`SELECT name, hint, language, zone FROM people WHERE account = ? AND person = ?`, account, id).one(&p.Name, &p.Hint, &p.Language, &p.Zone)
	return p
}

// Meet records a person's Name and Hint, where they are given and have changed.
func (tx People) Meet(account int64, p Person) {
	tx.exec(`INSERT INTO people (account, person, name, hint) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT DO UPDATE SET name = iif(?3 = '', name, ?3), hint = iif(?4 = '', hint, ?4) WHERE ?3 NOT IN ('', name) OR ?4 NOT IN ('', hint)`,
		account, p.ID, p.Name, p.Hint)
}

// SaveChoices replaces the Language and Zone of a person whom lull has met.
func (tx People) SaveChoices(account int64, p Person) {
	tx.exec(`UPDATE people SET language = ?, zone = ? WHERE account = ? AND person = ?`, p.Language, p.Zone, account, p.ID)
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
func (tx Members) Knocks(account int64) (all []Knock) {
	var k Knock
	for range tx.query(`SELECT who, name, is_group FROM knocks WHERE account = ?1 AND who NOT IN (SELECT person FROM members WHERE account = ?1)
		ORDER BY id DESC`, account).each(&k.ID, &k.Name, &k.Group) {
		all = append(all, k)
	}
	return all
}
