package bot_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/failure"
	"lull/bot/stats"
	"lull/store"
)

func state(p *process) stats.State { return p.bot.Stats().Platforms[0].State }

func TestShutdownFinishesTheRunningTurnAndStartsNoOther(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.takes(3 * s)
		w.onSend = func(try int, _ bot.Outgoing) verdict {
			return map[int]verdict{1: {err: &failure.Error{Class: failure.NotYet, RetryAfter: 2 * s}}}[try]
		}
		p := w.start()
		w.talk("ann", "a")
		w.say("bob", "b")
		wait(ms)
		within(t, "the shutdown", p.stop(), 3*s, 6*s)
		w.expect("ann", "re: a")
		w.expectCalls(1)
		w.start()
		wait(5 * s)
		w.expect("bob", "re: b")
	})
}

func TestShutdownLimitHandsTheTurnBack(t *testing.T) {
	inWorld(t, func(w *world) {
		w.rules.LeaseTTL, w.options.RetrySchedule = time.Hour, nil // a counted attempt would be the last
		w.model.takes(time.Hour)
		p := w.start()
		w.talk("ann", "a")
		equal(t, "the shutdown", p.stop(), w.options.ShutdownTimeout)
		equal(t, "Run's error", p.err, nil)
		w.model.takes(ms) // or its answer might overtake the notice
		w.start()
		wait(2 * ms)
		w.expect("ann", "~late", "re: a")
	})
}

func TestStandbyTakesOverAndOwnersHearOfACrash(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners = []string{"owner"}
		clean := w.start()
		wait(s)
		doomed := w.start()
		wait(s)
		equal(t, "the second process", state(doomed), stats.Standby)
		clean.stop()
		wait(2 * s)
		equal(t, "the second process", state(doomed), stats.Listening)
		w.expect("owner")
		doomed.kill()
		w.start()
		wait(2 * s)
		w.expect("owner", "~crash")
	})
}

func TestReconnectsBackOffWithoutFloodingTheLog(t *testing.T) {
	inWorld(t, func(w *world) {
		var tries atomic.Int64
		back := time.Now().Add(time.Hour)
		w.onListen = func() error {
			if tries.Add(1); time.Now().Before(back) {
				return errOffline
			}
			return nil
		}
		p := w.start()
		w.say("ann", "a")
		wait(time.Hour - s)
		equal(t, "the state", state(p), stats.Unreachable)
		if n, lines := tries.Load(), len(w.logged("")); n < 60 || n > 70 || lines > 16 {
			t.Errorf("%d tries and %d log lines in an hour", n, lines)
		}
		wait(time.Minute + 3*s)
		w.expect("ann", "re: a")
	})
}

func TestFatalErrorStopsOnlyItsPlatformAndKeepsItsWork(t *testing.T) {
	inWorld(t, func(w *world) {
		revoked := func(int, bot.Outgoing) verdict {
			return verdict{err: &failure.Error{Class: failure.Fatal, Summary: "bad token"}}
		}
		other := newService("other")
		w.services, w.onSend = append(w.services, other), revoked
		p := w.start()
		w.talk("ann", "a")
		other.push(w.message("bob", "b"))
		wait(time.Minute)
		equal(t, "the state", state(p), stats.Stopped)
		equal(t, "the other platform's posts", len(other.postsIn("bob")), 1)

		other.locked(func() { other.onSend = revoked })
		other.push(w.message("bob", "c"))
		<-p.exited
		if !errors.Is(p.err, bot.ErrNoPlatform) {
			t.Errorf("Run returned %v", p.err)
		}
		w.onSend, other.onSend = nil, nil
		w.start()
		wait(s)
		w.expect("ann", "re: a")
		w.expectCalls(3)
	})
}

func TestDatabaseThatRefusesWritesLosesNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.takes(2 * s)
		p := w.start()
		w.talk("ann", "a")
		p.stall(20 * time.Minute)
		w.say("bob", "b")
		wait(19 * time.Minute)
		w.locked(func() { equal(t, "events left unacknowledged", len(w.queue), 1) })
		if lines := w.logged(""); len(lines) > 25 {
			t.Errorf("%d log lines", len(lines))
		}
		wait(3 * time.Minute)
		w.expect("ann", "re: a")
		w.expect("bob", "re: b")
		w.expectCalls(2)
	})
}

func TestIdleBotWritesNothingAndKeepsItsHeartbeat(t *testing.T) {
	inWorld(t, func(w *world) {
		var beats atomic.Int64
		w.options.Heartbeat = func() { beats.Add(1) }
		w.start()
		w.talk("ann", "a")
		logFile := func() string {
			content, err := os.ReadFile(w.path + "-wal")
			if err != nil {
				t.Fatal(err)
			}
			return string(content)
		}
		before, beatsBefore := logFile(), beats.Load()
		w.sayInGroup("bob", "talk that is not for lull")
		w.push(bot.Typing{Chat: bot.Chat{ID: "ann"}, Author: "ann", Lasts: s})
		wait(100 * s)
		equal(t, "the write-ahead log being unchanged", logFile() == before, true)
		equal(t, "heartbeats", beats.Load()-beatsBefore, 100)
	})
}

func TestOldHistoryIsPruned(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Retention = 24 * time.Hour
		p := w.start()
		old := w.talk("ann", "old")
		p.stop()
		time.Sleep(25 * time.Hour)
		w.start()
		wait(time.Minute)
		w.push(old)
		w.talk("ann", "new")
		equal(t, "the prompt", w.model.last().talk(), "new")
	})
}

func TestUnreadableEventBecomesOneDeadLetter(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		event := bot.Undecodable{Key: "7", Chat: bot.Chat{ID: "ann"}, Author: "ann", Payload: []byte(`{"odd":`), Err: errors.New("bad JSON")}
		w.push(event, event, bot.Undecodable{Key: "8", Err: errors.New("worse")})
		w.talk("ann", "a")
		w.expect("ann", "~couldn't read", "re: a")
		letter := w.expectLetters(2)[0]
		equal(t, "the letter", fmt.Sprint(letter.Kind, " ", letter.Text(), " ", letter.Error), `event {"odd": bad JSON`)
		w.operate(func(tx *store.Tx) { equal(t, "replaying", tx.Letters.Replay(letter.ID), store.ErrNotReplayable) })
	})
}

func TestShutdownLeavesOthersPartsAloneAndCutsNoSendOff(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.ShutdownTimeout = 6 * s
		w.model.on(func(*call) reaction { return reaction{text: strings.Repeat("part\n\n", 9) + "end"} })
		w.onSend = func(int, bot.Outgoing) verdict { return verdict{takes: 700 * ms} }
		busy := w.start()
		w.talk("ann", "a")
		equal(t, "an idle process's shutdown", w.start().stop(), 0)
		within(t, "the busy one's", busy.stop(), 5*s, 6*s-ms)
		w.start()
		wait(time.Minute)
		w.expectLetters(0)
		equal(t, "posts", len(w.texts("ann")), 10)
	})
}
