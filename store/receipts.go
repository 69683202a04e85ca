package store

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
	follow := follower{tx: tx}
	var r Receipt
	var conversation int64
	var messages, part string
	for range tx.query(`SELECT letter, is_drop, conversation, messages, part FROM receipts WHERE `+where+` ORDER BY id`, args...).
		each(&r.Letter, &r.Dropped, &conversation, &messages, &part) {
		if part != "" {
			r.Fate = tx.fateOfParts(`key = ?`, part)
		} else {
			r.Fate = follow.messages(conversation, messages)
		}
		all = append(all, r)
	}
	return all
}

// follower traces replayed messages up to the delivery of their answer.
type follower struct {
	tx       Receipts
	answered map[messageKey]bool // the messages that a sent part follows; read once, since no index leads to them
}

type messageKey struct {
	conversation int64
	platformID   string
}

// messages takes a JSON list of IDs, and returns the fate of the first message that is not erased.
func (f *follower) messages(conversation int64, ids string) (fate Fate) {
	tx := f.tx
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
		fate = f.answer(conversation, m.exchange)
	}
	return fate
}

func (f *follower) answer(conversation, exchange int64) Fate {
	const asked = `SELECT platform_id FROM messages WHERE conversation = ?1 AND state = 'history' AND exchange = ?2 AND platform_id IS NOT NULL`
	fate := f.tx.fateOfParts(`id IN (SELECT id FROM outbox WHERE conversation = ?1 AND `+unsent+`
			UNION ALL SELECT outbox.id FROM dead_letters AS d CROSS JOIN outbox ON key = payload ->> 'key' WHERE d.conversation = ?1)
		AND NOT `+isNotice+` AND follows IN (`+asked+`)`, conversation, exchange)
	if fate != (Fate{}) {
		return fate
	}
	for _, id := range column[string](f.tx.query(asked, conversation, exchange)) {
		fate.Delivered = fate.Delivered || f.wasAnswered(messageKey{conversation, id})
	}
	return fate
}

func (f *follower) wasAnswered(message messageKey) bool {
	if f.answered == nil {
		f.answered = map[messageKey]bool{}
		var k messageKey
		for range f.tx.query(`SELECT conversation, follows FROM outbox
			WHERE state = 'sent' AND role = 'answer' AND conversation IN (SELECT conversation FROM receipts)`).each(&k.conversation, &k.platformID) {
			f.answered[k] = true
		}
	}
	return f.answered[message]
}

// fateOfParts returns the fate of the part that has fared worst.
func (tx Receipts) fateOfParts(where string, args ...any) (f Fate) {
	tx.query(`SELECT `+unsent+`, state = 'sent', letter,
			coalesce((SELECT error FROM dead_letters WHERE id = letter), attempts ->> '$[#-1].error', '')
		FROM outbox WHERE `+where+` ORDER BY letter = 0, id`, args...).one(&f.Waiting, &f.Delivered, &f.Letter, &f.Error)
	return f
}
