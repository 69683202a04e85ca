package bot_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/store"
)

func TestRunHappensOnceThroughAKillAtAnyStep(t *testing.T) {
	killAtEachStep(t, func(w *world, arm func()) {
		w.canFind = true
		h := w.letTasksRun()
		w.runsFirstCall("lamp")
		w.start()
		w.say("ann", "/task 5s weather")
		wait(4 * s)
		arm()
		w.keepRunning(15 * s)
		if strings.Contains(fmt.Sprint(w.texts("ann")), "lamp") { // the kill came beside the effect
			w.expect("ann", "~is set", "~lamp", runReport)
			equal(w.t, "an effect's being repeated", len(h.runs) > 1, false)
			return
		}
		w.expect("ann", "~is set", runReport)
		h.expectRuns("lamp")
	})
}

func TestRunsComeOnceFromTwoProcessesAndNeverOverlap(t *testing.T) {
	inWorld(t, func(w *world) {
		w.letTasksRun()
		w.start()
		w.start()
		w.say("ann", "/task every 10s weather")
		wait(35 * s)
		w.expect("ann", "~is set", runReport, runReport, runReport)
		w.runsTake(25 * s)
		wait(10 * s)
		w.say("ann", "/reminders run 1")
		wait(s)
		w.expectLast("ann", "Task 1 has a run that has not ended yet.")
		wait(55 * s)
		runs := w.expectCalls(6)
		for i, run := range runs[1:] {
			equal(t, "an overlap", run.start.Before(runs[i].end), false)
		}
	})
}

func TestRunAfterDowntimeIsOneAndSaysThatItIsLate(t *testing.T) {
	inWorld(t, func(w *world) {
		w.letTasksRun()
		p := w.start()
		w.talk("ann", "/task daily 08:00 weather")
		p.stop()
		w.jumpTo("2000-01-20 12:00:00")
		w.start()
		wait(10 * s)
		w.expectInPrompt("This run is late", 1)
		w.jumpTo("2000-01-21 08:00:00")
		w.expect("ann", "~is set", "This comes late: it was due on 2000-01-01 08:00 (UTC).", runReport, runReport)
	})
}

func TestRunsAndRemindersComeOnceThroughAWrongClock(t *testing.T) {
	type jump struct {
		to    string
		total int // how often it has come by then
	}
	cases := map[string]struct {
		times string
		jumps []jump
	}{
		"a little back": {"daily 08:00", []jump{{"2000-01-01 08", 1}, {"2000-01-01 07", 1}, {"2000-01-01 08", 1}, {"2000-01-02 08", 2}}},
		"far back":      {"daily 08:00", []jump{{"2000-01-10 08", 1}, {"2000-01-02 12", 1}, {"2000-01-10 12", 1}, {"2000-01-11 08", 2}}},
		"far ahead":     {"daily 08:00", []jump{{"2030-01-01 12", 1}, {"2000-01-01 12", 1}, {"2000-01-02 08", 2}, {"2000-01-03 08", 3}}},
		"past its end":  {"daily 08:00 until 2000-01-02", []jump{{"2030-01-01 12", 1}, {"2000-01-01 12", 1}, {"2000-01-02 08", 2}, {"2000-01-03 08", 2}}},
		"rightly ended": {"daily 08:00 until 2000-01-02", []jump{{"2000-01-01 08", 1}, {"2000-01-02 08", 2}, {"2000-01-02 07", 2}, {"2000-01-02 08", 2}}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.letTasksRun()
				w.start()
				w.talk("ann", "/remind "+tc.times+" pills")
				w.talk("bob", "/task "+tc.times+" weather")
				for _, j := range tc.jumps {
					w.jumpTo(j.to + ":00:00")
					equal(w.t, "rings by "+j.to, len(w.annsRings()), j.total)
					equal(w.t, "runs by "+j.to, len(w.callsOfRuns()), j.total)
				}
			})
		})
	}
}

func TestRunsThatFailThriceArePausedAndCanBeReplayed(t *testing.T) {
	const failed = "Task 1 has failed this time; send /retry to try again."
	inWorld(t, func(w *world) {
		w.letTasksRun()
		w.options.RetrySchedule = []time.Duration{s}
		w.inRuns(func(*call) reaction { return reaction{err: errDown} })
		w.start()
		w.say("ann", "/task every 10s weather")
		wait(time.Minute)
		w.expect("ann", "~is set", failed, failed, failed, "Task 1 is paused; send /reminders resume 1 to start it again.\nIt has failed three times in a row.")
		w.expectLetters(3)

		w.runsTake(0)
		for range 2 {
			w.press("ann", w.postsIn("ann")[1], "Retry")
			wait(3 * s)
		}
		w.expectLetters(2)
		equal(t, "reports of the replayed run", strings.Count(fmt.Sprint(w.texts("ann")), runReport), 1)
		w.talk("ann", "/reminders resume 1")
		w.expectLast("ann", runReport)
	})
}

func TestRunThatFailsAfterItsFirstWordsCountsAsFailed(t *testing.T) {
	inWorld(t, func(w *world) {
		w.letTasksRun()
		w.inRuns(func(c *call) reaction {
			if len(c.results()) == 0 {
				return reaction{text: "Let me look.", calls: callsOf("look")}
			}
			return reaction{err: errRefused}
		})
		w.start()
		w.say("ann", "/task every 10s weather")
		wait(time.Minute)
		w.expectLetters(3)
		w.expectLast("ann", "~is paused")
	})
}

func TestRunsCountAgainstTheLimitAndSayOnceThatItIsReached(t *testing.T) {
	inWorld(t, func(w *world) {
		w.letTasksRun()
		w.options.Limits.RepliesPerDay = 1
		w.start()
		w.say("ann", "/task every 10s weather")
		w.say("ann", "/task 35s news")
		wait(45 * s)
		w.expect("ann", "~is set", "~is set", runReport, "~Task 1 could not run.\n", "~Task 2 could not run.\n")
		w.expectCalls(1)
		equal(t, "lines in the log", len(w.logged("a limit is reached")), 4)
		equal(t, "being paused", w.taskNumbered(1).Paused, false)
	})
}

func TestRunOfSomeoneWhoHasLostAccessPausesItsTask(t *testing.T) {
	inWorld(t, func(w *world) {
		w.letTasksRun()
		w.attachment.Allow = []string{"ann"}
		p := w.start()
		w.talk("ann", "/task every 10s weather")
		w.attachment.Allow = []string{"bob"}
		p.applyOptions()
		wait(time.Minute)
		w.expect("ann", "~is set")
		w.expectCalls(0)
		equal(t, "lines in the log", len(w.logged("has lost access")), 1)
		equal(t, "the outcome", w.taskNumbered(1).Outcome, contract.RunBarred)
	})
}

func TestRunsStopForAChatThatTakesNothing(t *testing.T) {
	type fate struct {
		err           error
		runs, letters int
	}
	forEach(t, map[string]fate{"blocked": {errRefused, 3, 3}, "offline": {errOffline, 1, 0}}, func(w *world, tc fate) {
		w.letTasksRun()
		w.start()
		w.talk("ann", "/task every 10s weather")
		w.locked(func() { w.onSend = func(int, bot.Outgoing) verdict { return verdict{err: tc.err} } })
		wait(time.Minute)
		w.expectCalls(tc.runs)
		w.expectLetters(tc.letters)
		equal(w.t, "being paused", w.taskNumbered(1).Paused, tc.letters > 0)
	})
}

func TestRunsOfOneChatLeaveNoPileBeforeItsAnswer(t *testing.T) {
	inWorld(t, func(w *world) {
		w.letTasksRun()
		w.chatPace = s
		w.start()
		for range 20 {
			w.say("ann", "/task 1m weather")
		}
		wait(62 * s)
		w.say("ann", "quick")
		wait(quiet + 2*s)
		equal(t, "its being answered", slices.Contains(w.texts("ann"), "fine"), true)
		wait(time.Minute)
		equal(t, "reports", strings.Count(fmt.Sprint(w.texts("ann")), runReport), 20)
	})
}

func TestRunsByTheThousandDelayAPersonByOneTurnAtMost(t *testing.T) {
	type crowd struct {
		slots      int
		takes      time.Duration // each run
		pace       time.Duration
		who, says  string
		answeredIn time.Duration
	}
	forEach(t, map[string]crowd{
		"many slots":      {slots: 8, takes: 10 * s, who: "ann", says: "quick", answeredIn: quiet + 300*ms},
		"one slot":        {slots: 1, takes: 10 * s, who: "ann", says: "quick", answeredIn: 10 * s},
		"the run's chat":  {slots: 1, takes: 10 * s, says: "quick", answeredIn: 10 * s},
		"sending":         {slots: 8, takes: 200 * ms, pace: 500 * ms, who: "ann", says: "quick", answeredIn: quiet + s},
		"sending a reply": {slots: 8, takes: 200 * ms, pace: 500 * ms, who: "ann", says: "/reminders", answeredIn: s},
	}, func(w *world, tc crowd) {
		w.letTasksRun()
		w.options.Concurrency, w.overallPace = tc.slots, tc.pace
		w.runsTake(tc.takes)
		w.operate(func(tx *store.Tx) {
			account := tx.Accounts.Open("chat", "1")
			for n := range 1000 {
				person := fmt.Sprint("person", n/2)
				conversation := tx.Conversations.Open(account, bot.Chat{ID: person})
				tx.Reminders.Add(store.Reminder{Conversation: conversation, Person: person, Text: person, Due: tx.Now(), Task: store.Task{IsTask: true}})
			}
		})
		w.start()
		wait(3 * s)
		if tc.who == "" {
			lines := strings.Split(w.model.last().burst(), "\n")
			tc.who = lines[len(lines)-1]
		}
		w.say(tc.who, tc.says)
		wait(tc.answeredIn)
		if tc.says == "quick" {
			w.expectLast(tc.who, "fine")
		} else {
			w.expect(tc.who, "~no reminders")
		}
	})
}
