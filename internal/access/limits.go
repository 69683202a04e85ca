package access

import (
	"fmt"
	"time"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/store"
)

// Spent is a budget that has run out. The zero value means that none has.
type Spent struct {
	Until   time.Time
	Replies int // the daily limit that was reached, or 0 if it is the month's tokens

	// Reserved means that the budget is not spent yet, but other work holds all that is left of it, and may give that back.
	Reserved bool
}

// Refuses reports whether work may not start now.
func (s Spent) Refuses() bool { return s != Spent{} }

// MonthSpent reports whether the month's tokens are spent.
func MonthSpent(tx store.Spending, limits contract.Limits) (_ Spent, spent bool) {
	if limits.TokensPerMonth <= 0 || tx.TokensThisMonth() < limits.TokensPerMonth {
		return Spent{}, false
	}
	return Spent{Until: monthEnd(tx.Now())}, true
}

// Console is the platform of lull chat. Whoever has the terminal counts as an owner.
const Console = "console"

// HasDailyLimit reports whether a daily limit holds on a platform, for all but the owners.
func HasDailyLimit(limits contract.Limits, platform string) bool {
	return limits.RepliesPerDay > 0 && platform != Console
}

// BudgetSpent returns the budget that keeps a person from getting an answer, if there is one.
func BudgetSpent(tx store.Spending, limits contract.Limits, account int64, person string, owner bool) (_ Spent, spent bool) {
	if month, spent := MonthSpent(tx, limits); spent {
		return month, true
	}
	day := Budget{limits, account, person, owner}.DaySpent(tx)
	return day, day.Refuses()
}

// Budget is what one person may spend.
type Budget struct {
	Limits  contract.Limits
	Account int64
	Person  string
	Owner   bool
}

func (b Budget) limitsReplies() bool { return !b.Owner && b.Limits.RepliesPerDay > 0 }

// Admit returns what keeps a turn from starting, or the zero value. Its lease then reserves one of the day's replies.
func (b Budget) Admit(tx store.Spending, lease *store.Lease) Spent {
	month, day := b.tokensSpent(tx), b.DaySpent(tx)
	switch {
	case month.Refuses() && !month.Reserved:
		return month
	case day.Refuses():
		return day
	case b.limitsReplies() && tx.Today(b.Account, b.Person).Replies+tx.RepliesReserved(b.Account, lease) >= int64(b.Limits.RepliesPerDay):
		return Spent{Reserved: true}
	}
	return month
}

// DaySpent returns the daily limit if the person has reached it, and otherwise the zero value.
func (b Budget) DaySpent(tx store.Spending) Spent {
	if !b.limitsReplies() || tx.Today(b.Account, b.Person).Replies < int64(b.Limits.RepliesPerDay) {
		return Spent{}
	}
	return Spent{Until: DayEnd(tx.Now()), Replies: b.Limits.RepliesPerDay}
}

// tokensSpent lets a call start only if tokens are left after the most that those under way may cost.
// So near the limit the calls go one at a time, and only the last one can cross it.
func (b Budget) tokensSpent(tx store.Spending) Spent {
	if b.Limits.TokensPerMonth <= 0 {
		return Spent{}
	}
	left := b.Limits.TokensPerMonth - tx.TokensThisMonth()
	if left <= 0 {
		return Spent{Until: monthEnd(tx.Now())}
	}
	return Spent{Reserved: tx.TokensReserved() >= left}
}

func monthEnd(now time.Time) time.Time {
	return time.Date(now.Year(), now.Month()+1, 1, 0, 0, 0, 0, now.Location())
}

// DayEnd returns when the daily limit starts afresh.
func DayEnd(now time.Time) time.Time {
	return time.Date(now.Year(), now.Month(), now.Day()+1, 0, 0, 0, 0, now.Location())
}

// Notice tells someone in a zone when they can be answered again.
func (s Spent) Notice(zone *time.Location) notice.Text {
	until := notice.Time(s.Until.In(zone))
	if s.Replies == 0 {
		return notice.MonthSpent.With(until)
	}
	return notice.DaySpent.With(s.Replies, until)
}

// IsNews reports true the first time that a spent budget refuses someone. The
// month's is told once to each conversation, and the day's once to each person.
func (s Spent) IsNews(tx store.Accounts, account, conversation int64, person string) bool {
	key := fmt.Sprint("tokens ", conversation)
	if s.Replies > 0 {
		key = "replies " + person
	}
	return tx.Once(account, key, s.Until)
}
