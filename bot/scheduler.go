package bot

import (
	"context"
	"slices"
	"sync"
	"time"

	"lull/store"
)

// maxTurnsAside bounds the turns that hold no model slot, because they wait for a file, a tool or their window.
const maxTurnsAside = 256

// job is a conversation that has something to do.
type job struct {
	store.Work
	account *account
}

// group tells one group's conversations from all others. It is zero for a private chat.
type group struct {
	account *account
	chat    string
}

func (j job) group() group {
	if !j.Chat.Group {
		return group{}
	}
	return group{j.account, j.Chat.ID}
}

// scheduler shares the model's slots out. A turn starts when it can have one.
// All other waiting work stays in the database, and costs no memory and no lease.
type scheduler struct {
	bot *Bot

	mu      sync.Mutex
	slots   int
	held    int
	heldBy  map[group]int
	waiting []*slot // of running turns that want theirs back, which go first
	backlog []job
	running map[int64]bool      // by conversation
	served  map[group]time.Time // when each group in the backlog last had a turn
}

func newScheduler(b *Bot, slots int) *scheduler {
	return &scheduler{bot: b, slots: max(slots, 1), heldBy: map[group]int{}, running: map[int64]bool{}, served: map[group]time.Time{}}
}

func (s *scheduler) setSlots(slots int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.slots = max(slots, 1)
	s.fill()
}

// offer replaces the backlog. Its jobs may be out of date by the time they are reached: a claim decides.
func (s *scheduler) offer(jobs []job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.backlog = slices.DeleteFunc(jobs, func(j job) bool { return s.running[j.Conversation] })
	if len(s.backlog) == 0 {
		clear(s.served)
	}
	s.fill()
}

// fill hands out the free slots. The caller holds mu.
func (s *scheduler) fill() {
	for s.held < s.slots {
		if len(s.waiting) > 0 {
			s.waiting[0].grant()
			s.waiting = s.waiting[1:]
			continue
		}
		next := s.next()
		if next < 0 {
			return
		}
		s.start(s.backlog[next])
	}
	if len(s.waiting) > 0 || len(s.backlog) > 0 {
		s.bot.summaries.giveWay()
	}
}

// next returns the place in the backlog of the job that has been due longest,
// or -1. A group with many topics or askers goes to the back after each turn,
// and never takes the last slot, so that it cannot keep other chats waiting.
func (s *scheduler) next() int {
	if len(s.running) >= s.slots+maxTurnsAside {
		return -1
	}
	best, bestSince := -1, time.Time{}
	for i, j := range s.backlog {
		since := j.Due
		if j.Chat.Group {
			if s.heldBy[j.group()] >= max(s.slots-1, 1) {
				continue
			}
			if served := s.served[j.group()]; served.After(since) {
				since = served
			}
		}
		if best < 0 || since.Before(bestSince) {
			best, bestSince = i, since
		}
	}
	return best
}

func (s *scheduler) start(j job) {
	s.backlog = slices.DeleteFunc(s.backlog, func(other job) bool { return other.Conversation == j.Conversation })
	s.running[j.Conversation] = true
	s.noteServed(j.group())
	first := &slot{scheduler: s, group: j.group()}
	first.grant()
	s.bot.spawn(func() {
		s.bot.runTurn(j, first)
		first.free()
		s.end(j)
	})
}

// noteServed sends a group to the back, behind every chat that is due by now.
func (s *scheduler) noteServed(g group) {
	if g != (group{}) {
		s.served[g] = s.bot.db.Now()
	}
}

func (s *scheduler) end(j job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.running, j.Conversation)
	s.fill()
	if len(s.backlog) == 0 {
		s.bot.ticker.Wake()
	}
}

// look reports whether the backlog is used up, and whether no turn is running.
func (s *scheduler) look() (hungry, idle bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.backlog) == 0, len(s.running) == 0
}

// slot is one turn's right to call a model, which it holds at some times and not at others.
type slot struct {
	scheduler *scheduler
	group     group
	isHeld    bool
	granted   chan struct{} // closed when a wait for it is over
}

// grant is called with the scheduler's lock held.
func (sl *slot) grant() {
	sl.isHeld = true
	sl.scheduler.held++
	sl.scheduler.heldBy[sl.group]++
	if sl.granted != nil {
		close(sl.granted)
		sl.granted = nil
	}
}

// tryTake takes the slot only if nobody else wants one.
func (sl *slot) tryTake() bool {
	s := sl.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	if !sl.isHeld && s.held < s.slots && len(s.backlog) == 0 {
		sl.grant()
	}
	return sl.isHeld
}

// take reports false if ctx ended first.
func (sl *slot) take(ctx context.Context) bool {
	s := sl.scheduler
	granted := make(chan struct{})
	s.mu.Lock()
	if sl.isHeld {
		close(granted)
	} else {
		sl.granted = granted
		s.waiting = append(s.waiting, sl)
		s.fill()
	}
	s.mu.Unlock()
	select {
	case <-granted:
	case <-ctx.Done():
		sl.free()
	}
	return ctx.Err() == nil
}

// free gives the slot up, or the wait for it.
func (sl *slot) free() {
	s := sl.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	if !sl.isHeld {
		s.waiting = slices.DeleteFunc(s.waiting, func(other *slot) bool { return other == sl })
		return
	}
	sl.isHeld = false
	s.noteServed(sl.group)
	s.held--
	s.heldBy[sl.group]--
	if s.heldBy[sl.group] == 0 {
		delete(s.heldBy, sl.group)
	}
	s.fill()
}
