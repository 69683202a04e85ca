package bot_test

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// The invariants in this file are about the limits. A run that has one lasts less than a day.

// checkLimits: no call starts once those before it have spent the month's tokens. Nobody
// but an owner is served more often than the day allows, be it by an answer or by an effect.
func (sim *simulation) checkLimits() {
	limits := sim.options.Limits
	var spent int64
	for _, c := range sim.allCalls {
		if limits.TokensPerMonth > 0 && spent >= limits.TokensPerMonth {
			sim.t.Errorf("call %d began after %d tokens, and the month has %d", c.n, spent, limits.TokensPerMonth)
		}
		if !sim.troubled(c.start, c.end) { // or lull may never have learnt the cost
			spent += c.cost()
		}
	}
	for person, bursts := range sim.served() {
		if limits.RepliesPerDay > 0 && len(bursts) > limits.RepliesPerDay && !sim.wasEverOwner(person) {
			sim.t.Errorf("%s was served for the messages %v, and a day has %d replies", person, bursts, limits.RepliesPerDay)
		}
	}
}

func (c *simCall) cost() int64 {
	if c.cancelled {
		return tokensPerCall
	}
	return cmp.Or(c.planned.tokens, tokensPerCall)
}

// served lists, by person, the first message of each burst that got an answer of its own or had an effect. A run is a burst.
func (r *runRecord) served() map[string][]int {
	bursts := map[string][]int{}
	var covered []simWord
	for _, c := range r.allCalls {
		if c.isCommitted() && !c.replaces() || r.hasSpoken(c) {
			bursts[c.asker.person] = append(bursts[c.asker.person], c.words[0].id)
		}
		if c.isCommitted() {
			covered = append(covered, c.words...)
		}
	}
	for _, c := range r.calls {
		acted := slices.ContainsFunc(r.toolRuns, func(run toolRun) bool { return wishesEffect(run.word) && run.acted && c.asksFor(run.word) })
		if acted && !hasMessage(covered, c.words[0].id) && len(r.burials) == 0 { // a dead letter is no reply
			bursts[c.asker.person] = append(bursts[c.asker.person], c.words[0].id)
			covered = append(covered, c.words...)
		}
	}
	return bursts
}

func (r *runRecord) wasEverOwner(person string) bool {
	return slices.ContainsFunc(r.grants, func(g grants) bool { return slices.Contains(g.owners, person) })
}

// mayBeSpent reports whether a limit may have kept a person from an answer by then.
// It takes every wish for an effect for a reply, and any trouble for a reservation that stayed charged.
func (sim *simulation) mayBeSpent(person string, then time.Time) bool {
	limits := sim.options.Limits
	var tokens int64
	var replies int
	for _, c := range sim.allCalls {
		if c.start.After(then) {
			break
		}
		tokens += c.cost()
		if c.asker.person == person && (c.isCommitted() || c.asksForEffect() || sim.hasSpoken(c) || slices.Contains(sim.runCalls, c) && c.planned.text == silentMark) {
			replies++
		}
	}
	month := limits.TokensPerMonth > 0 && (tokens >= limits.TokensPerMonth || sim.troubled(sim.began, then))
	return month || limits.RepliesPerDay > 0 && replies >= limits.RepliesPerDay
}

// wasRefused reports whether a limit explains that a message has no answer. Its author has then been told of that limit.
func (sim *simulation) wasRefused(e storedEvent) bool {
	told := slices.ContainsFunc(sim.sightings, func(seen *sighting) bool {
		return strings.Contains(seen.Text, "today's limit") || seen.Chat == e.Chat && strings.Contains(seen.Text, "budget is used up")
	})
	return sim.mayBeSpent(e.Author, time.Now()) && (told || e.isAside())
}
