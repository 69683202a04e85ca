package replay

import (
	"sync"

	"lull/internal/access"
	"lull/store"
)

// Judge applies the Rules within one transaction.
type Judge struct {
	rules Rules
	tx    *store.Tx
	month func() (access.Spent, bool)
	owed  func() ledger
}

// Judge returns one that reads only what its letters need.
func (r Rules) Judge(tx *store.Tx) Judge {
	return Judge{
		rules: r, tx: tx,
		month: sync.OnceValues(func() (access.Spent, bool) { return access.MonthSpent(tx.Spending, r.Limits) }),
		owed:  sync.OnceValue(func() ledger { return newLedger(tx.Reports.OwedAnswers()) }),
	}
}

// Obstacle returns what stands in the way of replaying a letter now.
func (j Judge) Obstacle(l store.LetterHead) Obstacle {
	if l.Kind == store.KindEvent {
		return Obstacle{Reason: Unreadable}
	}
	rules, rulesKnown := j.access(l)
	// Without all the IDs that may let someone in, nothing shows that they are out.
	personKnown := l.Person != "" && (l.ScopesKnown || !l.Chat.Group)
	who := access.Who{Person: l.Person, Chat: l.Chat, Parent: l.Parent, Scopes: l.Scopes}
	if rulesKnown && personKnown && !rules.Allows(j.tx, who) {
		return Obstacle{Reason: NoAccess}
	}
	if l.Kind == store.KindSend { // it is written and paid for
		return Obstacle{}
	}
	if month, spent := j.month(); spent {
		return Obstacle{Reason: MonthSpent, Until: month.Until}
	}
	if access.HasDailyLimit(j.rules.Limits, l.Platform) && !rules.IsOwner(j.tx, l.Person) && !j.fitsToday(l) {
		return Obstacle{Reason: DaySpent, Until: access.DayEnd(j.tx.Now())}
	}
	return Obstacle{}
}

func (j Judge) access(l store.LetterHead) (_ access.Rules, known bool) {
	lists, known := j.rules.Access[l.Platform]
	if !known {
		lists, known = j.tx.Accounts.Access(l.Account)
	}
	return access.Rules{Account: l.Account, Access: lists}, known
}

func (j Judge) fitsToday(l store.LetterHead) bool {
	given := int(j.tx.Spending.Today(l.Account, l.Person).Replies)
	return given+j.owed().with(burstOf(l)) <= j.rules.Limits.RepliesPerDay
}

// count takes a letter as replayed.
func (j Judge) count(l store.LetterHead) {
	if l.Kind == store.KindTurn && j.rules.Limits.RepliesPerDay > 0 {
		j.owed().add(burstOf(l))
	}
}

func burstOf(l store.LetterHead) store.Owed {
	return store.Owed{Account: l.Account, Conversation: l.Conversation, Person: l.Person, Sealed: l.Sealed}
}

// ledger counts the answers that each asker has yet to get. Messages that join an open burst share its answer.
type ledger struct {
	answers map[asker]int
	open    map[seat]bool
}

type asker struct {
	account int64
	person  string
}

type seat struct {
	conversation int64
	person       string
}

func newLedger(bursts []store.Owed) ledger {
	l := ledger{answers: map[asker]int{}, open: map[seat]bool{}}
	for _, burst := range bursts {
		l.add(burst)
	}
	return l
}

// with returns how many answers a burst's asker would be owed if it were added.
func (l ledger) with(burst store.Owed) int {
	answers := l.answers[asker{burst.Account, burst.Person}]
	if joins := !burst.Sealed && l.open[seat{burst.Conversation, burst.Person}]; joins {
		return answers
	}
	return answers + 1
}

func (l ledger) add(burst store.Owed) {
	l.answers[asker{burst.Account, burst.Person}] = l.with(burst)
	l.open[seat{burst.Conversation, burst.Person}] = !burst.Sealed
}
