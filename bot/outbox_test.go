package bot_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lull/bot"
	"lull/internal/tool"
	"lull/store"
)

func (m *model) writesParts(n int) {
	m.on(func(*call) reaction { return reaction{text: strings.Repeat("part\n\n", n-1) + "part"} })
}

func TestReplyHasAtMostTenPartsAndSaysIfItIsCut(t *testing.T) {
	ten := slices.Repeat([]string{"part"}, 10)
	for parts, want := range map[int][]string{10: ten, 11: append(ten, "~10 "), 500: append(ten, "~10 ")} {
		inWorld(t, func(w *world) {
			w.model.writesParts(parts)
			w.start()
			w.talk("ann", "a")
			w.expect("ann", want...)
		})
	}
}

func TestPartThatFailsAfterStopIsNeitherRetriedNorBuried(t *testing.T) {
	for _, err := range []error{errDown, errHangUp, errRefused} {
		inWorld(t, func(w *world) {
			w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{1: {takes: 3 * s, err: err}}[try] }
			w.start()
			w.talk("ann", "a")
			w.say("ann", "/stop")
			wait(2 * time.Minute)
			w.expect("ann", "Stopped.")
			w.expectLetters(0)
		})
	}
}

func TestAnswersAndRemindersGoBeforeNoticesAndThoseBeforeRefusals(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Allow = []string{"first", "reminded", "told", "answered"}
		w.options.Tools = &tool.Kit{Reminders: true}
		w.start()
		w.talk("reminded", "/remind 1m tea")
		wait(50 * s)
		w.locked(func() { w.overallPace = 20 * s })
		w.talk("first", "/usage")
		w.say("stranger", "hello")
		wait(s)
		w.say("told", "/usage")
		wait(s)
		w.say("answered", "a")
		wait(2 * time.Minute)
		var order []string
		w.locked(func() {
			for _, p := range w.posts[1:] {
				order = append(order, p.Chat.ID)
			}
		})
		equal(t, "the order", strings.Join(order, " "), "first answered reminded told stranger")
	})
}

func TestNoticeAheadOfAnAnswerDoesNotHoldItBehindOtherNotices(t *testing.T) {
	inWorld(t, func(w *world) {
		w.overallPace = 5 * s
		w.start()
		for n := range 20 {
			w.say(personNumber(n), "/usage")
		}
		wait(s)
		w.say("ann", "/usage")
		w.say("ann", "a")
		wait(2 * w.overallPace)
		w.expect("ann", "~Today", "re: a")
	})
}

func TestNoticeIsDroppedWhileTheSameOneWaits(t *testing.T) {
	inWorld(t, func(w *world) {
		w.chatPace = 5 * s
		w.start()
		w.talk("ann", "/usage")
		for range 50 {
			w.say("ann", "/stop")
			w.say("ann", "/resend")
		}
		w.say("bob", "/stop")
		wait(time.Minute)
		w.talk("ann", "/stop")
		w.expect("ann", "~Today", "~nothing to stop", "~nothing to send", "~nothing to stop")
		w.expect("bob", "~nothing to stop")
	})
}

func TestLongAnswersInManyChatsDoNotSleepOnTheSenders(t *testing.T) {
	inWorld(t, func(w *world) {
		w.chatPace = 10 * s
		w.model.writesParts(10)
		w.start()
		for n := range 100 {
			w.say(personNumber(n), "x")
		}
		wait(3 * s)
		w.model.takes(0)
		w.expectPrompt("ann", quiet)
	})
}

func TestTurnThatEndsAsShutdownClosesLeavesItsSendForTheNextStart(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.takes(w.options.ShutdownTimeout - s)
		w.onSend = func(int, bot.Outgoing) verdict { return verdict{takes: 3 * s} }
		p := w.start()
		w.talk("ann", "a")
		p.stop()
		w.expect("ann")
		w.start()
		wait(time.Minute)
		w.expect("ann", "re: a")
		w.expectCalls(1)
		w.expectLetters(0)
	})
}

func TestSendsLeaseIsRenewedAgainAfterAFailedWrite(t *testing.T) {
	inWorld(t, func(w *world) {
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{1: {takes: 10 * leaseTTL}}[try] }
		p := w.start()
		w.say("ann", "a")
		wait(quiet + 500*ms)
		p.stall(leaseTTL / 3)
		w.start()
		wait(time.Minute)
		w.expect("ann", "re: a")
	})
}

func TestNothingIsRenderedUnderTheWriteLock(t *testing.T) {
	inWorld(t, func(w *world) {
		w.editDrafts()
		w.attachment.Owners = []string{"owner"}
		var renders atomic.Int64
		w.onRender = func() {
			n := renders.Add(1)
			if err := w.db.Update(func(tx *store.Tx) {
				tx.Accounts.SaveCursor(tx.Accounts.Open("chat", "1"), "renders", fmt.Sprint(n))
			}); err != nil {
				t.Errorf("another process cannot write during Render: %v", err)
			}
		}
		w.start()
		w.talk("ann", "/usage")
		w.say("ann", "a")
		wait(time.Minute)
		w.model.failsFirst(2, errRefused)
		w.talk("ann", "b")
		wait(time.Minute)
		w.expectShown("ann", "~Today", slowAnswer, "~couldn't get an answer")
		w.expect("owner", "~got no answer")
		equal(t, "Render's being called", renders.Load() > 0, true)
	})
}

func TestNoPartFollowsStopOrForget(t *testing.T) {
	type order struct {
		parts         int
		command, told string
	}
	forEach(t, map[string]order{
		"/stop":                 {10, "/stop", "Stopped."},
		"/forget":               {10, "/forget", "~erased"},
		"/stop in a cut answer": {30, "/stop", "Stopped."},
	}, func(w *world, tc order) {
		w.chatPace = 2 * s
		w.model.writesParts(tc.parts)
		w.start()
		w.talk("ann", "a")
		wait(2 * s)
		w.say("ann", tc.command)
		wait(time.Minute)
		w.expect("ann", "part", "part", tc.told)
	})
}
