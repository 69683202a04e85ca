package store

import (
	"cmp"
	"slices"
	"time"

	"lull/bot/contract"
)

const selectMessages = `SELECT id, iif(task, '', coalesce(platform_id, '')), task, origin, is_aside, exchange, burst, author, author_name, is_forward, is_restored,
	text, quote, quote_author, quote_is_forward, files, file_texts, stamp, sent, at FROM messages`

// messages is a sequence over a result of selectMessages.
func (r result) messages(yield func(contract.Message) bool) {
	var m contract.Message
	var files, fileTexts string
	var sent, at int64
	for range r.each(&m.ID, &m.PlatformID, &m.Task, &m.Origin, &m.Aside, &m.Exchange, &m.Burst, &m.Author, &m.AuthorName, &m.Forwarded, &m.Restored,
		&m.Text, &m.Quote, &m.QuoteAuthor, &m.QuoteForwarded, &files, &fileTexts, &m.Stamp, &sent, &at) {
		m.Files = decodeList[contract.File](r.tx, files)
		m.FileTexts = decodeList[contract.Piece](r.tx, fileTexts)
		m.Sent, m.At = time.UnixMilli(sent), time.UnixMilli(at)
		if !yield(m) {
			return
		}
	}
}

func (tx Messages) waitingIn(b burst) []contract.Message {
	return slices.Collect(tx.query(selectMessages+` INDEXED BY messages_waiting
		WHERE conversation = ? AND state = 'waiting' AND burst = ? ORDER BY id`, b.conversation, b.id).messages)
}

func (tx Messages) moveWaiting(conversation, fromBurst, intoBurst int64) (moved int64) {
	return tx.exec(`UPDATE messages INDEXED BY messages_waiting SET burst = ? WHERE conversation = ? AND state = 'waiting' AND burst = ?`, intoBurst, conversation, fromBurst)
}

func (tx Messages) add(conversation int64, state string, burst int64, m contract.Message) bool {
	return tx.exec(`INSERT INTO messages (conversation, platform_id, state, burst, is_aside, author, author_name, is_forward, is_restored,
			text, quote, quote_id, quote_author, quote_is_forward, files, sent, at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		conversation, m.PlatformID, state, burst, m.Aside, m.Author, m.AuthorName, m.Forwarded, m.Restored || tx.predatesRestore(m.Sent),
		m.Text, m.Quote, m.QuoteID, m.QuoteAuthor, m.QuoteForwarded, encodeList(m.Files), m.Sent.UnixMilli(), tx.now) > 0
}

// Arrive stores a message that is owed an answer, raises its burst's version and
// sets its timer. It reports false, and changes nothing, for one seen before.
func (tx Messages) Arrive(conversation int64, m contract.Message) bool {
	return tx.ArriveCrossing(conversation, m, Reply{})
}

// ArriveCrossing is Arrive for a message that crossed a Replaceable reply. If
// it begins a burst, that burst's turn may Replace the reply.
func (tx Messages) ArriveCrossing(conversation int64, m contract.Message, crossed Reply) bool {
	b, earlier := Bursts(tx).open(conversation, m.Author)
	if !tx.add(conversation, "waiting", b.id, m) {
		return false
	}
	if crossed.Replaceable && b.version == 0 && len(earlier) == 0 {
		b.replaces, b.restarts = crossed.key, crossed.restarts+1
	}
	for _, ahead := range earlier {
		Bursts(tx).bringForward(ahead)
	}
	Bursts(tx).restartWindow(b, m.Author)
	tx.activity.Messages++
	return true
}

// KeepKey stores only a message's key, and reports whether that is new.
func (tx Messages) KeepKey(conversation int64, m contract.Message) bool {
	return tx.add(conversation, "erased", 0, contract.Message{PlatformID: m.PlatformID, Sent: m.Sent})
}

type stored struct {
	id, letter, burst, exchange int64
	state, text, files          string
	aside                       bool
}

func (tx Messages) find(conversation int64, platformID string) (s stored, found bool) {
	found = tx.query(`SELECT id, letter, burst, exchange, state, text, files, is_aside FROM messages WHERE conversation = ? AND platform_id = ?`,
		conversation, platformID).one(&s.id, &s.letter, &s.burst, &s.exchange, &s.state, &s.text, &s.files, &s.aside)
	return s, found
}

// Has reports whether a message, or at least its key, is stored.
func (tx Messages) Has(conversation int64, platformID string) bool {
	_, found := tx.find(conversation, platformID)
	return found
}

// Edit gives a message a new text. It reports false if no such message is stored. Other talk
// that is now addressed to lull is forgotten and reported so too, so that it can arrive as new.
func (tx Messages) Edit(conversation int64, m contract.Message) (known bool) {
	old, found := tx.find(conversation, m.PlatformID)
	if old.text != m.Text {
		tx.reviseQuotes(conversation, m.PlatformID, m.Text)
	}
	nowAddressed := (old.aside || old.state == "context") && !m.Aside
	files := decodeList[contract.File](tx.transaction, old.files)
	switch {
	case !found:
		return false
	case nowAddressed && (old.state == "context" || old.state == "erased"):
		tx.exec(`DELETE FROM messages WHERE id = ?`, old.id)
		return false
	case old.state == "erased", old.text == m.Text && !nowAddressed && slices.EqualFunc(files, m.Files, looksAlike):
		return true
	}
	if slices.EqualFunc(files, m.Files, isSameFile) {
		m.Files = files // the journal knows them by these references
	} else {
		tx.eraseReadings(`id = ?`, old.id)
	}
	tx.exec(`UPDATE messages SET text = ?, files = ?, is_aside = is_aside AND ? WHERE id = ?`, m.Text, encodeList(m.Files), m.Aside, old.id)
	tx.changed(conversation, old)
	return true
}

// looksAlike leaves out the reference, which can change without an edit.
func looksAlike(a, b contract.File) bool {
	a.Ref = b.Ref
	return a == b
}

// isSameFile goes by the name and the size where there is a size, because a platform may refer to one file in several ways.
func isSameFile(a, b contract.File) bool {
	if a.Size > 0 {
		a.Ref = b.Ref
	}
	return a == b
}

// Delete erases a message that its author removed.
func (tx Messages) Delete(conversation int64, platformID string) {
	tx.reviseQuotes(conversation, platformID, "")
	for _, old := range tx.earlierForms(conversation, platformID) {
		tx.delete(conversation, old)
	}
	if old, found := tx.find(conversation, platformID); found {
		tx.delete(conversation, old)
	}
}

func (tx Messages) delete(conversation int64, old stored) {
	if b, found := Bursts(tx).get(conversation, old.burst); found {
		Questions(tx).unqueue(b) // first, because erasing its call loses the question's key
	}
	tx.erase(`id = ?`, old.id)
	tx.changed(conversation, old)
}

// changed restarts the window of a burst that is to answer the message, or updates its dead letter.
func (tx Messages) changed(conversation int64, old stored) {
	tx.eraseOldWords(conversation, old)
	switch old.state {
	case "waiting":
		if b, found := Bursts(tx).get(conversation, old.burst); found {
			Bursts(tx).restartWindow(b, "")
		}
	case "history": // a burst that crossed its reply may be answering it again
		for _, b := range Bursts(tx).list(selectBursts+` WHERE conversation = ?1 AND replaces IN (SELECT key FROM replies WHERE conversation = ?1 AND exchange = ?2)`, conversation, old.exchange) {
			Bursts(tx).restartWindow(b, "")
		}
	case "dead":
		Letters(tx).copyPayload(conversation, old.letter)
	}
}

// Awaits reports whether a person has an unanswered message that is no newer than sent.
// One that waits for their yes does not count, as they may talk to others meanwhile.
// Neither does an aside that waits for a retry.
func (tx Messages) Awaits(conversation int64, author string, sent time.Time) bool {
	return tx.query(`SELECT 1 FROM messages INDEXED BY messages_waiting
		WHERE conversation = ? AND state = 'waiting' AND author = ? AND sent <= ? AND NOT task
			AND burst NOT IN (SELECT burst FROM bursts WHERE conversation = ?1 AND (question != 0 OR is_aside AND retry_at != 0))`, conversation, author, sent.UnixMilli()).exists()
}

// TextLength returns how many characters a message has, and whether it is still
// to be answered. It reports false for one that is not stored, or only overheard.
func (tx Messages) TextLength(conversation int64, platformID string) (chars int, waiting, found bool) {
	found = tx.query(`SELECT length(text), state = 'waiting' FROM messages WHERE conversation = ? AND platform_id = ? AND state != 'context'`,
		conversation, platformID).one(&chars, &waiting)
	return chars, waiting, found
}

// AskAgain takes the latest answer out of the history and makes its burst wait
// again. It reports false unless the person took part in that burst.
func (tx Messages) AskAgain(conversation int64, person string) bool {
	var exchange int64
	tx.query(`SELECT exchange FROM messages WHERE conversation = ?1 AND state = 'history' AND origin != 'lull'
		AND exchange > (SELECT summary_through FROM conversations WHERE id = ?1) ORDER BY exchange DESC`, conversation).one(&exchange)
	const inExchange = ` WHERE conversation = ? AND state = 'history' AND exchange = ?`
	if !tx.query(`SELECT 1 FROM messages`+inExchange+` AND origin = 'person' AND author = ?`, conversation, exchange, person).exists() {
		return false
	}
	tx.exec(eraseWords+inExchange+` AND origin != 'person'`, conversation, exchange)
	tx.exec(`UPDATE calls SET said = '' WHERE conversation = ? AND exchange = ?`, conversation, exchange) // it was a part of that answer
	tx.exec(`UPDATE messages SET is_aside = 0`+inExchange, conversation, exchange)                        // asking again shows whom it was for
	tx.requeue(conversation, tx.query(selectMessages+inExchange+` ORDER BY id`, conversation, exchange))
	return true
}

// requeue makes the messages of a result wait again, as the newest.
func (tx Messages) requeue(conversation int64, r result) {
	messages := slices.Collect(r.messages)
	var lines []string
	bursts := map[string]int64{}
	for _, m := range messages {
		line := lineOf(m)
		if bursts[line] == 0 {
			lines = append(lines, line)
			bursts[line] = cmp.Or(m.Burst, newBurstID()) // messages from format 1 have no burst, and may have several authors
		}
		tx.exec(`UPDATE messages SET id = (SELECT max(id) + 1 FROM messages), state = 'waiting', exchange = 0, letter = 0, burst = ?,
			file_texts = '', stamp = '', at = ? WHERE id = ?`, bursts[line], tx.now, m.ID)
	}
	for _, line := range lines {
		Bursts(tx).resume(conversation, line, bursts[line])
	}
}
