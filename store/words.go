package store

import "strings"

// wordTable is a table that holds people's words, or errors that may quote them.
type wordTable struct {
	name   string
	forget []string // the statements that erase the words of conversation ?1
	expire []string // those that erase words from before the time ?1, in at most ?2 rows each
	moves  bool     // its rows follow a group to its new chat ID unchanged
}

const hasNoHistory = `NOT EXISTS (SELECT 1 FROM messages WHERE conversation = c.id AND state = 'history' AND origin != 'lull')`

// wordTables is the one list that erasure and retention go by, in this order. A test holds it against the schema.
var wordTables = []wordTable{{
	name:   "conversations",
	forget: []string{`UPDATE conversations SET prompt = '', opening = '', title = '' WHERE id = ?1`},
	expire: []string{
		`UPDATE conversations SET summary = '' WHERE id IN (SELECT id FROM conversations AS c WHERE summary != '' AND ` + hasNoHistory + ` LIMIT ?2)`,
		`UPDATE conversations SET opening = '' WHERE id IN (SELECT id FROM conversations AS c WHERE opening != '' AND ` + hasNoHistory + `
			AND id NOT IN (SELECT conversation FROM bursts) LIMIT ?2)`,
	},
}, {
	name:   "messages", // pruneMessages expires them
	forget: []string{eraseWords + ` WHERE conversation = ?1 AND state != 'erased'`},
}, {
	name: "bursts", // Forget stops them
}, {
	name: "outbox",
	forget: []string{
		`DELETE FROM outbox INDEXED BY outbox_due WHERE ` + unsent + ` AND about_letter IN (SELECT id FROM dead_letters WHERE conversation = ?1)`,
		// A draft on its way keeps its row, because its removal needs the ID that it gets.
		`DELETE FROM outbox WHERE conversation = ?1 AND state != 'sent' AND NOT ` + isRemoval + ` AND NOT (role = 'draft' AND state = 'sending')`,
		`UPDATE outbox SET text = '', format = '', attempts = '[]' WHERE conversation = ?1 AND ` + unsent,
	},
}, {
	name: "dead_letters", moves: true,
	forget: []string{`DELETE FROM dead_letters WHERE conversation = ?1`},
	expire: []string{`DELETE FROM dead_letters WHERE kind = 'event' AND at < ?1`},
}, {
	name: "readings", moves: true, // they expire with their messages, and take their pictures with them
	forget: []string{`DELETE FROM readings WHERE conversation = ?1`},
}, {
	name: "calls", moves: true,
	forget: []string{`DELETE FROM calls WHERE conversation = ?1`},
	expire: []string{`DELETE FROM calls WHERE id IN (SELECT id FROM calls WHERE exchange != 0 AND at < ?1
		AND burst NOT IN (SELECT burst FROM dead_letters) LIMIT ?2)`},
}, {
	name: "facts", moves: true,
	forget: []string{`DELETE FROM facts WHERE conversation = ?1`},
}, {
	name: "reminders", moves: true,
	forget: []string{`DELETE FROM reminders WHERE conversation = ?1`},
}}

// holdsNothing is the condition that no table of words has a row for conversations AS c.
func holdsNothing() string {
	conditions := []string{`NOT EXISTS (SELECT 1 FROM messages WHERE conversation = c.id)`} // that table is too large to list
	for _, table := range wordTables {
		if table.name != "conversations" && table.name != "messages" {
			conditions = append(conditions, `id NOT IN (SELECT conversation FROM `+table.name+` WHERE conversation IS NOT NULL)`)
		}
	}
	return strings.Join(conditions, ` AND `)
}
