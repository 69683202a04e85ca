package store

import (
	"cmp"
	"math"
	"slices"
)

// Memory is what a conversation's past brings to a prompt.
type Memory struct {
	Summary     string
	SummaryTurn int64     // the last turn that the summary stands for
	History     []Message // the turns after it, oldest first
	Trimmed     bool      // older turns did not fit
	Calls       []Call    // of those turns, and the effects of bursts between them that got no answer
	Readings    []Reading // of the last few turns
	Facts       []Fact
}

// RemindersInExchange is how many reminders count as a part of the exchange before them, so that they do not take its place as the last.
const RemindersInExchange = 3

// Recall returns the summary, and the latest whole turns that fit in size
// bytes. The last turn is returned however large it is.
func (tx *Tx) Recall(conversation int64, size int) (m Memory) {
	var cut int64
	var journal, facts bool
	tx.query(`SELECT summary, summary_turn, cut_turn, `+hasJournal+`, EXISTS (SELECT 1 FROM facts WHERE conversation = c.id)
		FROM conversations AS c WHERE id = ?`, conversation).one(&m.Summary, &m.SummaryTurn, &cut, &journal, &facts)
	after := max(m.SummaryTurn, cut)
	m.History, m.Trimmed = wholeTurns(size-len(m.Summary), tx.query(selectMessages+`
		WHERE conversation = ? AND state = 'history' AND turn > ? ORDER BY turn DESC, id DESC`, conversation, after))
	slices.Reverse(m.History)
	if m.Trimmed {
		after = m.History[0].Turn - 1
	}
	m.Trimmed = m.Trimmed || cut > m.SummaryTurn
	if journal {
		m.Calls = tx.calls(`conversation = ? AND turn > ?`, conversation, after)
		m.Readings = tx.readings(`conversation = ? AND turn > ?`, conversation, after)
	}
	if facts {
		m.Facts = tx.Facts(conversation)
	}
	return m
}

// Cut keeps the turns up to through out of later prompts, until a summary stands for them.
func (tx *Tx) Cut(conversation, through int64) {
	tx.exec(`UPDATE conversations SET cut_turn = ?1 WHERE id = ?2 AND cut_turn < ?1`, through, conversation)
}

// Past returns up to limit messages of the history, newest first, also those from before a fresh start.
// To go on, give the Turn and ID of the last one in before. Its zero value starts at the newest.
func (tx *Tx) Past(conversation int64, before Message, limit int) []Message {
	return slices.Collect(tx.query(selectMessages+` WHERE conversation = ? AND state = 'history' AND (turn, id) < (?, ?) ORDER BY turn DESC, id DESC LIMIT ?`,
		conversation, cmp.Or(before.Turn, math.MaxInt64), before.ID, limit).messages)
}

// Oldest returns the first whole turns between two others, as many as fit in size bytes but at least one.
func (tx *Tx) Oldest(conversation, after, before int64, size int) []Message {
	turns, _ := wholeTurns(size, tx.query(selectMessages+`
		WHERE conversation = ? AND state = 'history' AND turn > ? AND turn < ? ORDER BY turn, id`, conversation, after, before))
	return turns
}

func wholeTurns(size int, r result) (turns []Message, more bool) {
	whole := 0
	for m := range r.messages {
		onlyReminders := whole == 0 && len(turns) > 0 && len(turns) <= RemindersInExchange && turns[len(turns)-1].Reminder
		if len(turns) > 0 && m.Turn != turns[len(turns)-1].Turn && !onlyReminders {
			whole = len(turns)
		}
		size -= m.Size()
		if size < 0 && whole > 0 {
			return turns[:whole], true
		}
		turns = append(turns, m)
	}
	return turns, false
}

// nextTurn numbers a new turn of the history.
func (tx *Tx) nextTurn(conversation int64) (turn int64) {
	tx.query(`UPDATE conversations SET last_turn = last_turn + 1 WHERE id = ? RETURNING last_turn`, conversation).one(&turn)
	return turn
}

// RecordReminder adds a reminder that has just arrived to the history, as a turn of its own. The caller
// then marks it as Sent. It does nothing for one that is marked already, or that has been erased meanwhile.
func (tx *Tx) RecordReminder(s *Send, personsName, stamp string) {
	var conversation int64 // the chat may have moved since the claim
	if tx.query(`SELECT conversation FROM outbox WHERE key = ? AND state != 'sent'`, s.Key).one(&conversation) {
		tx.exec(`INSERT INTO messages (conversation, state, turn, is_answer, is_reminder, author, author_name, text, stamp, at)
			VALUES (?, 'history', ?, 1, 1, ?, ?, ?, ?, ?)`, conversation, tx.nextTurn(conversation), s.Person, personsName, s.Text, stamp, tx.now)
		tx.exec(`UPDATE replies SET replaceable = 0 WHERE conversation = ?`, conversation) // the reminder stands after them
	}
}

// SaveSummary replaces the summary that stood for the turns up to from with
// one that reaches through. It reports false if that one has been replaced or erased.
func (tx *Tx) SaveSummary(conversation, from, through int64, summary string) bool {
	return tx.exec(`UPDATE conversations SET summary = ?, summary_turn = ? WHERE id = ? AND summary_turn = ?`,
		summary, through, conversation, from) > 0
}
