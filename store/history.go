package store

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"lull/bot/contract"
)

// Recall returns the summary, and the latest whole exchanges that fit in size
// bytes. The last exchange is returned however large it is.
func (tx History) Recall(conversation int64, size int) (m contract.Memory) {
	var cut int64
	var authors string
	var journal, facts bool
	tx.query(`SELECT summary, iif(summary = '', '', summary_authors), summary_through, cut_through, `+hasJournal+`, EXISTS (SELECT 1 FROM facts WHERE conversation = c.id)
		FROM conversations AS c WHERE id = ?`, conversation).one(&m.Summary, &authors, &m.SummaryThrough, &cut, &journal, &facts)
	m.SummaryAuthors = strings.Fields(authors)
	after := max(m.SummaryThrough, cut)
	m.History, m.Trimmed = wholeExchanges(size-len(m.Summary), tx.query(selectMessages+`
		WHERE conversation = ? AND state = 'history' AND exchange > ? ORDER BY exchange DESC, id DESC`, conversation, after))
	slices.Reverse(m.History)
	if m.Trimmed {
		after = m.History[0].Exchange - 1
	}
	m.Trimmed = m.Trimmed || cut > m.SummaryThrough
	if journal {
		m.Calls = Journal(tx).calls(`conversation = ? AND exchange > ?`, conversation, after)
		m.HasTexts = slices.ContainsFunc(Texts(tx).All(conversation), func(t contract.WholeText) bool {
			return t.Abridged || t.Exchange != 0 && t.Exchange <= after
		})
		m.Readings = Journal(tx).readings(`conversation = ? AND exchange > ?`, conversation, after)
	}
	if facts {
		m.Facts = Facts(tx).List(conversation)
	}
	return m
}

// Cut keeps the exchanges up to through out of later prompts, until a summary stands for them.
func (tx History) Cut(conversation, through int64) {
	tx.exec(`UPDATE conversations SET cut_through = ?1 WHERE id = ?2 AND cut_through < ?1`, through, conversation)
}

// Past returns up to limit messages of the history, newest first, also those from before a fresh start.
// To go on, give the Exchange and ID of the last one in before. Its zero value starts at the newest.
func (tx History) Past(conversation int64, before contract.Message, limit int) []contract.Message {
	return slices.Collect(tx.query(selectMessages+` WHERE conversation = ? AND state = 'history' AND (exchange, id) < (?, ?)
		AND exchange > (SELECT forgotten_through FROM conversations WHERE id = ?1) ORDER BY exchange DESC, id DESC LIMIT ?`,
		conversation, cmp.Or(before.Exchange, math.MaxInt64), before.ID, limit).messages)
}

// Exchange returns the messages and the calls of one exchange.
func (tx History) Exchange(conversation, exchange int64) contract.Memory {
	return contract.Memory{
		History: slices.Collect(tx.query(selectMessages+` WHERE conversation = ? AND state = 'history' AND exchange = ? ORDER BY id`, conversation, exchange).messages),
		Calls:   Journal(tx).calls(`conversation = ? AND exchange = ?`, conversation, exchange),
	}
}

// Oldest returns the first whole exchanges between two others, as many as fit in size bytes but at least one.
func (tx History) Oldest(conversation, after, before int64, size int) []contract.Message {
	oldest, _ := wholeExchanges(size, tx.query(selectMessages+`
		WHERE conversation = ? AND state = 'history' AND exchange > ? AND exchange < ? ORDER BY exchange, id`, conversation, after, before))
	return oldest
}

func wholeExchanges(size int, r result) (kept []contract.Message, more bool) {
	whole := 0
	for m := range r.messages {
		onlyReminders := whole == 0 && len(kept) > 0 && len(kept) <= contract.RemindersInExchange && kept[len(kept)-1].Origin == contract.FromLull
		if len(kept) > 0 && m.Exchange != kept[len(kept)-1].Exchange && !onlyReminders {
			whole = len(kept)
		}
		size -= m.Size()
		if size < 0 && whole > 0 {
			return kept[:whole], true
		}
		kept = append(kept, m)
	}
	return kept, false
}

// nextExchange numbers a new exchange of the history.
func (tx History) nextExchange(conversation int64) (number int64) {
	tx.exec(`UPDATE conversations SET last_exchange = last_exchange + 1 WHERE id = ?`, conversation)
	tx.query(`SELECT last_exchange FROM conversations WHERE id = ?`, conversation).one(&number) // RETURNING would build a temporary table
	return number
}

// RecordReminder adds a reminder that has just arrived to the history, as an exchange of its own. The caller
// then marks it as Sent. It does nothing for one that is marked already, or that has been erased meanwhile.
func (tx History) RecordReminder(s *Send, personsName, stamp string) {
	var conversation int64 // the chat may have moved since the claim
	if tx.query(`SELECT conversation FROM outbox WHERE key = ? AND state != 'sent'`, s.Key).one(&conversation) {
		tx.exec(`INSERT INTO messages (conversation, state, exchange, origin, is_forward, author, author_name, text, stamp, at)
			VALUES (?, 'history', ?, 'lull', ?, ?, ?, ?, ?, ?)`, conversation, tx.nextExchange(conversation), s.Role == Relaying, s.Person, personsName, s.Text, stamp, tx.now)
		tx.exec(`UPDATE replies SET replaceable = 0 WHERE conversation = ?`, conversation) // a replacement would appear after the reminder
	}
}

// SaveSummary replaces the summary that stood for the exchanges up to from with
// one that reaches through. It reports false if that one has been replaced or erased.
func (tx History) SaveSummary(conversation, from, through int64, summary string, authors []string) bool {
	return tx.exec(`UPDATE conversations SET summary = ?, summary_authors = ?, summary_through = ? WHERE id = ? AND summary_through = ?`,
		summary, strings.Join(authors, " "), through, conversation, from) > 0
}
