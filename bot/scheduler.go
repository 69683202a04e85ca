package bot

import (
	"iter"
	"maps"
	"slices"
	"sync"

	"lull/internal/share"
	"lull/store"
)

const (
	// bareTurnBytes is about what a running turn takes beside its text, in goroutines and connections.
	bareTurnBytes = 32 << 10

	// roomAside is the memory for turns that hold no model slot, because they wait for a file, a tool or their window.
	roomAside = 256 * bareTurnBytes
)

// dueTurn is a conversation whose burst can be claimed.
type dueTurn struct {
	want
	conversation int64
	account      *account
}

// want is a turn's wish for a slot.
type want struct {
	share.Claim

	// isDivided marks a group, or a private chat with topics. Any other chat has
	// one turn at a time, so it cannot crowd the others, and keeps its place until it is answered.
	isDivided bool

	forTask bool // it is a run, which gets a slot only if no person waits for one
}

func newDueTurn(a *account, w store.Work) *dueTurn {
	who := share.Who{Account: a.id, Chat: w.Whole(), Person: w.Person}
	return &dueTurn{want{share.Claim{Who: who, Since: w.Due}, w.Chat.Group || w.Parent != "", w.ForTask}, w.Conversation, a}
}

// scheduler shares the model's slots out, and the memory for running turns. A turn starts when it can have both.
// All other waiting work stays in the database, and costs no memory and no lease.
type scheduler struct {
	bot *Bot

	mu             sync.Mutex
	slots          int64
	order          share.Order
	held           share.Holdings // slots
	memory         share.Holdings // bytes
	runs, runSlots int64          // how many runs have begun, and how many of them hold a slot
	waiting        []*slot        // for running turns that want their slot back
	backlog        []*dueTurn
	running        map[int64]*turn // by conversation
}

func newScheduler(b *Bot, slots int) *scheduler {
	return &scheduler{bot: b, slots: int64(max(slots, 1)), running: map[int64]*turn{}}
}

func (s *scheduler) setSlots(slots int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.slots = int64(max(slots, 1))
	s.fill()
}

// offer replaces the backlog. An entry may be out of date by the time it is reached, and its claim then fails.
func (s *scheduler) offer(due []*dueTurn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.backlog = slices.DeleteFunc(due, func(d *dueTurn) bool { return s.running[d.conversation] != nil })
	s.order.KeepOnly(s.claims(func(w *want, _ bool) bool { return w.isDivided }))
	s.fill()
}

// fill hands out the free slots. The caller holds mu.
func (s *scheduler) fill() {
	for s.held.Total() < s.slots {
		next := s.order.Next(s.claims(func(w *want, isRunning bool) bool { return !w.forTask && s.mayHaveSlot(w, isRunning) }))
		if next < 0 {
			next = s.order.Next(s.claims(s.runMayHaveSlot))
		}
		switch {
		case next < 0:
			return
		case next < len(s.waiting):
			s.waiting[next].grant()
			close(s.waiting[next].granted)
			s.waiting = slices.Delete(s.waiting, next, next+1)
		default:
			s.start(s.backlog[next-len(s.waiting)])
		}
	}
	if len(s.waiting) > 0 || len(s.backlog) > 0 {
		s.bot.summaries.GiveWay()
	}
}

// claims numbers the running turns that wait, and after them the backlog.
func (s *scheduler) claims(counts func(w *want, isRunning bool) bool) iter.Seq2[int, share.Claim] {
	return func(yield func(int, share.Claim) bool) {
		for i, sl := range s.waiting {
			if counts(&sl.want, true) && !yield(i, sl.Claim) {
				return
			}
		}
		for i, d := range s.backlog {
			if counts(&d.want, false) && !yield(len(s.waiting)+i, d.Claim) {
				return
			}
		}
	}
}

// mayHaveSlot keeps a group, or a person in many, from the last slot and from filling the memory, so that neither keeps other chats waiting.
func (s *scheduler) mayHaveSlot(w *want, isRunning bool) bool {
	switch {
	case !isRunning && s.memory.Total() >= s.room():
		return false
	case !w.isDivided:
		return true
	case max(s.held.OfChat(w.Who), s.held.OfPerson(w.Who)) >= max(s.slots-1, 1):
		return false
	}
	return isRunning || s.memory.Allow(w.Who, bareTurnBytes, s.room())
}

// runMayHaveSlot leaves people the last slot and most of the memory.
func (s *scheduler) runMayHaveSlot(w *want, isRunning bool) bool {
	const runsAside = 16 // that wait for a page or a tool
	return w.forTask && s.runSlots < max(s.slots-1, 1) && (isRunning || s.runs < s.slots+runsAside) && s.mayHaveSlot(w, isRunning)
}

func (s *scheduler) room() int64 { return roomAside + s.slots*bareTurnBytes }

// hasRoomToClaim allows for the turns that have yet to claim, so a turn that it refuses does not start again at once.
func (s *scheduler) hasRoomToClaim() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.memory.Total() < s.room()+s.slots*bareTurnBytes
}

func (s *scheduler) start(d *dueTurn) {
	s.backlog = slices.DeleteFunc(s.backlog, func(other *dueTurn) bool { return other.conversation == d.conversation })
	first := &slot{scheduler: s, want: d.want}
	first.grant()
	first.count(bareTurnBytes)
	s.runs += first.asRun()
	t := newTurn(d.account, first)
	s.running[d.conversation] = t
	s.bot.spawn(func() {
		t.run(d.conversation)
		s.end(d.conversation, first)
	})
}

func (s *scheduler) end(conversation int64, sl *slot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.running, conversation)
	sl.giveUp()
	sl.count(-sl.bytes)
	s.runs -= sl.asRun()
	if sl.forTask && s.slots == 1 { // someone may have written in its chat, which only a fresh backlog shows
		s.backlog = slices.DeleteFunc(s.backlog, func(d *dueTurn) bool { return d.forTask })
	}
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
