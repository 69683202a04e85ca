package bot

import (
	"maps"
	"slices"
	"sync"
	"time"

	"lull/store"
)

// maxTurnsAside bounds the turns that hold no model slot, because they wait for a file, a tool or their window.
const maxTurnsAside = 256

// dueTurn is a conversation whose burst can be claimed.
type dueTurn struct {
	store.Work
	account *account
}

// group tells one group's conversations from all others. It is zero for a private chat.
type group struct {
	account *account
	chat    string
}

func (d dueTurn) group() group {
	if !d.Chat.Group {
		return group{}
	}
	return group{d.account, d.Chat.ID}
}

// scheduler shares the model's slots out. A turn starts when it can have one.
// All other waiting work stays in the database, and costs no memory and no lease.
type scheduler struct {
	bot *Bot

	mu      sync.Mutex
	slots   int
	held    int
	heldBy  map[group]int
	waiting []*slot // for running turns that want their slot back; these go first
	backlog []dueTurn
	running map[int64]*turn     // by conversation
	served  map[group]time.Time // when each group in the backlog last had a turn
}

func newScheduler(b *Bot, slots int) *scheduler {
	return &scheduler{bot: b, slots: max(slots, 1), heldBy: map[group]int{}, running: map[int64]*turn{}, served: map[group]time.Time{}}
}

func (s *scheduler) setSlots(slots int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.slots = max(slots, 1)
	s.fill()
}

// offer replaces the backlog. An entry may be out of date by the time it is reached, and its claim then fails.
func (s *scheduler) offer(due []dueTurn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.backlog = slices.DeleteFunc(due, func(d dueTurn) bool { return s.running[d.Conversation] != nil })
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
			close(s.waiting[0].granted)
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
		s.bot.summaries.GiveWay()
	}
}

// next returns the place in the backlog of the turn that has been due longest,
// or -1. A group with many topics or askers goes to the back after each turn,
// and never takes the last slot, so that it cannot keep other chats waiting.
func (s *scheduler) next() int {
	if len(s.running) >= s.slots+maxTurnsAside {
		return -1
	}
	best, bestSince := -1, time.Time{}
	for i, d := range s.backlog {
		since := d.Due
		if d.Chat.Group {
			if s.heldBy[d.group()] >= max(s.slots-1, 1) {
				continue
			}
			if served := s.served[d.group()]; served.After(since) {
				since = served
			}
		}
		if best < 0 || since.Before(bestSince) {
			best, bestSince = i, since
		}
	}
	return best
}

func (s *scheduler) start(d dueTurn) {
	s.backlog = slices.DeleteFunc(s.backlog, func(other dueTurn) bool { return other.Conversation == d.Conversation })
	s.noteServed(d.group())
	first := &slot{scheduler: s, group: d.group()}
	first.grant()
	t := newTurn(d.account, first)
	s.running[d.Conversation] = t
	s.bot.spawn(func() {
		t.run(d.Conversation)
		first.Free()
		s.end(d)
	})
}

// noteServed sends a group to the back, behind every chat that is due by now.
func (s *scheduler) noteServed(g group) {
	if g != (group{}) {
		s.served[g] = s.bot.db.Now()
	}
}

func (s *scheduler) end(d dueTurn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.running, d.Conversation)
	s.fill()
	if len(s.backlog) == 0 {
		s.bot.ticker.Wake()
	}
}

// look reports whether the backlog is used up, and whether no turn is running.
func (s *scheduler) look() (backlogEmpty, idle bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.backlog) == 0, len(s.running) == 0
}

// turnIn returns this process's turn in a conversation, or nil.
func (s *scheduler) turnIn(conversation int64) *turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.running[conversation]
}

func (s *scheduler) all() []*turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.running))
}
