package store

import "sync"

// Receipt says that a dead letter was replayed or dropped, by whatever means, and what has come of that.
type Receipt struct {
	Letter  int64
	Dropped bool
	Fate    Fate // of a replay
}

// Fate is what has become of replayed work. The zero value means that it was stopped or erased.
type Fate struct {
	Waiting   bool
	Delivered bool
	Letter    int64  // its dead letter, if it has one again; the old one if a limit refused it
	Error     string // that letter's error, or else that of the last try
}

func (tx Receipts) add(letter int64, isDrop bool) {
	tx.exec(`INSERT INTO receipts (letter, is_drop, conversation, messages, part, at)
		SELECT id, ?2, coalesce(conversation, 0), (SELECT json_group_array(value ->> 'id') FROM json_each(payload, '$.messages')),
			coalesce(payload ->> 'key', ''), ?3
		FROM dead_letters WHERE id = ?1`, letter, isDrop, tx.now)
}

// Newest returns the latest receipt's number. Those of one transaction follow one another.
func (tx Receipts) Newest() (number int64) {
	tx.query(`SELECT coalesce(max(id), 0) FROM receipts`).one(&number)
	return number
}

// Between returns the receipts with a number from first to last. They are kept as long as the records of sent parts.
func (tx Receipts) Between(first, last int64) []Receipt {
	return tx.list(`id BETWEEN ? AND ?`, first, last)
}

// For returns the latest receipt for a letter, if there is one.
func (tx Receipts) For(letter int64) (Receipt, bool) {
	for _, receipt := range tx.list(`id = (SELECT max(id) FROM receipts WHERE letter = ?)`, letter) {
		return receipt, true
	}
	return Receipt{}, false
}

func (tx Receipts) list(where string, args ...any) (all []Receipt) {
	delivered := sync.OnceValue(tx.deliveredExchanges) // no index leads to sent parts, so they are read at most once
	var r Receipt
	var conversation int64
	var messages, part string
	for range tx.query(`SELECT letter, is_drop, conversation, messages, part FROM receipts WHERE `+where+` ORDER BY id`, args...).
		each(&r.Letter, &r.Dropped, &conversation, &messages, &part) {
		if part != "" {
			r.Fate = tx.fateOfParts(`key = ?`, part)
		} else {
			r.Fate = tx.fateOfMessages(conversation, messages, delivered)
		}
		all = append(all, r)
	}
	return all
}

type exchangeKey struct{ conversation, exchange int64 }

// fateOfMessages takes a JSON list of IDs, and traces the first message that is not erased up to the delivery of its answer.
func (tx Receipts) fateOfMessages(conversation int64, ids string, delivered func() map[exchangeKey]bool) (fate Fate) {
	var m stored
	tx.query(`SELECT state, letter, burst, exchange FROM json_each(?2) AS j CROSS JOIN messages ON conversation = ?1 AND platform_id = j.value
		WHERE state != 'erased'`, conversation, ids).one(&m.state, &m.letter, &m.burst, &m.exchange)
	switch m.state {
	case "waiting":
		fate.Waiting = true
		tx.query(`SELECT coalesce(attempts ->> '$[#-1].error', '') FROM bursts WHERE conversation = ? AND burst = ?`, conversation, m.burst).one(&fate.Error)
	case "dead":
		tx.query(`SELECT id, error FROM dead_letters WHERE id = ?`, m.letter).one(&fate.Letter, &fate.Error)
	case "history":
		fate = tx.fateOfParts(undeliveredAnswer, conversation, m.exchange)
		if fate == (Fate{}) {
			fate.Delivered = delivered()[exchangeKey{conversation, m.exchange}]
		}
	}
	return fate
}

// undeliveredAnswer selects the unsent and the dead parts of the answer in conversation ?1 and exchange ?2.
var undeliveredAnswer = `id IN (SELECT id FROM outbox WHERE conversation = ?1 AND ` + unsent + `
		UNION ALL SELECT outbox.id FROM dead_letters AS d CROSS JOIN outbox ON key = payload ->> 'key' WHERE d.conversation = ?1)
	AND NOT ` + isNotice + ` AND follows IN (SELECT platform_id FROM messages WHERE conversation = ?1 AND state = 'history' AND exchange = ?2)`

// deliveredExchanges returns the exchanges whose answer has a sent part, in the conversations that have a receipt.
func (tx Receipts) deliveredExchanges() map[exchangeKey]bool {
	delivered := map[exchangeKey]bool{}
	var k exchangeKey
	for range tx.query(`SELECT m.conversation, exchange FROM outbox AS o CROSS JOIN messages AS m ON m.conversation = o.conversation AND m.platform_id = follows
		WHERE o.state = 'sent' AND role = 'answer' AND o.conversation IN (SELECT conversation FROM receipts)`).each(&k.conversation, &k.exchange) {
		delivered[k] = true
	}
	return delivered
}

// fateOfParts returns the fate of the part that has fared worst.
func (tx Receipts) fateOfParts(where string, args ...any) (f Fate) {
	tx.query(`SELECT `+unsent+`, state = 'sent', letter,
			coalesce((SELECT error FROM dead_letters WHERE id = letter), attempts ->> '$[#-1].error', '')
		FROM outbox WHERE `+where+` ORDER BY letter = 0, id`, args...).one(&f.Waiting, &f.Delivered, &f.Letter, &f.Error)
	return f
}
