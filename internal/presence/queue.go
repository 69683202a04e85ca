package presence

import (
	"context"
	"maps"
	"sync/atomic"
	"time"

	"lull/internal/notice"
	"lull/internal/tell"
	"lull/store"
)

// maxChats bounds the chats that one round looks after. Those that have waited longest come first.
const maxChats = 64

// Queue is the presence of one account's bursts whose turn has not begun. One goroutine
// calls its methods, except that ShowTyping may run beside them.
type Queue struct {
	Account int64
	Typing  Typing // nil if the platform cannot show that

	// Time counts as a wait only while lull has been running on a steady clock.
	steadySince    time.Time
	read, readWall time.Time

	isTyping   atomic.Bool         // a round of typing is under way, and owns nextTyping
	nextTyping map[int64]time.Time // by conversation
}

// ReadClock is called regularly with the store's time, to notice when that jumps.
func (q *Queue) ReadClock(wall time.Time) {
	const slack = 2 * time.Second
	now := time.Now()
	wall = wall.Round(0)
	if q.read.IsZero() || (wall.Sub(q.readWall)-now.Sub(q.read)).Abs() > slack {
		q.steadySince = now
	}
	q.read, q.readWall = now, wall
}

// Waiting returns the chats that should see lull typing. Typing never goes ahead of a
// send, so it leaves out a chat that has text to send, and all chats while many have.
func (q *Queue) Waiting(tx *store.Tx) (chats []store.Work) {
	if q.Typing == nil {
		return nil
	}
	queued := tx.Bursts.Queued(q.Account, 0, maxChats)
	if len(queued) == 0 || q.sendsAreBehind(tx) {
		return nil
	}
	for _, burst := range queued {
		// One that has only just fallen due is most likely about to start.
		if tx.Now().Sub(burst.Due) >= showAfter && !tx.Outbox.HasText(burst.Conversation) {
			chats = append(chats, burst.Work)
		}
	}
	return chats
}

func (q *Queue) sendsAreBehind(tx *store.Tx) bool {
	due := 0
	tx.Outbox.EachDue(q.Account, false, func(store.DuePart) bool {
		due++
		return due < maxChats
	})
	return due == maxChats
}

// ShowTyping shows lull as typing in those of the chats whose turn has still not begun. It does nothing while an earlier call is under way.
func (q *Queue) ShowTyping(ctx context.Context, chats []store.Work, hasBegun func(conversation int64) bool) {
	if !q.isTyping.CompareAndSwap(false, true) {
		return
	}
	defer q.isTyping.Store(false)
	if q.nextTyping == nil {
		q.nextTyping = map[int64]time.Time{}
	}
	maps.DeleteFunc(q.nextTyping, func(_ int64, next time.Time) bool { return !time.Now().Before(next) })
	for _, w := range chats {
		if _, shown := q.nextTyping[w.Conversation]; shown || hasBegun(w.Conversation) || ctx.Err() != nil {
			continue
		}
		again, err := q.Typing(ctx, w.Chat)
		if err != nil {
			again = lateAfter
		}
		q.nextTyping[w.Conversation] = time.Now().Add(again)
	}
}

// Overdue returns the bursts that are late, and whose chats have not been told so.
func (q *Queue) Overdue(tx *store.Tx) []store.Queued {
	if time.Since(q.steadySince) < lateAfter {
		return nil
	}
	return tx.Bursts.Queued(q.Account, lateAfter, maxChats)
}

// TellLate tells those chats that lull is busy.
func (q *Queue) TellLate(tx *store.Tx, from tell.Account) {
	for _, burst := range q.Overdue(tx) {
		if tx.Bursts.MarkLate(burst.Work) {
			to := from.Audience(tx, burst.Conversation, burst.Person)
			to.ReplyTo = burst.Chat.Attach(burst.Last)
			tellLate(tx, to, notice.LateBusy.Text())
		}
	}
}
