package bot

import (
	"context"
	"slices"
)

// slot is one turn's right to call a model, which it holds at some times and not at others.
// The scheduler's lock guards it.
type slot struct {
	want
	scheduler *scheduler
	isHeld    bool
	granted   chan struct{} // closed when a wait for it is over
	bytes     int64         // of memory, which the turn holds to its end
}

func (sl *slot) grant() {
	sl.isHeld = true
	sl.scheduler.held.Add(sl.Who, 1)
	sl.scheduler.runSlots += sl.asRun()
	sl.noteServed()
}

// giveUp also ends a wait for the slot.
func (sl *slot) giveUp() {
	s := sl.scheduler
	if !sl.isHeld {
		s.waiting = slices.DeleteFunc(s.waiting, func(other *slot) bool { return other == sl })
		return
	}
	sl.isHeld = false
	s.held.Add(sl.Who, -1)
	s.runSlots -= sl.asRun()
	sl.noteServed()
}

// asRun is what the turn adds to a count of runs.
func (sl *slot) asRun() int64 {
	if sl.forTask {
		return 1
	}
	return 0
}

func (sl *slot) noteServed() {
	if s := sl.scheduler; sl.isDivided {
		s.order.Served(sl.Who, s.bot.db.Now())
	}
}

func (sl *slot) count(bytes int64) {
	sl.bytes += bytes
	sl.scheduler.memory.Add(sl.Who, bytes)
}

// carry counts text that the turn keeps in memory from now on.
func (sl *slot) carry(bytes int) {
	sl.scheduler.mu.Lock()
	defer sl.scheduler.mu.Unlock()
	sl.count(int64(bytes))
}

// assignTo passes all that the turn holds to its asker. A claim takes the
// conversation's longest due burst, which need not be that of the person whose turn it was.
func (sl *slot) assignTo(asker string, forTask bool) {
	s := sl.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	if asker == sl.Person && forTask == sl.forTask {
		return
	}
	bytes := sl.bytes
	sl.count(-bytes)
	s.held.Add(sl.Who, -1)
	s.runs, s.runSlots = s.runs-sl.asRun(), s.runSlots-sl.asRun()
	sl.Person, sl.forTask = asker, forTask
	s.runs += sl.asRun()
	sl.grant()
	sl.count(bytes)
}

// Take implements models.Slot.
func (sl *slot) Take(ctx context.Context) bool {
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
		sl.Free()
	}
	return ctx.Err() == nil
}

// Free gives the slot up, or the wait for it.
func (sl *slot) Free() {
	s := sl.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	sl.giveUp()
	s.fill()
}

// spareSlot is a summary's slot. It is granted only if no reply wants one, and otherwise the summary gives way.
type spareSlot struct{ *slot }

func (sl spareSlot) Take(context.Context) bool {
	s := sl.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	if !sl.isHeld && s.held.Total() < s.slots && len(s.backlog) == 0 {
		sl.grant()
	}
	if !sl.isHeld {
		s.bot.summaries.GiveWay()
	}
	return sl.isHeld
}
