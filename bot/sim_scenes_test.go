package bot_test

import (
	"fmt"
	"slices"
	"time"
)

// A scene steers people and faults to a moment that chance seldom brings about. It asserts
// nothing but that it got there: the invariants judge what follows, as they do for random moves.

// playScenes plays them in the seed's order, and lets the work drain after each.
func (sim *simulation) playScenes(scenes ...func()) {
	sim.supervise()
	for len(scenes) > 0 && !sim.t.Failed() {
		i := sim.below(len(scenes))
		scenes[i]()
		sim.drain()
		scenes = slices.Delete(scenes, i, i+1)
	}
}

// inNewTopic gives a scene a conversation without a history.
func (sim *simulation) inNewTopic(asker simAsker) simAsker {
	sim.topics++
	asker.chat.Topic = fmt.Sprint(sim.topics)
	return asker
}

func (sim *simulation) anywhere(person string) simAsker {
	return sim.inNewTopic(pickOne(sim, askerInPrivate(person), askerInGroup(person)))
}

func (sim *simulation) modelAlways(plan modelPlan) {
	plan.parts = max(plan.parts, 1)
	sim.modelFollows(func(*simCall) modelPlan { return plan })
}

// await lets time pass until something has happened.
func (sim *simulation) await(what string, happened func() bool) {
	const step, patience = 100 * ms, 30 * s
	for deadline := time.Now().Add(patience); !happened(); wait(step) {
		if time.Now().After(deadline) {
			sim.t.Errorf("the scene never came to %s", what)
			return
		}
	}
}

// awaitMore waits for a count in the record to grow.
func (sim *simulation) awaitMore(what string, count func() int) {
	read := func() (n int) {
		sim.note(func() { n = count() })
		return n
	}
	before := read()
	sim.await(what, func() bool { return read() > before })
}

func (sim *simulation) awaitCall() { sim.awaitMore("a call", func() int { return len(sim.calls) }) }
func (sim *simulation) awaitPost() { sim.awaitMore("a post", func() int { return len(sim.sightings) }) }
func (sim *simulation) awaitTool() { sim.awaitMore("a tool", func() int { return len(sim.toolRuns) }) }
