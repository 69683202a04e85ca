package bot_test

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lull/bot"
)

// crashStory is a short, fixed play.
type crashStory struct {
	name    string
	discord bool
	outage  time.Duration // between the crash and the next start
	play    func(*storyteller)
	shows   []string // what the chat has seen if nothing crashes, which proves that the story plays as meant
}

var crashStories = []crashStory{
	{name: "failures", play: tellFailures, shows: []string{"/retry", "/resend", "part 2 of 2"}},
	// After this outage only a look at the chat can prevent a double.
	{name: "failures on Discord", discord: true, outage: nonceLifetime, play: tellFailures, shows: []string{"/retry", "part 2 of 2"}},
	{name: "crossing", play: tellCrossing, shows: []string{"[ann.1]", "[ann.1 ann.2]"}},
	{name: "drafts", discord: true, play: tellDrafts, shows: []string{"call 1", "call 2", "[ann.1 ann.2]"}},
	{name: "effects", play: tellEffects, shows: []string{"May I run wipe", "[ann.1:look ann.2:mail ann.3:wipe]"}},
	{name: "reminders", discord: true, play: tellReminders, shows: []string{"Reminder: ann.1", "Reminder: ann.2"}},
	{name: "task", play: tellTask, shows: []string{"report 1: ann.1"}},
	{name: "files", play: tellFiles, shows: []string{"file ann.1:file", "file ann.2:draw"}},
}

// TestCrashAtEveryPoint plays each story again and again, each time with the crash
// one point later: before and after each transaction, request and tool call.
func TestCrashAtEveryPoint(t *testing.T) {
	for _, story := range crashStories {
		t.Run(story.name, func(t *testing.T) {
			t.Parallel()
			point, reached := int64(0), true
			for reached && !t.Failed() {
				point += int64(stride())
				inSimulation(t, 0, func(sim *simulation) { reached = story.playWithCrash(sim, point) })
			}
			t.Logf("stopped at point %d", point)
		})
	}
}

type storyteller struct {
	*simulation
	ann    simAsker
	outage time.Duration
}

// playWithCrash reports whether the story reached the crash point.
func (story crashStory) playWithCrash(sim *simulation, point int64) (reached bool) {
	sim.canRemove = true
	if story.discord {
		sim.beLikeDiscord()
	}
	var points atomic.Int64
	sim.crashWhen(func() bool { return points.Add(1) == point })
	story.play(&storyteller{sim, askerInPrivate("ann"), story.outage})
	reached = points.Load() >= point
	points.Store(point) // the end of the run has no crash points
	sim.finish()
	for _, want := range story.shows {
		if !reached && !slices.ContainsFunc(sim.sightings, func(seen *sighting) bool { return strings.Contains(seen.Text, want) }) {
			sim.t.Errorf("the story never showed %q", want)
		}
	}
	return reached
}

// pass lets time go by, and restarts a process that has crashed.
func (st *storyteller) pass(d time.Duration) {
	const step = 500 * ms
	for ; d > 0; d -= step {
		if len(st.processes) > 0 && st.processes[len(st.processes)-1].dead.Load() {
			wait(st.outage)
		}
		st.supervise()
		wait(min(d, step))
	}
}

func tellFailures(st *storyteller) {
	st.options.Crossed = bot.KeepCrossed
	st.modelFollows(func(c *simCall) modelPlan {
		return modelPlan{takes: 900 * ms, parts: 2, err: map[int]error{2: errDown, 4: errRefused}[c.n]}
	})
	st.onSend = func(try int, out bot.Outgoing) verdict {
		return st.noteSend(out, map[int]verdict{2: {err: errHangUp, posted: true}}[try])
	}
	for _, gap := range []time.Duration{200 * ms, 2 * s, 8 * s, 4 * s} {
		st.ask(st.ann, "")
		st.pass(gap)
	}
}

func tellCrossing(st *storyteller) {
	st.modelAlways(modelPlan{takes: 200 * ms})
	st.onRemove = func(try int, id string) verdict {
		return st.noteRemoval(id, map[int]verdict{1: {err: errHangUp, posted: true}}[try])
	}
	st.ask(st.ann, "")
	st.pass(quiet + s)
	st.ask(st.ann, "")
	st.pass(quiet + 3*s)
}

// tellDrafts has one draft that is removed, and one that becomes the reply.
func tellDrafts(st *storyteller) {
	st.rules.Window.MaxWait = time.Minute
	st.modelAlways(modelPlan{takes: 5500 * ms})
	st.ask(st.ann, "")
	st.pass(quiet + 5*s)
	st.ask(st.ann, "")
	st.pass(quiet + 6*s)
}

func tellEffects(st *storyteller) {
	st.modelAlways(modelPlan{takes: 100 * ms})
	st.ask(st.ann, wishLook)
	st.ask(st.ann, wishMail)
	st.ask(st.ann, wishWipe)
	st.pass(quiet + 2*s)
	st.command(st.ann, "/yes")
	st.pass(2 * s)
}

func tellReminders(st *storyteller) {
	st.modelAlways(modelPlan{takes: 100 * ms})
	st.remind(st.ann)
	st.ask(st.ann, wishRemind)
	st.pass(8 * s)
}

func tellTask(st *storyteller) {
	st.modelAlways(modelPlan{takes: 100 * ms})
	st.setTask(st.ann, taskOnce)
	st.pass(5 * s)
}

func tellFiles(st *storyteller) {
	st.modelAlways(modelPlan{takes: 100 * ms})
	st.ask(st.ann, wishFile)
	st.ask(st.ann, wishDraw)
	st.pass(quiet + 2*s)
}
