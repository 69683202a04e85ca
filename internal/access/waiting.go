package access

import (
	"fmt"
	"time"
	"unicode/utf8"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/store"
)

const (
	// maxWaitingMessages bounds a burst of messages too short for Limits.WaitingChars to matter.
	maxWaitingMessages = 1000

	backlogNoticePause = 24 * time.Hour
)

// Room is how much unanswered text each asker may have waiting. A person has one room for
// their private chat and one for all groups, so that further topics or threads bring no more.
type Room struct {
	Account, Conversation int64
	Chars                 int // 0 means no limit
}

func chars(m contract.Message) int {
	return utf8.RuneCountInString(m.Text) + utf8.RuneCountInString(m.Quote)
}

// Takes reports whether a new message fits. If not, it keeps the message's key, and returns what to tell its author, if anything.
func (r Room) Takes(tx *store.Tx, m contract.Message) (fits bool, why notice.Text) {
	backlog := tx.Messages.Backlog(r.Conversation, m.Author)
	if backlog.Messages < maxWaitingMessages && (r.Chars == 0 || backlog.Chars+chars(m) <= r.Chars) {
		return true, nil
	}
	isNew := tx.Messages.KeepKey(r.Conversation, m)
	switch {
	case !isNew, m.Aside && !backlog.Here: // it is a repeat, or may not be for lull at all
	case backlog.Messages == 0:
		why = notice.TooLong.With(r.Chars)
	case tx.Accounts.Once(r.Account, fmt.Sprint("backlog ", r.Conversation, backlog.Oldest), tx.Now().Add(backlogNoticePause)):
		why = notice.TooMuchWaiting.Text()
	}
	return false, why
}

// TakesEdit is Takes for the new text of a stored message.
func (r Room) TakesEdit(tx *store.Tx, m contract.Message) (fits bool, why notice.Text) {
	before, waiting, found := tx.Messages.TextLength(r.Conversation, m.PlatformID)
	if r.Chars == 0 || !found {
		return true, nil
	}
	if !waiting { // /retry could still make it wait again
		return chars(m) <= r.Chars, nil
	}
	growth := utf8.RuneCountInString(m.Text) - before
	if growth <= 0 || tx.Messages.Backlog(r.Conversation, m.Author).Chars+growth <= r.Chars {
		return true, nil
	}
	return false, notice.TooLong.With(r.Chars)
}
