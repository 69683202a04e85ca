package store

import "strings"

// wordTable is a table that holds people's words, or errors that may quote them.
type wordTable struct {
	name   string
	forget []rowChange // these erase the words of conversation ?1, apart from its history, which eraseStep takes
	expire []rowChange // these erase words from before the time ?1
	moves  bool        // its rows follow a group to its new chat ID at once, and unchanged
}

const (
	noSummary    = `summary = '', summary_authors = ''`
	noOpening    = `opening = '', opening_author = ''`
	hasNoHistory = `NOT EXISTS (SELECT 1 FROM messages WHERE conversation = c.id AND state = 'history' AND origin != 'lull')`
)

func deletion(table, where string) rowChange {
	return rowChange{`DELETE FROM ` + table, `SELECT id FROM ` + table + ` WHERE ` + where}
}

// wordTables is the one list that erasure and retention go by, in this order. A test holds it against the schema.
var wordTables = []wordTable{{
	name:   "conversations",
	forget: []rowChange{{`UPDATE conversations SET prompt = '', title = '', title_author = '', ` + noOpening, `SELECT ?1`}},
	expire: []rowChange{
		{`UPDATE conversations SET ` + noSummary, `SELECT id FROM conversations AS c WHERE summary != '' AND ` + hasNoHistory},
		{`UPDATE conversations SET ` + noOpening, `SELECT id FROM conversations AS c WHERE opening != '' AND ` + hasNoHistory + `
			AND id NOT IN (SELECT conversation FROM bursts)`},
	},
}, {
	name:   "messages", // pruneMessages expires them
	forget: []rowChange{{eraseWords, outsideHistory}},
}, {
	name: "bursts", // Forget stops them
}, {
	name: "outbox",
	forget: []rowChange{
		deletion("outbox", unsent+` AND about_letter IN (SELECT id FROM dead_letters WHERE conversation = ?1)`),
		deletion("outbox", `key IN (SELECT payload ->> 'key' FROM dead_letters WHERE conversation = ?1)`),
		// A draft on its way keeps its row, because its removal needs the ID that it gets.
		deletion("outbox", `conversation = ?1 AND `+unsent+` AND NOT `+isRemoval+` AND NOT (role = 'draft' AND state = 'sending')`),
		{`UPDATE outbox SET text = '', format = '', attempts = '[]'`, `SELECT id FROM outbox WHERE conversation = ?1 AND ` + unsent},
	},
}, {
	name: "dead_letters", moves: true,
	forget: []rowChange{deletion("dead_letters", `conversation = ?1`)},
	expire: []rowChange{deletion("dead_letters", `kind = 'event' AND at < ?1`)},
}, {
	name: "readings", moves: true, // they expire with their messages, and take their pictures and texts with them
	forget: []rowChange{deletion("readings", `conversation = ?1`)},
}, {
	name:   "calls",
	forget: []rowChange{deletion("calls", `conversation = ?1 AND exchange = 0`)},
	expire: []rowChange{deletion("calls", `exchange != 0 AND at < ?1 AND burst NOT IN (SELECT burst FROM dead_letters)`)},
}, {
	name: "facts", moves: true,
	forget: []rowChange{deletion("facts", `conversation = ?1`)},
}, {
	name: "list_items", moves: true,
	forget: []rowChange{deletion("list_items", `conversation = ?1`)},
}, {
	name: "reminders", moves: true,
	forget: []rowChange{deletion("reminders", `conversation = ?1`)},
	expire: []rowChange{{`UPDATE reminders SET said = ''`, `SELECT id FROM reminders WHERE said != '' AND last_at < ?1`}},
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
