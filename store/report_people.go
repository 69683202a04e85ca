package store

import (
	"time"

	"lull/bot/contract"
)

// Spender is someone who has used the model this month. The empty Person is lull itself.
type Spender struct {
	Platform, Person, Name string
	Owner                  bool // by a code; the configuration may name others
	Today, Month           Usage
}

// Spenders lists up to limit of those who have had at least so many replies today,
// by their tokens this month, the most first. A limit of -1 means all.
func (tx Spending) Spenders(repliesToday, limit int) []Spender {
	first, last := tx.thisMonth()
	var s Spender
	return collectRows(&s, tx.query(`SELECT platform, u.person, coalesce(nullif(p.name, ''), m.name, ''), coalesce(m.is_owner, 0), replies_today, tokens_today, replies, tokens
		FROM (SELECT account, person, sum(replies) AS replies, sum(tokens) AS tokens,
				sum(iif(day = ?3, replies, 0)) AS replies_today, sum(iif(day = ?3, tokens, 0)) AS tokens_today
			FROM usage WHERE day BETWEEN ?1 AND ?2 GROUP BY account, person HAVING replies_today >= ?4 ORDER BY tokens DESC LIMIT ?5) AS u
		JOIN accounts AS a ON a.id = u.account
		LEFT JOIN people AS p ON p.account = u.account AND p.person = u.person
		LEFT JOIN members AS m ON m.account = u.account AND m.person = u.person
		ORDER BY tokens DESC, u.person`, first, last, tx.today(), repliesToday, limit).
		each(&s.Platform, &s.Person, &s.Name, &s.Owner, &s.Today.Replies, &s.Today.Tokens, &s.Month.Replies, &s.Month.Tokens))
}

// ReminderOrCall is a reminder or a tool call, with whom it is for and where.
type ReminderOrCall struct {
	ID                    int64
	Platform, Chat, Topic string
	Title, Name           string    // of the chat and the person, if they are known
	At                    time.Time // when a reminder is due, or a call was made
	Text                  string    // a reminder's text, or a call's arguments

	Repeat string // of a reminder

	Tool  string // of a call
	State contract.CallState
}

// NextReminders returns the reminders that are due first, and how many there are in all. It leaves out tasks.
func (tx Reports) NextReminders(limit int) (next []ReminderOrCall, total int) {
	const pending = ` FROM reminders WHERE NOT is_task AND NOT ` + hasEnded
	tx.query(`SELECT count(*)` + pending).one(&total)
	return tx.withPlaces(`SELECT id, conversation, person, due AS at, text, repeat, '' AS tool, '' AS state`+pending+` ORDER BY due, id LIMIT ?`,
		`r.at, r.id`, limit), total
}

// RecentCalls returns the latest tool calls that are still stored, the newest first.
func (tx Reports) RecentCalls(limit int) []ReminderOrCall {
	return tx.withPlaces(`SELECT id, conversation, person, at, arguments AS text, '' AS repeat, tool, state FROM calls WHERE `+isRemembered+` ORDER BY id DESC LIMIT ?`,
		`r.id DESC`, limit)
}

func (tx Reports) withPlaces(rows, order string, limit int) (all []ReminderOrCall) {
	var row ReminderOrCall
	var at int64
	for range tx.query(`SELECT r.id, platform, chat, topic, title, coalesce((SELECT name FROM people WHERE account = c.account AND person = r.person), ''),
			at, text, repeat, tool, state
		FROM (`+rows+`) AS r CROSS JOIN conversations AS c ON c.id = conversation CROSS JOIN accounts AS a ON a.id = c.account ORDER BY `+order, limit).
		each(&row.ID, &row.Platform, &row.Chat, &row.Topic, &row.Title, &row.Name, &at, &row.Text, &row.Repeat, &row.Tool, &row.State) {
		row.At = tx.moment(at)
		all = append(all, row)
	}
	return all
}
