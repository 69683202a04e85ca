package store

import "cmp"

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

// NamedIn lists the people of a group whose names lull knows.
func (tx People) NamedIn(account, conversation int64) []Person {
	var p Person
	return collectRows(&p, tx.query(`SELECT person, name FROM scopes JOIN people USING (person) WHERE conversation = ? AND account = ? AND name != '' ORDER BY name`,
		conversation, account).each(&p.ID, &p.Name))
}
