package bot_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot"
	"lull/debounce"
	"lull/store"
)

var (
	seeds     = flag.Int("seeds", 100, "how many seeds TestSimulation plays")
	firstSeed = flag.Int("seed", 1, "the first of them")
)

// TestSimulation plays aimed scenes, and random conversations through random faults,
// and holds each run to the invariants. docs/simulation.md describes it.
func TestSimulation(t *testing.T) {
	const lanes = 4
	for lane := range lanes {
		t.Run(fmt.Sprint("lane", lane), func(t *testing.T) {
			t.Parallel()
			for seed := *firstSeed + lane; seed < *firstSeed+*seeds; seed += lanes * stride() {
				t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { playSeed(t, seed) })
			}
		})
	}
}

// themes are the plays of scenes. The seeds take them in turn.
var themes = []func(*simulation){
	(*simulation).playCrowd, (*simulation).playHaste, (*simulation).playMishaps, (*simulation).playConsent, (*simulation).playLimits,
}

func playSeed(t *testing.T, seed int) {
	inSimulation(t, seed, themes[seed%len(themes)])
	if !t.Failed() {
		inSimulation(t, seed, (*simulation).playRandomly)
	}
	if t.Failed() {
		t.Logf("again: go test ./bot -run TestSimulation -seed %d -seeds 1 -count 20 -timeline", seed)
	}
}

// simulation drives a world, and keeps a record of it for the invariants.
type simulation struct {
	*world
	workers int
	began   time.Time
	calm    atomic.Bool // no more faults
	pushed  []bot.Message
	pressed map[bot.Button]bool
	topics  int // that scenes have opened
	onTool  func(*process) verdict

	// diskHangsAtCall stalls the process that is the next to start an effect.
	diskHangsAtCall atomic.Bool

	// latestSkew is the furthest ahead that the clock has been.
	latestSkew int64

	randomMu sync.Mutex
	random   *rand.Rand

	mu          sync.Mutex // of the rest, while processes run
	hasRole     map[string]bool
	lookupsFail bool
	runRecord
}

// inSimulation is inWorld with the settings that the invariants go by, and a database that notes its commits.
func inSimulation(t *testing.T, seed int, play func(*simulation)) {
	t.Helper()
	path := watchedDatabase.copy(t)
	synctest.Test(t, func(t *testing.T) {
		sim := newSimulation(t, path, seed)
		var err error
		sim.db, err = store.Open(path, sim.rules)
		sim.must(err)
		defer func() {
			sim.killAll()
			sim.must(sim.db.Close())
		}()
		play(sim)
	})
}

func newSimulation(t *testing.T, path string, seed int) *simulation {
	w := &world{t: t, path: path, service: newService("chat"), model: &model{name: "small"}}
	w.services, w.attachment.Allow = []*service{w.service}, []string{"everyone"}
	w.rules = store.Options{
		Window: debounce.Rule{Quiet: quiet, MaxWait: maxWait}, MaxRestarts: 2, LeaseTTL: leaseTTL,
		Now: func() time.Time { return time.Now().Add(time.Duration(w.skew.Load())) },
	}
	w.options.Zone = time.UTC
	w.options.RetrySchedule = []time.Duration{s, 3 * s, 5 * s}
	w.options.PromptTokens = 1 << 20 // so that no summary is written
	sim := &simulation{
		world: w, workers: 1, began: time.Now(), pressed: map[bot.Button]bool{}, onTool: quickTool, hasRole: map[string]bool{},
		random: rand.New(rand.NewPCG(uint64(seed), 0)), runRecord: newRunRecord(),
	}
	sim.grants = []grants{{since: sim.began, allow: w.attachment.Allow}}
	w.onStored, w.onChange = sim.noteStored, sim.noteChange
	return sim
}

func quickTool(*process) verdict { return verdict{takes: 100 * ms} }

func (sim *simulation) must(err error) {
	sim.t.Helper()
	if err != nil {
		sim.t.Fatal(err)
	}
}

func (sim *simulation) killAll() {
	for _, p := range sim.processes {
		p.kill()
		p.stop()
	}
}

func (sim *simulation) below(n int) int {
	sim.randomMu.Lock()
	defer sim.randomMu.Unlock()
	return sim.random.IntN(n)
}

func (sim *simulation) oneIn(n int) bool { return sim.below(n) == 0 }

func (sim *simulation) upTo(d time.Duration) time.Duration {
	return time.Duration(1+sim.below(int(d/ms))) * ms
}

func pickOne[T any](sim *simulation, choices ...T) T { return choices[sim.below(len(choices))] }

// strikes reports whether a fault that is switched on happens, one time in n.
func (sim *simulation) strikes(on bool, n int) bool { return on && !sim.calm.Load() && sim.oneIn(n) }

// crashWhen kills the process that has reached a crash point, whenever now says so.
func (sim *simulation) crashWhen(now func() bool) {
	sim.crashes = func() bool {
		crashes := now()
		if crashes {
			sim.noteTrouble("a crash", 0)
		}
		return crashes
	}
}

func (sim *simulation) liveProcesses() []*process {
	return slices.DeleteFunc(slices.Clone(sim.processes), (*process).hasExited)
}

// supervise replaces the processes that have exited.
func (sim *simulation) supervise() []*process {
	live := sim.liveProcesses()
	for len(live) < sim.workers {
		live = append(live, sim.startWith(sim.equip))
	}
	return live
}

func (sim *simulation) equip(p *process, options *bot.Options) {
	options.Tools = sim.toolsOf(p)
	switch c := (client{sim.service, p}); {
	case sim.canFind:
		options.Attachments[0].Platform = discordLike{c, fileClient{c}, remover{c}, editor{c}, fileClient{c}, sim}
	case sim.canRemove:
		options.Attachments[0].Platform = struct {
			remover
			bot.Uploader
		}{remover{c}, fileClient{c}}
	}
}

// drain answers questions until no work is left, and reports whether it came to that.
func (sim *simulation) drain() bool {
	const patience = 300 // seconds
	var left string
	for range patience {
		sim.supervise()
		sim.answerQuestions()
		wait(s)
		if left = sim.workLeft(); left == "" {
			return true
		}
	}
	sim.t.Errorf("work is left waiting: %s", left)
	return false
}

// finish ends the faults, lets the work drain and checks the result.
func (sim *simulation) finish() {
	sim.calm.Store(true)
	if behind := sim.latestSkew - sim.skew.Load(); behind > 0 {
		sim.jump(time.Duration(behind)) // or a reminder would wait for hours
	}
	drained := sim.drain()
	sim.killAll()
	sim.readCommits()
	if drained {
		sim.check()
	}
	sim.logTimeline()
}

// workLeft describes what has yet to be done, or returns "".
func (sim *simulation) workLeft() string {
	var status store.Status
	var busy bool
	var unread, reminders int
	sim.locked(func() { unread = len(sim.queue) })
	sim.operate(func(tx *store.Tx) {
		account := tx.Accounts.Open(sim.name, "1")
		status, busy = tx.Reports.Status(), tx.Accounts.HasWork(account)
		for _, person := range []string{simOwner, "bob", simGuest} {
			reminders += countOf(tx.Reminders.Of(account, person), func(r store.Reminder) bool { return !r.Paused && r.Repeat != store.Hook })
		}
	})
	questions := len(sim.unpressed("/yes"))
	frozen := slices.ContainsFunc(sim.processes, func(p *process) bool { return !p.hasExited() && p.stalledFor() > -2*leaseTTL })
	if !busy && !frozen && unread+reminders+questions+status.WaitingMessages == 0 {
		return ""
	}
	return fmt.Sprintf("%d events, %d reminders, %d questions, %+v", unread, reminders, questions, status)
}
