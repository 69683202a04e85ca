package bot

import (
	"context"
	"slices"
)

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

// spareSlot is a summary's slot. It is granted only if no reply wants one, and otherwise the summary gives way.
type spareSlot struct{ *slot }

func (sl spareSlot) Take(context.Context) bool {
	s := sl.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	if !sl.isHeld && s.held < s.slots && len(s.backlog) == 0 {
		sl.grant()
	}
	if !sl.isHeld {
		s.bot.summaries.GiveWay()
	}
	return sl.isHeld
}
