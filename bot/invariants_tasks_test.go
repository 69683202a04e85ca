package bot_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lull/store"
)

// The invariants in this file are about tasks: there is one run for each due time.

// checkTasks: each /task sets one task, whose due times or calls give one run each.
func (sim *simulation) checkTasks(letters []store.DeadLetter) {
	for _, e := range sim.stored {
		isSet := func(task *simTask) bool { return task.word == wordIn(e.Text) }
		if set := countOf(sim.tasks, isSet); strings.HasPrefix(e.Text, "/task") && set != 1 {
			sim.t.Errorf("%q set %d tasks", e.Text, set)
		}
	}
	for _, task := range sim.tasks {
		if strings.Contains(sim.said[task.word.id].Text, store.Hook) {
			sim.checkHookCalls(task)
		} else {
			sim.checkDueTimes(task)
		}
		sim.checkPause(task)
		for _, run := range task.runs {
			sim.checkEndings(run)
		}
	}
	for _, c := range sim.runCalls {
		sim.checkReport(c, letters)
		for _, later := range sim.runCalls[c.n:] {
			if later.words[0] == c.words[0] && later.start.Before(c.end) && !sim.troubled(sim.said[c.words[0].id].Sent, later.start) {
				sim.t.Errorf("%v had two runs at work at once, in reports %d and %d", c.words[0], c.n, later.n)
			}
		}
	}
}

func countOf[T any](all []T, counts func(T) bool) (n int) {
	for _, one := range all {
		if counts(one) {
			n++
		}
	}
	return n
}

func (sim *simulation) checkHookCalls(task *simTask) {
	for call := range sim.hookCalls {
		if runs := countOf(task.runs, func(run *simRun) bool { return run.body == call.body }); call.word == task.word && runs != 1 {
			sim.t.Errorf("%q gave %v %d runs", call.body, task.word, runs)
		}
	}
	for _, run := range task.runs {
		if !sim.hookCalls[hookCall{task.word, run.body}] {
			sim.t.Errorf("%v ran for %q, which was refused", task.word, run.body)
		}
	}
}

// after returns a task's first time after a moment, or zero if it has none.
func (task *simTask) after(moment time.Time) time.Time {
	next := task.first.Add(moment.Sub(task.first).Truncate(taskPeriod) + taskPeriod)
	if next.After(task.until) {
		return time.Time{}
	}
	return next
}

// checkDueTimes: each run is for the first time that no run has stood for. It stands for all that have
// passed, and says that it is late if those are several. Only a clock that is set back brings a time again.
func (sim *simulation) checkDueTimes(task *simTask) {
	const promptly = 2 * s
	chat, repeats := sim.askerOfWord(task.word).chat.ID, task.until.After(task.first)
	owed, previous := task.first, &simRun{opened: task.set}
	for _, run := range task.runs {
		comesAgain := repeats && !run.due.After(previous.clock) && sim.wasSetBackBefore(run.due, previous.opened)
		hadToWait := !sim.wasOver(previous, run.opened.Add(-promptly)) || sim.troubled(task.set, run.opened) || sim.replayed
		switch late := run.clock.Sub(run.due); {
		case !run.due.Equal(owed) && !comesAgain:
			sim.t.Errorf("%v ran for %v, when it owed a run for %v", task.word, run.due, owed)
		case run.overlaps:
			sim.t.Errorf("%v began its run for %v before the last had ended", task.word, run.due)
		case late < 0, late > promptly && !hadToWait:
			sim.t.Errorf("%v ran for %v at %v", task.word, run.due, run.clock)
		}
		owed, previous = task.after(run.clock), run
		if standsForSeveral := !task.after(run.due).Equal(owed); standsForSeveral && run.report != "" && !sim.told(chat, "This comes late", run.opened) {
			sim.t.Errorf("the chat was not told that %q is late", run.report)
		}
	}
	if !owed.IsZero() && task.paused.IsZero() && !sim.mayBeDropped(task) {
		sim.t.Errorf("%v never ran for %v", task.word, owed)
	}
}

// wasOver reports whether a run had ended by then, and what it said had arrived at the first try.
func (r *runRecord) wasOver(run *simRun, then time.Time) bool {
	arrived := slices.ContainsFunc(r.sightings, func(seen *sighting) bool { return seen.Text == run.report && seen.since.Before(then) })
	return run.ended.Before(then) && (run.report == "" || arrived && !r.failedSends[run.report] && !r.wasSlow(run.report))
}

func (r *runRecord) wasSlow(text string) bool {
	return slices.ContainsFunc(r.slowSends, func(send slowSend) bool { return send.Text == text })
}

func (r *runRecord) wasSetBackBefore(due, since time.Time) bool {
	return slices.ContainsFunc(r.jumps, func(j simJump) bool { return !j.at.Before(since) && j.to.Before(due) })
}

// mayBeDropped reports whether a task's creator has cancelled it, or has been without access.
func (r *runRecord) mayBeDropped(task *simTask) bool {
	return r.shutOutSince(r.askerOfWord(task.word), task.set) ||
		slices.ContainsFunc(r.stored, func(e storedEvent) bool { return e.Text == fmt.Sprint("/reminders cancel ", task.id) })
}

// checkPause: a task is paused only for a loss of access, or for failures that its chat is told of. It then opens no run.
func (sim *simulation) checkPause(task *simTask) {
	if task.paused.IsZero() {
		return
	}
	creator := sim.askerOfWord(task.word)
	hasFailed := len(sim.burials) >= store.MaxFailedRuns && sim.told(creator.chat.ID, fmt.Sprintf("Task %d is paused", task.id), task.paused)
	if !hasFailed && !sim.shutOutSince(creator, task.set) {
		sim.t.Errorf("%v was paused without a reason, or without a word", task.word)
	}
	if last := task.runs[len(task.runs)-1]; last.opened.After(task.paused) {
		sim.t.Errorf("%v ran for %v while it was paused", task.word, last.due)
	}
}

// checkEndings: a run speaks, becomes a dead letter or has a true reason for neither. Only a dead letter that is replayed ends again.
func (sim *simulation) checkEndings(run *simRun) {
	task, creator := run.task, sim.askerOfWord(run.task.word)
	isLetter := len(run.endings) > 0 && run.endings[0] == "dead"
	if len(run.endings) == 0 && !sim.mayBeDropped(task) && !sim.stoppedSince(creator, run.opened) {
		sim.t.Errorf("the run of %v for %v ended without a trace", task.word, run.due)
	}
	hasReason := map[string]bool{
		"spoke": true, "dead": true, // checkReport and checkLetters judge these
		"refused": sim.mayBeSpent(creator.person, run.ended),
		"barred":  sim.shutOutSince(creator, run.opened),
		"silent": slices.ContainsFunc(sim.runCalls, func(c *simCall) bool {
			return c.words[0] == task.word && c.planned.text == silentMark && c.planned.err == nil && !c.start.Before(run.opened) && !c.end.After(run.ended)
		}),
	}
	for i, ending := range run.endings {
		mayEnd := i == 0 || sim.replayed && isLetter && (run.endings[i-1] == "dead" || run.endings[i-1] == "refused")
		if !mayEnd || !hasReason[ending] {
			sim.t.Errorf("the run of %v for %v ended as %v, twice or without a reason", task.word, run.due, run.endings)
		}
	}
}

// hasSpoken reports whether what a call for a run wrote was committed.
func (r *runRecord) hasSpoken(c *simCall) bool {
	return slices.ContainsFunc(r.tasks, func(task *simTask) bool {
		return slices.ContainsFunc(task.runs, func(run *simRun) bool { return run.report != "" && run.report == c.planned.text })
	})
}

// checkReport: what a run has said shows once in its chat or is a dead letter. No other words of a run show, nor does its mark.
func (sim *simulation) checkReport(c *simCall, letters []store.DeadLetter) {
	text := c.planned.text
	shown := slices.DeleteFunc(slices.Clone(sim.sightings), func(seen *sighting) bool { return seen.Text != text })
	isDead := slices.ContainsFunc(letters, func(letter store.DeadLetter) bool { return letter.Text() == text })
	switch spoke := sim.hasSpoken(c); {
	case len(shown) > 1, len(shown) == 1 && (!spoke || shown[0].Chat != c.asker.chat || shown[0].until != 0):
		sim.t.Errorf("%q was shown twice, uncommitted, in the wrong chat or only for a while", text)
	case len(shown) == 0 && spoke && !isDead:
		sim.t.Errorf("%q was lost", text)
	}
}
