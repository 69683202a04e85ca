package bot

import (
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"lull/bot/contract"
	"lull/debounce"
	"lull/internal/pause"
	"lull/store"
)

const (
	concurrentSends = 64

	// keptForCommits is how many senders the dispatcher leaves free for new replies. If a backlog
	// could take them all, each new reply would join the backlog, and it would never shrink.
	keptForCommits = 16

	// maxPaced is how many chats may be told to wait in one round before the dispatcher stops asking.
	// By then it has most likely met the platform's overall limit.
	maxPaced = 64
)

// senders deliver one account's outbox, one conversation each. A sender never
// sleeps for a chat that must wait: that chat is passed over until its wait has ended.
type senders struct {
	account   *account
	questions atomic.Int64 // how many are being sent now
	wanted    atomic.Bool  // a part is due that waits for a sender to finish

	mu          sync.Mutex
	busy        map[int64]int        // senders by conversation
	pausedUntil map[string]time.Time // by chat ID
}

func newSenders(a *account) *senders {
	return &senders{account: a, busy: map[int64]int{}, pausedUntil: map[string]time.Time{}}
}

// pace counts one send to a chat and returns zero, or says how long the chat must wait.
func (s *senders) pace(chat contract.Chat) time.Duration {
	pacer, ok := s.account.Platform.(Pacer)
	if !ok {
		return 0
	}
	wait := pacer.Pace(chat)
	if wait > 0 {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.pausedUntil[chat.ID] = time.Now().Add(wait)
	}
	return wait
}

// due lists the conversations that a sender might take now, and says when to look again.
// With own, it keeps to this process's parts. It reports whether any part is due at all.
func (s *senders) due(tx *store.Tx, own bool) (work []store.Work, next time.Duration, anyDue bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(s.pausedUntil, func(_ string, until time.Time) bool { return !now.Before(until) })
	free := concurrentSends - keptForCommits - len(s.busy)
	if free <= 0 {
		s.wanted.Store(true)
		return nil, store.Never, true
	}
	paused := store.Never
	next = tx.Outbox.EachDue(s.account.id, own, func(w store.Work) bool {
		anyDue = true
		if until, isPaused := s.pausedUntil[w.Chat.ID]; isPaused {
			paused = min(paused, until.Sub(now))
		} else if s.busy[w.Conversation] == 0 {
			work = append(work, w)
		} else {
			s.wanted.Store(true)
		}
		return len(work) < free+maxPaced
	})
	return work, min(next, paused), anyDue
}

// offer starts those that the pacing allows, in their order, and says when to look again.
func (s *senders) offer(work []store.Work) (next time.Duration) {
	const lookAgain = 50 * time.Millisecond
	next = store.Never
	paced := 0
	for _, w := range work {
		if s.count() >= concurrentSends-keptForCommits {
			s.wanted.Store(true)
			return min(next, lookAgain)
		}
		wait := s.pace(w.Chat)
		if wait == 0 {
			s.start(w, nil)
			continue
		}
		next = min(next, wait)
		paced++
		if paced == maxPaced {
			return min(next, lookAgain)
		}
	}
	return next
}

// start takes a conversation whose pacing has been counted, and its first part if that is claimed already.
func (s *senders) start(w store.Work, claimed *store.Send) {
	b := s.account.bot
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy[w.Conversation]++
	b.spawn(func() {
		emptied := s.deliver(w, claimed)
		s.end(w)
		awaited := s.wanted.Swap(false) || b.serving.Err() != nil
		if !emptied || awaited {
			b.ticker.Wake()
		}
	})
}

func (s *senders) end(w store.Work) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy[w.Conversation]--
	if s.busy[w.Conversation] == 0 {
		delete(s.busy, w.Conversation)
	}
}

// deliver sends a conversation's parts in order, for as long as they are due and the pacing allows. It reports whether it sent them all.
func (s *senders) deliver(w store.Work, send *store.Send) (emptied bool) {
	if send == nil {
		send = s.claim(w)
	}
	for send != nil {
		next := newDelivery(s.account, send).run()
		if next != sendNext || s.pace(w.Chat) > 0 {
			return next == allSent
		}
		send = s.claim(w)
	}
	return false
}

// claim comes after the pacing, so that a part is marked only while it is really on its way.
func (s *senders) claim(w store.Work) (send *store.Send) {
	b := s.account.bot
	stored := b.update(func(tx *store.Tx) { send = s.claimIn(tx, w.Conversation) })
	if !stored {
		pause.Sleep(b.working, debounce.Interval) // or the dispatcher would offer it again at once
		return nil
	}
	return send
}

func (s *senders) claimIn(tx *store.Tx, conversation int64) *store.Send {
	if !s.mayStart() {
		return nil
	}
	return tx.Sends.Claim(conversation)
}

func (s *senders) mayStart() bool {
	a := s.account
	return a.bot.working.Err() == nil && !a.bot.closing.Load() && a.fatal() == nil && a.offlineFor() == 0
}

func (s *senders) hasRoom() bool { return s.count() < concurrentSends }

func (s *senders) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.busy)
}
