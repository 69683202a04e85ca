package access

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/store"
)

var (
	tomorrow  = time.Date(2026, 12, 16, 0, 0, 0, 0, time.UTC)
	nextMonth = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	daySpent  = Spent{Until: tomorrow, Replies: 2}
	allSpent  = Spent{Until: nextMonth}
)

func TestBudgets(t *testing.T) {
	s := newScene(t)
	s.do(func(tx *store.Tx) { tx.Spending.Charge(s.account, "ann", store.Usage{Replies: 2, Tokens: 100}) })
	today := s.now
	for _, c := range []struct {
		name   string
		limits contract.Limits
		person string
		at     time.Time
		want   Spent
	}{
		{"no limits", contract.Limits{}, "ann", today, Spent{}},
		{"under both", contract.Limits{RepliesPerDay: 3, TokensPerMonth: 101}, "ann", today, Spent{}},
		{"at the daily limit", contract.Limits{RepliesPerDay: 2}, "ann", today, daySpent},
		{"someone else's replies", contract.Limits{RepliesPerDay: 2}, "bob", today, Spent{}},
		{"yesterday's replies", contract.Limits{RepliesPerDay: 2}, "ann", tomorrow, Spent{}},
		{"someone else's tokens", contract.Limits{TokensPerMonth: 100}, "bob", tomorrow, allSpent},
		{"at both", contract.Limits{RepliesPerDay: 2, TokensPerMonth: 100}, "ann", today, allSpent},
		{"last month's tokens", contract.Limits{TokensPerMonth: 100}, "ann", nextMonth, Spent{}},
	} {
		s.now = c.at
		s.do(func(tx *store.Tx) {
			got, spent := BudgetSpent(tx.Spending, c.limits, s.account, c.person, false)
			equal(t, c.name, got, c.want)
			equal(t, c.name+", spent", spent, c.want != Spent{})
			_, spent = BudgetSpent(tx.Spending, c.limits, s.account, c.person, true)
			equal(t, c.name+", spent for an owner", spent, c.want == allSpent)
		})
	}
}

func TestTheConsoleHasNoDailyLimit(t *testing.T) {
	equal(t, "telegram", HasDailyLimit(contract.Limits{RepliesPerDay: 1}, "telegram"), true)
	equal(t, "telegram without a limit", HasDailyLimit(contract.Limits{}, "telegram"), false)
	equal(t, "console", HasDailyLimit(contract.Limits{RepliesPerDay: 1}, Console), false)
}

func TestASpentBudgetIsToldOnceInTheReadersZone(t *testing.T) {
	zone := time.FixedZone("East", 3600)
	equal(t, "day", daySpent.Notice(zone).String(), notice.DaySpent.With(2, "2026-12-16 01:00 (East)").String())
	equal(t, "month", allSpent.Notice(zone).String(), notice.MonthSpent.With("2027-01-01 01:00 (East)").String())

	s := newScene(t)
	s.do(func(tx *store.Tx) {
		for i, step := range []struct {
			spent        Spent
			conversation int64
			person       string
			isNews       bool
		}{
			{daySpent, 1, "ann", true},
			{daySpent, 2, "ann", false},
			{daySpent, 1, "bob", true},
			{allSpent, 1, "ann", true},
			{allSpent, 1, "bob", false},
			{allSpent, 2, "ann", true},
		} {
			equal(t, fmt.Sprint("step ", i), step.spent.IsNews(tx.Accounts, s.account, step.conversation, step.person), step.isNews)
		}
	})
}

// message has letters of two bytes, since the limit counts characters.
func message(id string, chars int) contract.Message {
	return contract.Message{PlatformID: id, Author: "ann", Content: contract.Content{Text: strings.Repeat("é", chars)}}
}

func (s *scene) room(tx *store.Tx, chars int) Room {
	return Room{Account: s.account, Conversation: tx.Conversations.Open(s.account, contract.Chat{ID: "ann"}), Chars: chars}
}

func TestRoomForWaitingText(t *testing.T) {
	aside, quoting := message("aside", 11), message("quoting", 1)
	aside.Aside, quoting.Quote = true, "four"
	s := newScene(t)
	s.do(func(tx *store.Tx) {
		room := s.room(tx, 10)
		for _, step := range []struct {
			name string
			m    contract.Message
			fits bool
			why  notice.Text
		}{
			{"too long by itself", message("long", 11), false, notice.TooLong.With(10)},
			{"the same again", message("long", 11), false, nil},
			{"too long, and perhaps not for lull", aside, false, nil},
			{"short", message("short", 6), true, nil},
			{"too long with its quote", quoting, false, notice.TooMuchWaiting.Text()},
			{"a second one too many", message("more", 5), false, nil},
			{"up to the limit", message("last", 4), true, nil},
		} {
			fits, why := room.Takes(tx, step.m)
			equal(t, step.name, fits, step.fits)
			equal(t, step.name, why.String(), step.why.String())
			if fits {
				tx.Messages.Arrive(room.Conversation, step.m)
			}
		}
	})
}

func TestRoomWithoutALimitStillBoundsTheMessages(t *testing.T) {
	s := newScene(t)
	s.do(func(tx *store.Tx) {
		room := s.room(tx, 0)
		for i := range maxWaitingMessages - 1 {
			tx.Messages.Arrive(room.Conversation, message(fmt.Sprint(i), 1))
		}
		last := message("last", 100_000)
		fits, _ := room.Takes(tx, last)
		equal(t, "the last one fits", fits, true)
		tx.Messages.Arrive(room.Conversation, last)
		fits, _ = room.Takes(tx, message("further", 1))
		equal(t, "a further one fits", fits, false)
	})
}

func TestRoomForEdits(t *testing.T) {
	s := newScene(t)
	s.do(func(tx *store.Tx) {
		conversation := s.room(tx, 0).Conversation
		tx.Messages.Arrive(conversation, message("answered", 3))
		tx.Leases.Commit(tx.Leases.Claim(conversation), "answer")
		tx.Messages.Arrive(conversation, message("waiting", 3))
		tx.Messages.Arrive(conversation, message("other", 4))
		for _, c := range []struct {
			name  string
			limit int
			edit  contract.Message
			fits  bool
			why   notice.Text
		}{
			{"grown up to the limit", 10, message("waiting", 6), true, nil},
			{"grown past the limit", 10, message("waiting", 7), false, notice.TooLong.With(10)},
			{"not grown, under a lowered limit", 2, message("waiting", 3), true, nil},
			{"without a limit", 0, message("waiting", 100), true, nil},
			{"answered, up to the limit", 10, message("answered", 10), true, nil},
			{"answered, past the limit", 10, message("answered", 11), false, nil},
			{"never stored", 10, message("unknown", 11), true, nil},
		} {
			fits, why := s.room(tx, c.limit).TakesEdit(tx, c.edit)
			equal(t, c.name, fits, c.fits)
			equal(t, c.name, why.String(), c.why.String())
		}
	})
}
