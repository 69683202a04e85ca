package bot_test

import (
	"slices"
	"time"

	"lull/bot/contract"
)

// The invariants in this file are about who may do and see what. What changed at the very moment may count or not.

// grantsDuring lists all that were in force at some time in a span.
func (r *runRecord) grantsDuring(from, until time.Time) (all []grants) {
	for i, g := range r.grants {
		endedBefore := i+1 < len(r.grants) && r.grants[i+1].since.Before(from)
		if !endedBefore && !g.since.After(until) {
			all = append(all, g)
		}
	}
	return all
}

// mayHaveRole reports whether the newest that the service had told lull, at some time in a span, was that someone has the role.
func (r *runRecord) mayHaveRole(who simAsker, from, until time.Time) bool {
	for _, report := range slices.Backward(r.roleReports) {
		switch {
		case report.simAsker != who, report.failed, report.at.After(until):
		case report.hasRole:
			return true
		case report.lookedUp && r.troubled(report.at, report.at): // lull may have failed to store it
		case report.at.Before(from), report.lookedUp && report.at.Equal(from):
			return false
		}
	}
	return false
}

// mayUse reports whether someone had access, and a right to a tool, at some time in a span.
func (r *runRecord) mayUse(who simAsker, wish string, from, until time.Time) bool {
	hasRole := r.mayHaveRole(who, from, until)
	return slices.ContainsFunc(r.grantsDuring(from, until), func(g grants) bool {
		return g.letsIn(who.person, who.chat) && (!isRestricted(wish) || g.givesKey(who.person, hasRole))
	})
}

// shutOutSince reports whether someone was without access at that time or later.
func (r *runRecord) shutOutSince(who simAsker, since time.Time) bool {
	return slices.ContainsFunc(r.grantsDuring(since, time.Now()), func(g grants) bool { return !g.letsIn(who.person, who.chat) })
}

// checkRight: a tool runs only for someone who may use it at that moment. Where the service
// can be asked, a role counts only if it was asked after the model had made the call.
func (sim *simulation) checkRight(run toolRun) {
	asker := sim.askerOfWord(run.word)
	if !sim.mayUse(asker, run.word.wish, run.at, run.at) {
		sim.t.Errorf("%v ran for someone without the right to it", run.word)
	}
	first := slices.IndexFunc(sim.calls, func(c *simCall) bool { return c.asksFor(run.word) })
	lookedUp := slices.ContainsFunc(sim.roleReports, func(report roleReport) bool {
		return report.lookedUp && report.simAsker == asker && !report.at.Before(sim.calls[first].end) && !report.at.After(run.at)
	})
	hasKey := slices.ContainsFunc(sim.grantsDuring(run.at, run.at), func(g grants) bool { return g.givesKey(asker.person, false) })
	if isRestricted(run.word.wish) && !hasKey && sim.canFind && !lookedUp {
		sim.t.Errorf("%v ran on a role that nobody had looked up", run.word)
	}
}

// checkSight: a model answers only those who were let in, and is shown a restricted
// result only if its asker has had the key since their burst was complete.
func (sim *simulation) checkSight(c *simCall) {
	for _, word := range c.words {
		if _, at := sim.storedAt([]simWord{word}); at.IsZero() {
			sim.t.Errorf("call %d is for %v, whose author had no access", c.n, word)
		}
	}
	_, complete := sim.storedAt(c.words)
	hasRole := sim.mayHaveRole(c.asker, complete, c.start)
	hasKey := slices.ContainsFunc(sim.grantsDuring(complete, c.start), func(g grants) bool { return g.givesKey(c.asker.person, hasRole) })
	if !hasKey && c.showsResult(isRestricted) {
		sim.t.Errorf("call %d for %s was shown the result of a tool that they may not use", c.n, c.asker.person)
	}
}

// showsResult reports whether the prompt holds, anywhere, what a tool of some kind has returned.
func (c *simCall) showsResult(isOfKind func(wish string) bool) bool {
	return slices.ContainsFunc(c.Turns, func(turn contract.PromptTurn) bool {
		return slices.ContainsFunc(turn.Calls, func(made contract.ToolCall) bool {
			return isOfKind(made.Name) && made.Result == resultFor(wordIn(made.Result))
		})
	})
}
