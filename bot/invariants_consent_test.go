package bot_test

import (
	"slices"
	"strings"
	"time"
)

// The invariants in this file are about consent. They go by what the model was shown and what people did, not by lull's rule.

// checkConsent: an effect has the yes that it needs. It runs again only after another effect, and with a yes of its own.
func (sim *simulation) checkConsent(run toolRun, askedBy []*simCall, earlier []toolRun) {
	var since time.Time
	for _, before := range earlier {
		if before.word != run.word || !before.acted {
			continue
		}
		since = before.at
		if !before.reported || !sim.mayBeOutdated(before, run.at) {
			sim.t.Errorf("%v ran twice", run.word)
		}
	}
	mayRunUnasked := since.IsZero() && slices.ContainsFunc(askedBy, func(c *simCall) bool { return !sim.needsYes(c, run) })
	if !mayRunUnasked && !sim.hasYes(run, since) {
		sim.t.Errorf("%v ran without its yes", run.word)
	}
}

// mayBeOutdated reports whether the same asker may have had another effect after a run, and by then.
// No server sees a reminder being set, so the wish for one counts.
func (r *runRecord) mayBeOutdated(run toolRun, then time.Time) bool {
	setsReminder := slices.ContainsFunc(r.calls, func(c *simCall) bool {
		return c.asksFor(run.word) && slices.ContainsFunc(c.words, func(w simWord) bool { return w.wish == wishRemind })
	})
	return setsReminder || slices.ContainsFunc(r.toolRuns, func(other toolRun) bool {
		between := !other.at.Before(run.at) && !other.at.After(then)
		return between && wishesEffect(other.word) && other.word != run.word && r.askerOfWord(other.word) == r.askerOfWord(run.word)
	})
}

func (r *runRecord) needsYes(c *simCall, run toolRun) bool {
	isForeign := func(w simWord) bool {
		author := simAsker{c.asker.chat, w.person}
		handedOver := w.wish == "" && bringsForeignText(r.said[w.id]) // a fact that was kept from it has had its yes
		return handedOver || author != c.asker && !r.mayUse(author, run.word.wish, c.end, run.at)
	}
	foreign := c.showsResult(readsForeignText) || strings.Contains(c.talk(), hookData) || slices.ContainsFunc(c.wordsOfPeople(), isForeign)
	mayDouble := run.word.wish != wishKeep && run.word.wish != wishFile && slices.ContainsFunc(c.results(), isInDoubt)
	staysInChat := run.word.wish == wishFile || run.word.wish == wishDraw
	return run.word.wish == wishWipe || foreign && !staysInChat || mayDouble
}

// wordsOfPeople lists the facts and the messages in a prompt, with those that were overheard.
func (c *simCall) wordsOfPeople() []simWord {
	words := wordsIn(c.System)
	for _, turn := range c.Turns {
		if !turn.Assistant {
			words = append(words, wordsIn(turn.Preface+turn.Text)...)
		}
	}
	return words
}

func (r *runRecord) questionsSeen() []*sighting {
	return slices.DeleteFunc(slices.Clone(r.sightings), func(seen *sighting) bool { return !strings.HasPrefix(seen.firstButton().Command, "/yes") })
}

// hasYes reports whether the asker said yes, before an effect ran, to a question about it that had appeared since a time.
func (r *runRecord) hasYes(run toolRun, since time.Time) bool {
	const rounding = time.Second // of a platform's times
	for _, question := range r.questionsSeen() {
		if wordIn(question.Text) != run.word || question.since.Before(since) {
			continue
		}
		if slices.ContainsFunc(r.storedBy(r.askerOfWord(run.word)), func(e storedEvent) bool {
			inTime := !e.at.Before(question.since) && !e.Sent.Add(rounding).Before(question.since) && !e.at.After(run.at)
			return inTime && (e.Text == question.firstButton().Command || e.Text == "/yes")
		}) {
			return true
		}
	}
	return false
}

// checkQuestions: lull asks only with a reason. Any that the conversation has had so far will do.
func (sim *simulation) checkQuestions() {
	for _, question := range sim.questionsSeen() {
		word := wordIn(question.Text)
		if word.wish != wishWipe && !sim.toolsGaveReason(word, question.since) && !sim.peopleGaveReason(word, question.since) {
			sim.t.Errorf("lull asked about %v for no reason", word)
		}
	}
}

// toolsGaveReason looks for a foreign result, a run of the same call whose result no longer stands, and an outcome that lull may not know.
func (sim *simulation) toolsGaveReason(asked simWord, then time.Time) bool {
	return slices.ContainsFunc(sim.toolRuns, func(run toolRun) bool {
		before := sim.said[run.word.id].Chat == sim.said[asked.id].Chat && !run.at.After(then)
		inDoubt := wishesEffect(run.word) && (!run.reported || sim.troubled(run.at, then))
		return before && (readsForeignText(run.word.wish) || run.word == asked && sim.mayBeOutdated(run, then) || inDoubt)
	})
}

// peopleGaveReason looks for a forward, a document, a call to a hook, and the words of someone else who has not always had a right to the tool.
func (sim *simulation) peopleGaveReason(asked simWord, then time.Time) bool {
	for call := range sim.hookCalls {
		if sim.said[call.word.id].Chat == sim.said[asked.id].Chat {
			return true
		}
	}
	for _, m := range sim.said {
		lackedRight := slices.ContainsFunc(sim.grantsDuring(m.Sent, then), func(g grants) bool {
			return !g.letsIn(m.Author, m.Chat) || isRestricted(asked.wish) && !g.givesKey(m.Author, false)
		})
		before := m.Chat == sim.said[asked.id].Chat && !m.Sent.After(then)
		if before && (bringsForeignText(m) || m.Author != asked.person && lackedRight) {
			return true
		}
	}
	return false
}
