package bot

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"lull/store"
)

// maxWaitingMessages bounds a burst of messages too short for Limits.WaitingChars to matter.
const maxWaitingMessages = 1000

// hasRoomFor refuses a message that would take its conversation past the limit on waiting text.
func (r *receipt) hasRoomFor(conversation int64, m Message) bool {
	backlog, limit := r.tx.Backlog(conversation), r.options.Limits.WaitingChars
	if backlog.Messages < maxWaitingMessages && (limit == 0 || backlog.Chars+utf8.RuneCountInString(m.Text) <= limit) {
		return true
	}
	switch {
	case !r.tx.Remember(conversation, m.stored()):
	case backlog.Messages == 0:
		r.account.notify(r.tx, conversation, fmt.Sprintf("That message is too long for me: the limit is %d characters.", limit))
	case r.tx.Once(r.account.id, fmt.Sprint("backlog ", backlog.Oldest), r.tx.Now().Add(24*time.Hour)):
		r.account.notify(r.tx, conversation, "Too much is waiting here, so I'm skipping new messages until I've answered. Please send them again then.")
	}
	return false
}

// limit is a budget that has run out.
type limit struct {
	key    string // the same for as long as one notice is enough
	notice string
	until  time.Time
}

// limitFor returns the budget that keeps a person from getting an answer, or nil.
func (b *Bot) limitFor(tx *store.Tx, a *account, conversation int64, person string) *limit {
	const layout = "2 January at 15:04 MST"
	year, month, day := tx.Now().Date()
	if b.outOfTokens(tx) {
		until := time.Date(year, month+1, 1, 0, 0, 0, 0, time.Local)
		return &limit{fmt.Sprint("tokens ", conversation), "This month's budget is used up. I can answer again on " + until.Format(layout) + ".", until}
	}
	if most := b.options.Limits.RepliesPerDay; most > 0 && tx.UsageToday(a.id, person).Replies >= int64(most) && !a.isOwner(tx, person) {
		until := time.Date(year, month, day+1, 0, 0, 0, 0, time.Local)
		return &limit{"replies " + person, fmt.Sprintf("You've reached today's limit of %s. I can answer you again on %s.",
			count(most, "answer"), until.Format(layout)), until}
	}
	return nil
}

func (b *Bot) outOfTokens(tx *store.Tx) bool {
	most := b.options.Limits.TokensPerMonth
	return most > 0 && tx.TokensThisMonth() >= most
}

// refuseOverLimit drops the messages of people whose budget has run out, and tells them once.
func (t *turn) refuseOverLimit(tx *store.Tx) {
	for _, person := range t.authors() {
		reached := t.bot.limitFor(tx, t.account, t.Conversation, person)
		if reached == nil {
			continue
		}
		var addressee string
		t.Messages = slices.DeleteFunc(t.Messages, func(m store.Message) bool {
			if m.Author == person {
				tx.Refuse(m)
				if t.Chat.Group {
					addressee = m.AuthorName + ": "
				}
			}
			return m.Author == person
		})
		if tx.Once(t.account.id, reached.key, reached.until) {
			t.account.notify(tx, t.Conversation, addressee+reached.notice)
		}
	}
}

func (t *turn) authors() (people []string) {
	for _, m := range t.Messages {
		if !slices.Contains(people, m.Author) {
			people = append(people, m.Author)
		}
	}
	return people
}

// charge shares the turn's tokens among those who asked, whatever became of the answer.
func (t *turn) charge(tx *store.Tx, replies int64) {
	people, left := t.authors(), t.tokens
	for i, person := range people {
		share := left / int64(len(people)-i)
		tx.Charge(t.account.id, person, store.Usage{Replies: replies, Tokens: share})
		left -= share
	}
}
