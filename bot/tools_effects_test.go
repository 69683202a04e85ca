package bot_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestCallOfAFailedOrOutdatedResponseNeverRuns(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.model.on(func(c *call) reaction {
			return map[int]reaction{1: {calls: callsOf("lamp"), err: errDown}, 2: {calls: callsOf("lamp"), takes: 2 * s}}[c.n]
		})
		w.start()
		w.say("ann", "on")
		for len(w.model.history()) < 2 {
			wait(100 * ms)
		}
		w.talk("ann", "no, don't")
		w.expect("ann", "re: on+no, don't")
		h.expectRuns()
	})
}

func TestHeadStartReadsAtOnceButActsOnlyAfterTheWindow(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.rules.HeadStart = true
		w.onGo("look", "lamp")
		w.start()
		w.say("ann", "go")
		wait(quiet - 100*ms)
		h.expectRuns("look")
		wait(s)
		h.expectRuns("look", "lamp")
	})
}

func TestEffectMakesItsBurstFinal(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		h.behave(5*s, nil)
		w.onGo("lamp")
		w.start()
		w.talk("ann", "go")
		w.say("ann", "thanks")
		wait(20 * s)
		w.expect("ann", "done", "fine")
		h.expectRuns("lamp")
		w.expectInPrompt("receipt", 1)
	})
}

func TestEffectWithoutAResultIsUnknownAndNeverRunsAgain(t *testing.T) {
	for name, lose := range map[string]func(*world, *household){
		"timeout":         func(w *world, h *household) { h.behave(time.Hour, nil); w.start() },
		"lost connection": func(w *world, h *household) { h.behave(0, errHangUp); w.start() },
		"server error":    func(w *world, h *household) { h.behave(0, errDown); w.start() },
		"crash": func(w *world, h *household) {
			h.behave(time.Hour, nil)
			p := w.start()
			wait(quiet + s)
			p.kill()
			w.start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				h := w.withHousehold()
				w.onGo("lamp", "lamp")
				w.say("ann", "go")
				lose(w, h)
				wait(5 * time.Minute)
				w.expectLast("ann", "done")
				w.expectResults("~unknown", "~unknown")
				equal(t, "warnings", strings.Count(strings.Join(w.texts("ann"), "\n"), "may or may not have happened"), 1)
				w.talk("ann", "/retry")
				h.expectRuns("lamp")
			})
		})
	}
}

func TestAfterAnUnknownOutcomeEveryEffectAsks(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		h.behave(0, errHangUp)
		w.onGo(`lamp {"a":1}`, "look", `lamp {"a":2}`)
		w.start()
		w.talk("ann", "go")
		w.expect("ann", "~may or may not", "~May I run lamp")
		h.behave(0, nil)
		w.talk("ann", "/yes")
		h.expectRuns(`lamp {"a":1}`, "look", `lamp {"a":2}`)
	})
}

func TestEffectThatNeverLeftMayRunAgain(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		h.behave(0, errOffline)
		w.onGo("lamp", "lamp")
		w.start()
		w.talk("ann", "go")
		w.expect("ann", "done")
		w.expectResults("~Not run", "~Not run")
		h.expectRuns("lamp", "lamp")
	})
}

func TestSameCallGetsTheStoredResult(t *testing.T) {
	const on, off = `lamp {"on":true,"room":1}`, `lamp {"on":false,"room":1}`
	for name, tc := range map[string]struct{ steps, runs []string }{
		"twice":                  {[]string{on, on}, []string{on}},
		"spelled otherwise":      {[]string{on, `lamp { "room": 1, "on": true }`}, []string{on}},
		"with a read between":    {[]string{on, "look", on}, []string{on, "look"}},
		"a read":                 {[]string{"look", "look"}, []string{"look"}},
		"a read after an effect": {[]string{"look", on, "look"}, []string{"look", on, "look"}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, oneRound := range []bool{false, true} {
				inWorld(t, func(w *world) {
					h := w.withHousehold()
					w.onGo(tc.steps...)
					if oneRound {
						w.model.on(func(c *call) reaction { return map[int]reaction{1: {calls: callsOf(tc.steps...)}}[c.n] })
					}
					w.start()
					w.talk("ann", "go")
					h.expectRuns(tc.runs...)
					w.expectInPrompt("receipt", len(tc.steps))
				})
			}
		})
	}
}

func TestStoppedBurstLeavesItsEffectInTheHistory(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		h.behave(5*s, nil)
		w.onGo("lamp", "order")
		w.start()
		w.talk("ann", "go")
		w.say("ann", "/stop")
		wait(10 * s)
		w.talk("ann", "what happened?")
		w.expect("ann", "Stopped.", "fine")
		h.expectRuns("lamp")
		w.expectInPrompt("receipt", 1)
	})
}

func TestDeadLetterHoldsItsCallsAndAReplayShowsThemOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.model.on(func(c *call) reaction {
			return map[int]reaction{1: {calls: callsOf("look", `lamp {"on":true}`)}, 2: {err: errRefused}, 4: {calls: callsOf(`lamp {"on":true}`)}}[c.n]
		})
		w.start()
		w.talk("ann", "go")
		var payload struct {
			Calls []struct{ Tool, Arguments, State, Result string }
		}
		equal(t, "the payload's fault", json.Unmarshal(w.expectLetters(1)[0].Payload, &payload), nil)
		equal(t, "the calls", fmt.Sprint(payload.Calls), `[{look {} done receipt} {lamp {"on":true} done receipt}]`)
		w.talk("ann", "hello?")
		w.expectInPrompt(`lamp {"on":true}`, 1)
		w.talk("ann", "/retry")
		equal(t, "the effect in the replay's first prompt", strings.Count(w.expectCalls(5)[3].flat(), `lamp {"on":true}`), 1)
		w.expectLast("ann", "re: go")
		h.expectRuns("look", `lamp {"on":true}`)
	})
}

func TestEffectCutOffByACrashIsCountedAsUnknown(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold().behave(time.Hour, nil)
		w.onGo("lamp")
		p := w.start()
		w.talk("ann", "go")
		p.kill()
		p = w.start()
		wait(time.Minute)
		equal(t, "unknown outcomes", p.bot.Stats().ToolCalls["unknown"], 1)
	})
}

func TestChangeThatWasRefusedIsNoEffectBetween(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.onGo("lamp", `set_reminder {"text":"tea","when":"some time"}`, "lamp")
		w.start()
		w.talk("ann", "go")
		h.expectRuns("lamp")
		w.expectInPrompt("receipt", 2)
	})
}
