package bot

import (
	"maps"
	"sync/atomic"
	"time"

	"lull/internal/notice"
	"lull/store"
)

const (
	// lateAfter is how overdue an answer is when its chat is told.
	lateAfter = 30 * time.Second

	// maxTyping is for how many of the chats that have waited longest lull shows itself as typing.
	maxTyping = 64
)

// queueWatch lets the chats whose turn has not begun see that they are not forgotten.
type queueWatch struct {
	bot     *Bot
	waiting map[*account][]store.Queued

	// Time counts as a wait only while lull has been running on a steady clock.
	steadySince    time.Time
	read, readWall time.Time

	isTyping   atomic.Bool         // a round of showTyping is under way, and owns nextTyping
	nextTyping map[int64]time.Time // by conversation
}

func newQueueWatch(b *Bot) *queueWatch {
	return &queueWatch{bot: b, waiting: map[*account][]store.Queued{}, nextTyping: map[int64]time.Time{}}
}

func (q *queueWatch) readClock() {
	const slack = 2 * time.Second
	now, wall := time.Now(), q.bot.db.Now().Round(0)
	if q.read.IsZero() || (wall.Sub(q.readWall)-now.Sub(q.read)).Abs() > slack {
		q.steadySince = now
	}
	q.read, q.readWall = now, wall
}

// look leaves out a chat that has a part to send, and all chats while the senders are behind: typing never goes ahead of a send.
func (q *queueWatch) look(tx *store.Tx, a *account) {
	q.waiting[a] = nil
	if _, types := a.Platform.(Typist); !types || a.serving.Err() != nil || !a.sends.mayStart() {
		return
	}
	queued := tx.Bursts.Queued(a.id, 0, maxTyping)
	if len(queued) == 0 {
		return
	}
	unsent := 0
	tx.Outbox.EachDue(a.id, false, func(store.Work) bool {
		unsent++
		return unsent < maxPaced
	})
	if unsent == maxPaced {
		return
	}
	for _, burst := range queued {
		// One that has only just fallen due is most likely about to start.
		if tx.Now().Sub(burst.Due) >= showAfter && !tx.Outbox.HasParts(burst.Conversation) {
			q.waiting[a] = append(q.waiting[a], burst)
		}
	}
}

func (q *queueWatch) showTyping() {
	waiting := maps.Clone(q.waiting)
	maps.DeleteFunc(waiting, func(_ *account, bursts []store.Queued) bool { return len(bursts) == 0 })
	if len(waiting) == 0 || q.isTyping.Load() {
		return
	}
	q.isTyping.Store(true)
	q.bot.spawn(func() {
		defer q.isTyping.Store(false)
		maps.DeleteFunc(q.nextTyping, func(_ int64, next time.Time) bool { return !time.Now().Before(next) })
		for a, bursts := range waiting {
			for _, burst := range bursts {
				q.typeIn(a, burst.Work)
			}
		}
	})
}

func (q *queueWatch) typeIn(a *account, w store.Work) {
	if _, shown := q.nextTyping[w.Conversation]; shown || q.bot.runningTurn(w.Conversation) != nil || a.serving.Err() != nil {
		return
	}
	again, err := a.Platform.(Typist).Typing(a.serving, Chat(w.Chat))
	if err != nil {
		again = lateAfter
	}
	q.nextTyping[w.Conversation] = time.Now().Add(again)
}

func (q *queueWatch) overdue(tx *store.Tx, a *account) []store.Queued {
	if time.Since(q.steadySince) < lateAfter || a.serving.Err() != nil {
		return nil
	}
	return tx.Bursts.Queued(a.id, lateAfter, choreBatch)
}

func (q *queueWatch) tellLate(tx *store.Tx, a *account) {
	for _, burst := range q.overdue(tx, a) {
		if tx.Bursts.MarkQueuedLate(burst) {
			to := a.audience(tx, burst.Conversation, burst.Person)
			to.replyTo = attachTo(burst.Chat, burst.Last)
			to.tellLate(tx, notice.LateBusy.Text())
		}
	}
}
