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

// TestSimulation plays random conversations through random faults, and holds
// each run to the invariants. docs/simulation.md describes it.
func TestSimulation(t *testing.T) {
	const lanes = 4
	for lane := range lanes {
		t.Run(fmt.Sprint("lane", lane), func(t *testing.T) {
			t.Parallel()
			for seed := *firstSeed + lane; seed < *firstSeed+*seeds; seed += lanes * stride() {
				t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
					inSimulation(t, seed, func(sim *simulation) { sim.playSeed(seed) })
				})
			}
		})
	}
}

func (sim *simulation) playSeed(seed int) {
	const cycle = 20
	switch seed % cycle {
	case 0:
		sim.playCrowd()
	case 1, 2:
		sim.playImpatience()
	default:
		sim.playRandomly()
	}
	if sim.t.Failed() {
		sim.t.Logf("again: go test ./bot -run TestSimulation -seed %d -seeds 1 -count 20 -timeline", seed)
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
	onTool  func(*process) verdict

	// latestSkew is the furthest ahead that the clock has been.
	latestSkew int64

	randomMu sync.Mutex
	random   *rand.Rand

	mu sync.Mutex // of the record, while processes run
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
		world: w, workers: 1, began: time.Now(), pressed: map[bot.Button]bool{},
		onTool: func(*process) verdict { return verdict{takes: 100 * ms} },
		random: rand.New(rand.NewPCG(uint64(seed), 0)), runRecord: newRunRecord(),
	}
	w.onStored, w.onChange = sim.noteStored, sim.noteChange
	return sim
}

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

// supervise replaces the processes that have exited.
func (sim *simulation) supervise() []*process {
	live := slices.DeleteFunc(slices.Clone(sim.processes), (*process).hasExited)
	for len(live) < sim.workers {
		live = append(live, sim.startWith(func(p *process, options *bot.Options) { options.Tools = sim.toolsOf(p) }))
	}
	return live
}

// finish ends the faults, lets the work drain and checks the result.
func (sim *simulation) finish() {
	const patience = 300 // seconds
	sim.calm.Store(true)
	if behind := sim.latestSkew - sim.skew.Load(); behind > 0 {
		sim.jump(time.Duration(behind)) // or a reminder would wait for hours
	}
	left := "everything"
	for second := 0; left != "" && second < patience; second++ {
		sim.supervise()
		sim.answerQuestions()
		wait(s)
		left = sim.workLeft()
	}
	sim.killAll()
	sim.readCommits()
	if left != "" {
		sim.t.Errorf("work is left waiting: %s", left)
	} else {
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
		reminders = len(tx.Reminders.Of(account, "ann")) + len(tx.Reminders.Of(account, "bob"))
	})
	questions := len(sim.unpressed("/yes"))
	frozen := slices.ContainsFunc(sim.processes, func(p *process) bool { return !p.hasExited() && p.stalledFor() > -2*leaseTTL })
	if !busy && !frozen && unread+reminders+questions+status.WaitingMessages == 0 {
		return ""
	}
	return fmt.Sprintf("%d events, %d reminders, %d questions, %+v", unread, reminders, questions, status)
}
