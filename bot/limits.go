package bot

import (
	"context"
	"fmt"
	"time"
	"unicode/utf8"

	"lull/internal/budget"
	"lull/internal/notice"
	"lull/store"
)

const (
	// maxWaitingMessages bounds a burst of messages too short for Limits.WaitingChars to matter.
	maxWaitingMessages = 1000

	backlogNoticePause = 24 * time.Hour
)

func (m Message) chars() int { return utf8.RuneCountInString(m.Text) + utf8.RuneCountInString(m.Quote) }

// hasRoomFor refuses a message that would take its conversation past the limit on waiting text.
func (in *intake) hasRoomFor(conversation int64, m Message) bool {
	backlog, limit := in.tx.Messages.Backlog(conversation), in.setup.Limits.WaitingChars
	if backlog.Messages < maxWaitingMessages && (limit == 0 || backlog.Chars+m.chars() <= limit) {
		return true
	}
	if stored := m.stored(); in.tx.Messages.KeepKey(conversation, stored) && (!stored.Aside || backlog.Messages > 0) {
		in.explainLimit(conversation, m, backlog)
	}
	return false
}

// outgrowsLimit refuses an edit that would do the same. The message keeps its earlier text.
func (in *intake) outgrowsLimit(conversation int64, m Message) bool {
	limit := in.setup.Limits.WaitingChars
	before, waiting, found := in.tx.Messages.TextLength(conversation, m.ID)
	if limit == 0 || !found {
		return false
	}
	if !waiting { // but it could be answered again
		return m.chars() > limit
	}
	backlog := in.tx.Messages.Backlog(conversation)
	growth := utf8.RuneCountInString(m.Text) - before
	if growth <= 0 || backlog.Chars+growth <= limit {
		return false
	}
	in.account.audience(in.tx, conversation, m.Author).tell(in.tx, notice.TooLong.With(limit))
	return true
}

func (in *intake) explainLimit(conversation int64, m Message, backlog store.Backlog) {
	tx, a := in.tx, in.account
	to := a.audience(tx, conversation, m.Author)
	if backlog.Messages == 0 {
		to.tell(tx, notice.TooLong.With(in.setup.Limits.WaitingChars))
		return
	}
	if tx.Accounts.Once(a.id, fmt.Sprint("backlog ", backlog.Oldest), tx.Now().Add(backlogNoticePause)) {
		to.tell(tx, notice.TooMuchWaiting.Text())
	}
}

// refuseOverLimit ends the turn of someone whose budget has run out, and reports whether it did.
func (t *turn) refuseOverLimit(tx *store.Tx) bool {
	if len(t.job.Calls) > 0 { // it may have acted, or have got a yes, and so is owed its answer
		return false
	}
	spent, is := budget.Check(tx, t.setup.Limits, t.account.id, t.Asker(), t.job.Owner)
	if !is {
		return false
	}
	if spent.Replies > 0 && t.CrossedReply != "" { // a replacement is no further reply, and only the model can tell
		t.spentDay = &spent
		t.job.Tools = offering(nil, t.scope) // or the burst could become owed its answer
		return false
	}
	t.refuse(tx, spent)
	return true
}

// refuseFurtherReply ends a turn that the daily limit allowed only as a replacement, and that is none.
func (t *turn) refuseFurtherReply(ctx context.Context) {
	t.endWithoutReply(ctx, func(tx *store.Tx) store.Standing {
		standing, _ := tx.Leases.Check(t.Lease)
		if standing == store.Current {
			t.refuse(tx, *t.spentDay)
		}
		return standing
	})
}

// refuse drops the burst, and tells its asker once. Messages that a replay brought back stay dead letters.
func (t *turn) refuse(tx *store.Tx, spent budget.Spent) {
	key := fmt.Sprint("tokens ", t.Conversation)
	if spent.Replies > 0 {
		key = "replies " + t.Asker()
	}
	if !t.job.Aside && tx.Accounts.Once(t.account.id, key, spent.Until) {
		t.audience.tell(tx, spent.Notice(t.scope.Zone))
	}
	tx.Letters.Restore(t.Lease)
	tx.Leases.Abandon(t.Lease)
}

// charge counts the turn's tokens, whatever became of the answer.
func (t *turn) charge(tx *store.Tx, replies int64) {
	tx.Spending.Charge(t.account.id, t.Asker(), store.Usage{Replies: replies, Tokens: t.tokens})
}
