package store

import (
	"strings"

	"lull/bot/contract"
	"lull/internal/clip"
)

// searchTool is the tool whose results quote the history.
const searchTool = "search_history"

// eraseOldWords takes the words that a message has just lost, by an edit or its deletion, out of the copies that lull has made.
func (tx Messages) eraseOldWords(conversation int64, old stored) {
	var now stored
	tx.query(`SELECT state, text, files FROM messages WHERE id = ?`, old.id).one(&now.state, &now.text, &now.files)
	if strings.Contains(now.text, old.text) && now.files == old.files {
		return
	}
	if old.state == "history" {
		tx.exec(`UPDATE messages SET file_texts = '' WHERE id = ? AND files != ?`, old.id, old.files)
		Journal(tx).dropReads(conversation, searchTool, old.exchange)
		History(tx).revise(conversation, old.exchange)
	}
	if now.state == "erased" {
		Journal(tx).eraseEffects(conversation, old)
	}
	tx.reviseQuotes(conversation, old, now.text)
	var opening string
	if tx.query(`SELECT opening FROM conversations WHERE id = ?`, conversation).one(&opening) && quotes(opening, old.text) {
		tx.exec(`UPDATE conversations SET `+noOpening+` WHERE id = ?`, conversation)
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

// reviseQuotes gives the later messages that quote one its new text.
func (tx Messages) reviseQuotes(conversation int64, old stored, text string) {
	const growth = 100    // how many characters longer than before a quote may get
	const searched = 2000 // quotes, so that changing a very old message holds nobody up
	type quoting struct {
		id, letter   int64
		state, quote string
	}
	var q quoting
	var outdated []quoting
	for range tx.query(`SELECT id, letter, state, quote FROM messages INDEXED BY messages_quoting WHERE conversation = ? AND quote != '' AND id > ?
		ORDER BY id LIMIT ?`, conversation, old.id, searched).each(&q.id, &q.letter, &q.state, &q.quote) {
		if quotes(q.quote, old.text) && !strings.Contains(text, withoutName(q.quote)) {
			outdated = append(outdated, q)
		}
	}
	for _, q := range outdated {
		revised := ""
		if text != "" {
			revised = strings.TrimSuffix(q.quote, withoutName(q.quote)) + clip.Chars(text, len([]rune(q.quote))+growth)
		}
		tx.exec(`UPDATE messages SET quote = ?1, quote_author = iif(?1 = '', '', quote_author) WHERE id = ?2`, revised, q.id)
		if q.state == "dead" {
			Letters(tx).copyPayload(conversation, q.letter)
		}
	}
}

// withoutName cuts off the author's name, with which the adapters begin a quote.
func withoutName(quote string) string {
	if _, words, named := strings.Cut(quote, ": "); named {
		return words
	}
	return quote
}

// quotes reports whether a quote was taken from a text. It goes by the beginnings, because
// a quote may be a selection, be cut short, or have a note on the message's files added.
func quotes(quote, text string) bool {
	const telling = 40 // bytes
	words, text := oneLine(withoutName(quote)), oneLine(text)
	if words == "" || text == "" {
		return false
	}
	isSelection := strings.Contains(text, words[:min(len(words), telling)])
	return isSelection || len(text) >= telling/2 && strings.Contains(oneLine(quote), text[:min(len(text), telling)])
}

// rewrittenExchanges is how far back a summary is written anew. All of a long history would cost too many tokens.
const rewrittenExchanges = 200

// revise drops the summary if it stands for an exchange that has lost words. After the next turn it is written anew.
func (tx History) revise(conversation, exchange int64) {
	tx.exec(`UPDATE conversations SET revision = revision + 1 WHERE id = ?`, conversation)
	tx.exec(`UPDATE conversations SET `+noSummary+`, cut_through = max(cut_through, summary_through), summary_through = max(afresh_through, summary_through - ?3)
		WHERE id = ?1 AND summary != '' AND summary_through >= ?2`, conversation, exchange, rewrittenExchanges)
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
