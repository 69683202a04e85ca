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
}

// MonthSpent reports whether the month's tokens are spent.
func MonthSpent(tx store.Spending, limits contract.Limits) (_ Spent, spent bool) {
	if limits.TokensPerMonth <= 0 || tx.TokensThisMonth() < limits.TokensPerMonth {
		return Spent{}, false
	}
	now := tx.Now()
	return Spent{Until: time.Date(now.Year(), now.Month()+1, 1, 0, 0, 0, 0, now.Location())}, true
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
	if owner || limits.RepliesPerDay <= 0 || tx.Today(account, person).Replies < int64(limits.RepliesPerDay) {
		return Spent{}, false
	}
	return Spent{Until: DayEnd(tx.Now()), Replies: limits.RepliesPerDay}, true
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
