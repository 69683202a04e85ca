package bot_test

import (
	"slices"
	"strings"
	"time"
)

// The invariants in this file are about which answers are committed, and which are thrown away.

// firstMissed returns the first message or edit of a call's asker that came after its prompt was read.
func (r *runRecord) firstMissed(c *simCall) (first storedEvent, missed bool) {
	for _, e := range slices.Backward(r.storedBy(c.asker)) {
		if slices.Contains(c.words, e.word) {
			break
		}
		if e.word.id != 0 && (!e.Edited || hasMessage(c.words, e.word.id)) {
			first, missed = e, true
		}
	}
	return first, missed
}

// changedBetween returns a message or an edit that certainly changed a call's burst, after the call began and before then.
func (r *runRecord) changedBetween(c *simCall, then time.Time) (_ storedEvent, changed bool) {
	for _, e := range r.storedBy(c.asker) {
		belongs := e.word.id != 0 && !e.isAside() && (!e.Edited || hasMessage(c.words, e.word.id))
		if belongs && e.at.After(c.start) && e.at.Before(then) {
			return e, true
		}
	}
	return storedEvent{}, false
}

func (r *runRecord) stoppedBetween(c *simCall, then time.Time) bool {
	return slices.ContainsFunc(r.stopsOf(c.asker), func(at time.Time) bool { return at.After(c.start) && at.Before(then) })
}

// isTooSoon reports whether a call's burst was certainly still in its window then.
func (sim *simulation) isTooSoon(c *simCall, then time.Time) bool {
	first, last := sim.storedAt(c.words)
	open := then.Sub(last) < quiet-ms && then.Sub(first) < sim.rules.Window.MaxWait-ms
	return open && !sim.replayed && !sim.clockJumped(first, then)
}

// checkCommit: an answer is committed under its own lease, after its window and not
// after /stop. Unless its turn may have been final, it has missed no message.
func (sim *simulation) checkCommit(c *simCall) {
	if !c.heldLease {
		sim.t.Errorf("call %d was committed though its lease had been taken over", c.n)
	}
	if sim.stoppedBetween(c, c.committed) {
		sim.t.Errorf("call %d was committed after /stop", c.n)
	}
	if sim.isTooSoon(c, c.committed) {
		sim.t.Errorf("call %d was committed before its window had ended", c.n)
	}
	if e, changed := sim.changedBetween(c, c.committed); changed && !sim.mayBeFinal(c, e.at) {
		sim.t.Errorf("call %d was committed though %v had arrived", c.n, e.word)
	}
}

// mayBeFinal errs towards yes: it takes every change to a burst for a restart, and every call for an effect for its start.
func (sim *simulation) mayBeFinal(c *simCall, then time.Time) bool {
	first, _ := sim.storedAt(c.words)
	changes := -1
	for _, e := range sim.storedBy(c.asker) {
		if e.word.id != 0 && !e.at.Before(first) && !e.at.After(c.start) {
			changes++
		}
	}
	capped := then.Sub(first) >= sim.rules.Window.MaxWait-ms || sim.clockJumped(first, then)
	// A line that crossed a reply has that burst's restarts, also if the model keeps the reply or a reminder has ended the offer.
	afterReminder := len(c.asked()) > 1 && strings.Contains(c.crossedBurst(), "fell due")
	inheritsRestarts := c.offers(replaceMark) && !c.replaces() || afterReminder
	mayBeSealed := slices.ContainsFunc(sim.calls[:c.n], func(earlier *simCall) bool {
		return earlier.asksForEffect() && hasMessage(c.words, earlier.words[0].id)
	})
	return capped || inheritsRestarts || changes >= sim.rules.MaxRestarts || mayBeSealed || sim.replayed
}

// checkDiscard: in quiet times a good answer is thrown away only for a message
// of its own asker, and not if its turn must have been final.
func (sim *simulation) checkDiscard(c *simCall) {
	if !sim.isUndisturbedAnswer(c) {
		return
	}
	e, missed := sim.firstMissed(c)
	if !missed || e.at.Sub(c.end) > sim.rules.Window.MaxWait {
		sim.t.Errorf("call %d was thrown away for no reason", c.n)
		return
	}
	if !sim.wasInterrupted(c) {
		return
	}
	restarts := 0
	for _, earlier := range sim.calls[:c.n-1] {
		if earlier.words[0] == c.words[0] && !earlier.isCommitted() && sim.isUndisturbedAnswer(earlier) && sim.wasInterrupted(earlier) {
			restarts++
		}
	}
	if restarts >= sim.rules.MaxRestarts {
		sim.t.Errorf("call %d was thrown away after %d restarts, which made it final", c.n, restarts)
	}
	if _, last := sim.storedAt(c.words); e.at.Sub(last) > sim.rules.Window.MaxWait {
		sim.t.Errorf("call %d was thrown away past the cap, which made it final", c.n)
	}
}

func (sim *simulation) isUndisturbedAnswer(c *simCall) bool {
	first, _ := sim.storedAt(c.words)
	latestCommit := c.end.Add(sim.rules.Window.MaxWait)
	stopped := slices.ContainsFunc(sim.stopsOf(c.asker), func(at time.Time) bool { return !at.Before(first) && !at.After(latestCommit) })
	disturbed := stopped || sim.shutOutSince(c.asker, first) || sim.troubled(first, latestCommit) || sim.mayBeSpent(c.asker.person, latestCommit)
	return c.planned.err == nil && len(c.planned.calls) == 0 && !c.staysSilent() && !disturbed
}

// wasInterrupted reports whether a message certainly came while the model was at work, and after the window had ended.
func (r *runRecord) wasInterrupted(c *simCall) bool {
	e, missed := r.firstMissed(c)
	_, last := r.storedAt(c.words)
	held := slices.ContainsFunc(r.typed, func(typed storedEvent) bool {
		return askerOf(typed.Message) == c.asker && !typed.at.After(e.at) && e.at.Sub(typed.at) <= typingLasts
	})
	return missed && !e.isAside() && !held && e.at.After(c.start) && !e.at.After(c.end) && e.at.Sub(last) > quiet
}

// checkLease: no process starts on a burst while a healthy one is still working on it.
func (sim *simulation) checkLease(c *simCall) {
	for _, later := range sim.calls[c.n:] {
		if hasMessage(later.words, c.words[0].id) && later.start.Before(c.end) && !sim.leaseMayBeLost(c, later.start) {
			sim.t.Errorf("call %d began while call %d held the lease", later.n, c.n)
		}
	}
}

// leaseMayBeLost looks back to the burst's beginning, since a turn that waited for a slot may have lost it before its call.
func (r *runRecord) leaseMayBeLost(c *simCall, then time.Time) bool {
	first, _ := r.storedAt(c.words)
	return r.troubled(first, then)
}

// checkSendLeases: no text overtakes a part that a healthy process is still sending, unless /stop has dropped it.
func (sim *simulation) checkSendLeases() {
	for _, send := range sim.slowSends {
		stopped := slices.ContainsFunc(sim.stored, func(e storedEvent) bool {
			return e.Chat == send.Chat && e.Text == "/stop" && !e.at.Before(send.from) && !e.at.After(send.until)
		})
		for _, seen := range sim.sightings {
			meanwhile := seen.Chat == send.Chat && !isFileText(seen.Text) && seen.since.After(send.from) && seen.since.Before(send.until)
			if meanwhile && !stopped && !sim.troubled(send.from, seen.since) {
				sim.t.Errorf("%q overtook %q, which was on its way", seen.Text, send.Text)
			}
		}
	}
}
