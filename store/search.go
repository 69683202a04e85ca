package store

import (
	"cmp"
	"math"
	"slices"
	"time"

	"lull/bot/contract"
)

// Position is where a message stands in a history.
type Position struct{ Exchange, ID int64 }

// overheard stands for the exchange of a group's other talk, which a search takes for the newest.
const overheard = math.MaxInt64

// Said is the little of a message that a search scores.
type Said struct {
	Position
	At               time.Time
	AuthorName, Text string
	FileTexts        []contract.Piece // nil unless a person's own words may be among them
}

// Skim is Past for reading a whole history: it leaves out what a search does not need, above all the documents.
// The first page begins with a group's other talk.
func (tx History) Skim(conversation int64, before Position, limit int) []Said {
	page := make([]Said, 0, limit)
	var s Said
	var at int64
	var fileTexts string
	if before == (Position{}) {
		for _, m := range slices.Backward(Messages(tx).Overheard(conversation)) {
			page = append(page, Said{Position: Position{overheard, m.ID}, At: m.At, AuthorName: m.AuthorName, Text: m.Text})
		}
	}
	for range tx.query(`SELECT exchange, id, at, author_name, text, iif(instr(file_texts, '"person"'), file_texts, '') FROM messages
		WHERE conversation = ? AND state = 'history' AND (exchange, id) < (?, ?)
		AND exchange > (SELECT forgotten_through FROM conversations WHERE id = ?1) ORDER BY exchange DESC, id DESC LIMIT ?`,
		conversation, cmp.Or(before.Exchange, math.MaxInt64), before.ID, limit).each(&s.Exchange, &s.ID, &at, &s.AuthorName, &s.Text, &fileTexts) {
		s.At, s.FileTexts = time.UnixMilli(at), decodeList[contract.Piece](tx.transaction, fileTexts)
		page = append(page, s)
	}
	return page
}

// At returns the message at a position, unless it has been erased.
func (tx History) At(conversation int64, position Position) (_ contract.Message, found bool) {
	if position.Exchange == overheard {
		for m := range tx.query(selectMessages+` WHERE id = ? AND conversation = ? AND state = 'context'`, position.ID, conversation).messages {
			return m, true
		}
		return contract.Message{}, false
	}
	past := tx.Past(conversation, contract.Message{Exchange: position.Exchange, ID: position.ID + 1}, 1)
	if len(past) == 0 || past[0].ID != position.ID {
		return contract.Message{}, false
	}
	return past[0], true
}
