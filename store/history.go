package store

import "slices"

// Memory is what a conversation's past brings to a prompt.
type Memory struct {
	Summary     string
	SummaryTurn int64     // the last turn that the summary stands for
	History     []Message // the turns after it, oldest first
	Trimmed     bool      // older turns did not fit
}

// Recall returns the summary, and the latest whole turns that fit in size
// bytes. The last turn is returned however large it is.
func (tx *Tx) Recall(conversation int64, size int) (m Memory) {
	tx.query(`SELECT summary, summary_turn FROM conversations WHERE id = ?`, conversation).one(&m.Summary, &m.SummaryTurn)
	m.History, m.Trimmed = wholeTurns(size-len(m.Summary), tx.query(selectMessages+`
		WHERE conversation = ? AND state = 'history' AND turn > ? ORDER BY turn DESC, id DESC`, conversation, m.SummaryTurn))
	slices.Reverse(m.History)
	return m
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
		if len(turns) > 0 && m.Turn != turns[len(turns)-1].Turn {
			whole = len(turns)
		}
		if size -= m.Size(); size < 0 && whole > 0 {
			return turns[:whole], true
		}
		turns = append(turns, m)
	}
	return turns, false
}

// Overheard returns the stored group talk, oldest first.
func (tx *Tx) Overheard(conversation int64) []Message {
	return slices.Collect(tx.query(selectMessages+` INDEXED BY messages_context
		WHERE conversation = ? AND state = 'context' ORDER BY id`, conversation).messages)
}

// SaveSummary replaces the summary that stood for the turns up to from with
// one that reaches through. It reports false if that one has been replaced or erased.
func (tx *Tx) SaveSummary(conversation, from, through int64, summary string) bool {
	return tx.exec(`UPDATE conversations SET summary = ?, summary_turn = ? WHERE id = ? AND summary_turn = ?`,
		summary, through, conversation, from) > 0
}
