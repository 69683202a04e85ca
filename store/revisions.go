package store

import (
	"strings"

	"lull/bot/contract"
	"lull/internal/clip"
)

// dropQuotingReads is dropReads for the tools whose results quote messages and their documents.
func (tx Journal) dropQuotingReads(conversation, after int64) {
	for _, tool := range []string{"search_history", "read_document", "calculate"} {
		tx.dropReads(conversation, tool, after)
	}
}

// eraseOldWords takes the words that a message has just lost, by an edit or its deletion, out of the copies that lull has made.
func (tx Messages) eraseOldWords(conversation int64, old stored) {
	var now stored
	tx.query(`SELECT state, text, files FROM messages WHERE id = ?`, old.id).one(&now.state, &now.text, &now.files)
	if strings.Contains(now.text, old.text) && now.files == old.files {
		return
	}
	if old.state == "history" {
		tx.exec(`UPDATE messages SET file_texts = '' WHERE id = ? AND files != ?`, old.id, old.files)
		History(tx).revise(conversation, old.exchange)
	}
	if old.state == "history" || old.state == "context" || now.files != old.files {
		Journal(tx).dropQuotingReads(conversation, max(old.exchange-1, 0))
	}
	if now.state == "erased" {
		Journal(tx).eraseEffects(conversation, old)
	}
	tx.oweScrub()
}

// eraseEffects erases the words in a burst's effects once none of its messages is left.
// Until then the burst may be answered again, and the model must know what has been done.
func (tx Journal) eraseEffects(conversation int64, deleted stored) {
	if tx.query(`SELECT 1 FROM messages WHERE conversation = ?1 AND state = 'history' AND exchange = ?2 AND origin = 'person'
		UNION ALL SELECT 1 FROM messages INDEXED BY messages_waiting WHERE conversation = ?1 AND state = 'waiting' AND burst = ?3
		UNION ALL SELECT 1 FROM messages WHERE state = 'dead' AND letter = ?4`, conversation, deleted.exchange, deleted.burst, deleted.letter).exists() {
		return
	}
	for _, c := range tx.calls(`burst = ?`, deleted.burst) {
		c.Result = contract.ErasedResult
		tx.eraseCall(c)
	}
}

// earlierForms returns what the history keeps of a message that was edited while a final turn answered it.
func (tx Messages) earlierForms(conversation int64, platformID string) []stored {
	var s stored
	return collectRows(&s, tx.query(`SELECT id, burst, exchange, state, text, files FROM messages WHERE conversation = ? AND edited_id = ? AND edited_id != ''`,
		conversation, platformID).each(&s.id, &s.burst, &s.exchange, &s.state, &s.text, &s.files))
}

// reviseQuotes gives the messages that quote one its new text, unless that still has their words.
func (tx Messages) reviseQuotes(conversation int64, platformID, text string) {
	const growth = 100 // how many characters longer than before a quote may get
	type quoting struct {
		id, letter, exchange int64
		state, quote         string
	}
	var row quoting
	for _, q := range collectRows(&row, tx.query(`SELECT id, letter, exchange, state, quote FROM messages WHERE conversation = ? AND quote_id = ? AND quote_id != ''`,
		conversation, platformID).each(&row.id, &row.letter, &row.exchange, &row.state, &row.quote)) {
		words, revised := withoutName(q.quote), ""
		if text != "" {
			revised = strings.TrimSuffix(q.quote, words) + clip.Chars(text, len([]rune(q.quote))+growth)
		}
		if strings.Contains(text, words) || revised == q.quote {
			continue
		}
		tx.exec(`UPDATE messages SET quote = ? WHERE id = ?`, revised, q.id)
		switch q.state {
		case "dead":
			Letters(tx).copyPayload(conversation, q.letter)
		case "history":
			History(tx).revise(conversation, q.exchange)
		}
		tx.oweScrub()
	}
}

// withoutName cuts off the author's name, with which the adapters begin a quote.
func withoutName(quote string) string {
	if _, words, named := strings.Cut(quote, ": "); named {
		return words
	}
	return quote
}

// rewrittenExchanges is how far back a summary is written anew. All of a long history would cost too many tokens.
const rewrittenExchanges = 200

// revise drops the summary if it stands for an exchange that has lost words. After the next turn it is written anew.
func (tx History) revise(conversation, exchange int64) {
	tx.exec(`UPDATE conversations SET revision = revision + 1 WHERE id = ?`, conversation)
	tx.exec(`UPDATE conversations SET `+noSummary+`, cut_through = max(cut_through, summary_through), summary_through = max(afresh_through, summary_through - ?3)
		WHERE id = ?1 AND summary != '' AND ?2 BETWEEN afresh_through + 1 AND summary_through`, conversation, exchange, rewrittenExchanges)
}

// Revision changes whenever words are taken out of a history. A summary that was begun before then must not be saved.
func (tx History) Revision(conversation int64) (revision int64) {
	tx.query(`SELECT revision FROM conversations WHERE id = ?`, conversation).one(&revision)
	return revision
}

// EraseOpening erases the opening of the thread that was made from a message, if there is one. A thread has its message's ID.
func (tx Conversations) EraseOpening(account int64, message string) {
	if tx.exec(`UPDATE conversations SET `+noOpening+` WHERE account = ? AND chat = ? AND opening != ''`, account, message) > 0 {
		tx.oweScrub()
	}
}
