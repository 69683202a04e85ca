// Package replay holds the one rule for which dead letters may be replayed.
// The page, the command line and the chat commands all go by it.
package replay

import (
	"slices"
	"time"

	"lull/bot/contract"
	"lull/store"
)

// Rules are what a replay must keep to.
type Rules struct {
	Limits contract.Limits

	// Access has the lists by platform. For a platform that is missing, those that were in force last hold.
	Access map[string]store.Access
}

// Reason is why a letter cannot be replayed now.
type Reason int

// The reasons.
const (
	Unreadable Reason = iota + 1
	NoAccess
	MonthSpent
	DaySpent
)

// Obstacle stands in the way of a replay. The zero value means that nothing does.
type Obstacle struct {
	Reason Reason
	Until  time.Time // when a limit starts afresh
}

// Explain words an obstacle as a clause about the letter, with its time written by when.
func (o Obstacle) Explain(when func(time.Time) string) string {
	switch o.Reason {
	case Unreadable:
		return store.ErrNotReplayable.Error()
	case NoAccess:
		return "it cannot be replayed, because the person whom it is for no longer has access"
	case MonthSpent:
		return "it cannot be replayed before " + when(o.Until) + ", because this month's budget is spent"
	case DaySpent:
		return "it cannot be replayed before " + when(o.Until) + ", because its asker's daily limit has no room for it"
	}
	return ""
}

// Left is a letter that stays.
type Left struct {
	store.LetterHead
	Obstacle
}

// Plan is what replaying some letters together comes to.
type Plan struct {
	Replayed []store.LetterHead
	Left     []Left
}

// Unsure counts the replayed sends that may have arrived already.
func (p Plan) Unsure() (n int) {
	for _, letter := range p.Replayed {
		if letter.Unsure {
			n++
		}
	}
	return n
}

// Plan changes nothing. It counts each answer that an earlier letter will get against its asker's daily limit.
func (r Rules) Plan(tx *store.Tx, letters []store.LetterHead) (p Plan) {
	j := r.Judge(tx)
	for _, letter := range letters {
		if obstacle := j.Obstacle(letter); obstacle.Reason != 0 {
			p.Left = append(p.Left, Left{letter, obstacle})
			continue
		}
		j.count(letter)
		p.Replayed = append(p.Replayed, letter)
	}
	return p
}

// Replay carries the Plan out.
func (r Rules) Replay(tx *store.Tx, letters []store.LetterHead) Plan {
	plan := r.Plan(tx, letters)
	for _, letter := range plan.Replayed {
		_ = tx.Letters.Replay(letter.ID) // it was listed in this transaction
	}
	return plan
}

// Between returns the letters with an ID from first to last, in the order written.
func Between(tx *store.Tx, first, last int64) []store.LetterHead {
	return slices.DeleteFunc(tx.Letters.Heads(0), func(l store.LetterHead) bool { return l.ID < first || l.ID > last })
}
