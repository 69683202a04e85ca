package bot_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"lull/bot"
	"lull/internal/failure"
	"lull/store"
)

var (
	seeds     = flag.Int("seeds", 100, "how many seeds TestSimulation plays")
	firstSeed = flag.Int("seed", 1, "the first of them")
)

// TestSimulation plays random conversations through random faults. Each seed
// also chooses which kinds of fault occur, so that no kind always masks another.
func TestSimulation(t *testing.T) {
	const lanes = 4
	for lane := range lanes {
		t.Run(fmt.Sprint("lane", lane), func(t *testing.T) {
			t.Parallel()
			for seed := *firstSeed + lane; seed < *firstSeed+*seeds; seed += lanes {
				t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
					inWorld(t, func(w *world) {
						defer func() {
							if w.t.Failed() {
								w.t.Logf("again: go test ./bot -run TestSimulation -seed %d -seeds 1 -count 20", seed)
							}
						}()
						newSimulation(w, uint64(seed)).playRandomly()
					})
				})
			}
		})
	}
}

// TestCrashAtEveryPoint plays one story again and again, each time with the
// crash one point later: before and after each transaction and each send.
func TestCrashAtEveryPoint(t *testing.T) {
	for _, canFind := range []bool{false, true} {
		t.Run(fmt.Sprint("canFind=", canFind), func(t *testing.T) {
			t.Parallel()
			point, reached := int64(0), true
			for reached && !t.Failed() {
				point++
				inWorld(t, func(w *world) { reached = newSimulation(w, 0).playStory(canFind, point) })
			}
			if t.Logf("stopped at point %d", point); point < 40 && !t.Failed() {
				t.Error("the story has too few points to prove much")
			}
		})
	}
}

// simulation drives a world, and keeps what the checks need to know.
type simulation struct {
	*world
	workers    int
	modelFails bool
	calm       atomic.Bool // no more faults
	said       []bot.Message

	mu        sync.Mutex
	random    *rand.Rand
	stored    []storedEvent
	disturbed []time.Time // when a fault that may cost a lease was in force
	replayed  bool
}

type storedEvent struct {
	bot.Message
	at time.Time
}

func newSimulation(w *world, seed uint64) *simulation {
	sim := &simulation{world: w, workers: 1, random: rand.New(rand.NewPCG(seed, 0))}
	w.options.RetrySchedule = []time.Duration{s, 3 * s, 5 * s}
	w.onStored = func(event bot.Event) {
		m, ok := event.(bot.Message)
		sim.mu.Lock()
		defer sim.mu.Unlock()
		if ok && !slices.ContainsFunc(sim.stored, func(e storedEvent) bool { return e.ID == m.ID && e.Text == m.Text }) {
			sim.stored = append(sim.stored, storedEvent{m, time.Now()})
		}
	}
	return sim
}

func (sim *simulation) below(n int) int {
	sim.mu.Lock()
	defer sim.mu.Unlock()
	return sim.random.IntN(n)
}

func (sim *simulation) upTo(d time.Duration) time.Duration {
	return time.Duration(1+sim.below(int(d/ms))) * ms
}

// strikes reports whether a fault that is switched on happens, one time in n.
func (sim *simulation) strikes(on bool, n int) bool {
	return on && !sim.calm.Load() && sim.below(n) == 0
}

func (sim *simulation) disturb(lasting time.Duration) {
	sim.mu.Lock()
	defer sim.mu.Unlock()
	sim.disturbed = append(sim.disturbed, time.Now().Add(lasting))
}

// ask sends a message whose text names its chat and itself, such as "ann.7".
func (sim *simulation) ask(person string) {
	sim.said = append(sim.said, sim.say(person, fmt.Sprintf("%s.%d", person, sim.lastID+1)))
}

// answerIn words an answer so that each part names its call, its place and the burst.
func answerIn(parts int, c *call) string {
	var texts []string
	for part := range parts {
		texts = append(texts, fmt.Sprintf("call %d part %d of %d: %s", c.n, part+1, parts, strings.ReplaceAll(c.burst(), "\n", " ")))
	}
	return strings.Join(texts, "\n\n")
}

// supervise replaces the processes that have exited.
func (sim *simulation) supervise() []*process {
	live := slices.DeleteFunc(slices.Clone(sim.processes), (*process).hasExited)
	for len(live) < sim.workers {
		live = append(live, sim.start())
	}
	return live
}

func (sim *simulation) playRandomly() {
	maybe := func() bool { return sim.below(2) == 0 }
	sendsFail, crashes, stalls, jumps := maybe(), maybe(), maybe(), maybe()
	sim.modelFails = maybe()
	sim.workers, sim.canFind, sim.rules.HeadStart = 1+sim.below(3), maybe(), maybe()
	sim.options.Concurrency, sim.rules.MaxRestarts = 1+sim.below(3), sim.below(4)
	sim.options.ShutdownTimeout = sim.upTo(3 * s)
	slowest := []time.Duration{100 * ms, 2 * s, 3 * leaseTTL}[sim.below(3)]

	sim.model.on(func(c *call) reaction {
		r := reaction{takes: sim.upTo(slowest), text: answerIn(1+sim.below(3), c)}
		if sim.strikes(sim.modelFails, 3) {
			r.err = []error{errDown, errDown, errDown, errHangUp, errRefused,
				&failure.Error{Class: failure.Retryable, RetryAfter: 4 * s, Summary: "HTTP 429"}}[sim.below(6)]
		}
		return r
	})
	sim.onSend = func(_ int, out bot.Outgoing) verdict {
		if !sim.strikes(sendsFail, 3) {
			return verdict{takes: sim.upTo(100 * ms)}
		}
		verdicts := []verdict{{err: errOffline}, {err: errHangUp}, {err: errHangUp, posted: true}, {err: errDown}, {takes: 2 * leaseTTL},
			{err: &failure.Error{Class: failure.NotYet, RetryAfter: 2 * s, Summary: "HTTP 429"}}}
		if strings.HasPrefix(out.Text, "call") { // a chat that refuses notices cannot be told anything
			verdicts = append(verdicts, verdict{err: errRefused}, verdict{err: &failure.Error{Class: failure.Adjust, Summary: "HTTP 400"}})
		}
		return verdicts[sim.below(len(verdicts))]
	}
	sim.crashes = func() bool { return sim.strikes(crashes, 50) }

	for range 25 {
		live := sim.supervise()
		sim.act([]string{"ann", "bob"}[sim.below(2)])
		p := live[sim.below(len(live))]
		if len(sim.model.history()) > 0 && maybe() {
			p = sim.model.last().process // likely to hold a lease
		}
		switch {
		case sim.strikes(stalls, 5):
			stall := leaseTTL + sim.upTo(3*leaseTTL)
			p.stall(stall)
			sim.disturb(stall + leaseTTL)
		case sim.strikes(jumps, 8):
			sim.skew.Add(int64(time.Duration(sim.below(13)-6) * time.Hour))
			sim.disturb(leaseTTL)
		case sim.strikes(crashes, 15):
			p.terminate()
		}
		time.Sleep(sim.upTo([]time.Duration{300 * ms, 2 * s, 4 * s}[sim.below(3)]))
	}
	sim.finish()
}

// act is one thing that a person, the service or the operator does.
func (sim *simulation) act(person string) {
	switch choice := sim.below(20); {
	case choice < 13 || len(sim.said) == 0:
		sim.ask(person)
	case choice < 15:
		sim.push(sim.said[sim.below(len(sim.said))])
	case choice < 17:
		edited := sim.said[len(sim.said)-1]
		edited.Text, edited.Edited = edited.Text+"'", true
		sim.said[len(sim.said)-1].Text = edited.Text
		sim.push(edited)
	case choice == 17:
		sim.push(bot.Typing{Chat: bot.Chat{ID: person}, Author: person, Lasts: 3 * s})
	case choice == 18:
		sim.say(person, "/stop")
	default:
		var replayed int
		sim.operate(func(tx *store.Tx) { replayed = tx.ReplayAll(0, store.KindTurn) })
		sim.replayed = sim.replayed || replayed > 0
	}
}

// playStory reports whether the story reached the crash point.
func (sim *simulation) playStory(canFind bool, point int64) bool {
	var points atomic.Int64
	sim.canFind = canFind
	sim.crashes = func() bool { return points.Add(1) == point }
	sim.model.on(func(c *call) reaction {
		return reaction{takes: 1200 * ms, text: answerIn(2, c), err: map[int]error{2: errDown, 4: errRefused}[c.n]}
	})
	sim.onSend = func(try int, _ bot.Outgoing) verdict {
		return map[int]verdict{2: {err: errHangUp, posted: true}}[try]
	}
	for _, gap := range []time.Duration{200 * ms, 2 * s, 8 * s, 4 * s} {
		if sim.processes != nil && sim.processes[len(sim.processes)-1].dead.Load() {
			time.Sleep(nonceLifetime) // so that only a look at the chat can prevent a double
		}
		sim.supervise()
		sim.ask("ann")
		time.Sleep(gap)
	}
	sim.finish()
	return points.Load() >= point
}

// finish ends the faults, lets the work drain and checks the result.
func (sim *simulation) finish() {
	sim.calm.Store(true)
	var status store.Status
	var unread int
	for range 300 {
		sim.supervise()
		wait(s)
		sim.operate(func(tx *store.Tx) { status = tx.Status() })
		sim.locked(func() { unread = len(sim.queue) })
		if unread+status.WaitingMessages+status.UnsentParts == 0 &&
			!slices.ContainsFunc(sim.supervise(), func(p *process) bool { return p.stalledFor() > -2*leaseTTL }) {
			sim.check()
			return
		}
	}
	sim.t.Errorf("work is left waiting: %d events unread, %+v", unread, status)
}
