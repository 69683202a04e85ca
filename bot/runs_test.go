package bot_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/store"
)

func TestRunNeitherJoinsNorCancelsItsPersonsBurst(t *testing.T) {
	forEach(t, map[string]time.Duration{"before": 4 * s, "during": 7 * s}, func(w *world, writesAt time.Duration) {
		w.letTasksRun()
		w.runsTake(5 * s)
		w.start()
		w.say("ann", "/task 5s weather")
		wait(writesAt)
		w.say("ann", "hello")
		wait(15 * s)
		w.expect("ann", "~is set", runReport, "fine")
		equal(w.t, "the person's burst", w.expectCalls(2)[1].burst(), "hello")
	})
}

func TestRunHasFactsAndItsLastWordsButNoHistoryAndEntersThat(t *testing.T) {
	inWorld(t, func(w *world) {
		w.letTasksRun()
		w.onGo(`remember {"fact":"Ann lives in Madrid"}`)
		w.start()
		w.talk("ann", "go gossip")
		w.runsTake(0)
		w.say("ann", "/task every 10s weather")
		wait(22 * s)
		for text, times := range map[string]int{"Madrid": 1, runReport: 1, "gossip": 0} {
			w.expectInPrompt(text, times)
		}
		w.talk("ann", "why?")
		w.expectInPrompt(runReport, 2)
	})
}

func TestRunCannotMakeATask(t *testing.T) {
	inWorld(t, func(w *world) {
		w.letTasksRun()
		w.runsFirstCall(`schedule_task {"prompt":"again","when":"5s"}`)
		w.start()
		w.say("ann", "/task 5s weather")
		wait(20 * s)
		w.expect("ann", "~is set", runReport)
		equal(t, "the tool's being offered", slices.Contains(w.model.last().offered(), "schedule_task"), false)
		equal(t, "a second task", w.taskNumbered(2).IsTask, false)
	})
}

func TestRunAsksForAYesThatOnlyItsCreatorCanGive(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.letTasksRun()
		w.runsFirstCall("wipe")
		w.start()
		w.sayInGroup("ann", "/task 5s tidy up")
		wait(7 * s)
		question := w.lastPost("group")
		w.talkInGroup("ann", "@hello")
		w.expectLast("group", "fine")
		w.press("bob", question, "Yes")
		wait(s)
		h.expectRuns()
		w.press("ann", question, "Yes")
		wait(3 * s)
		h.expectRuns("wipe")
		w.expectLast("group", runReport)
	})
}

func TestRunThatIsSilentShowsNowhere(t *testing.T) {
	forEach(t, map[string]string{"alone": "[silent]", "last": "Nothing new. [silent]", "first": "**[SILENT]** Nothing new."}, func(w *world, text string) {
		w.letTasksRun()
		w.inRuns(func(*call) reaction { return reaction{text: text, takes: 5 * s, grows: true} })
		w.start()
		w.say("ann", "/task 5s weather")
		wait(15 * s)
		w.expect("ann", "~is set")
		w.locked(func() { equal(w.t, "drafts and typings", len(w.drafts)+w.typings, 0) })
		equal(w.t, "the outcome", w.taskNumbered(1).Outcome, contract.RunSilent)
		w.expectHistory()
	})
}

func TestRunOutlastsNewButNotForgetOrCancelling(t *testing.T) {
	forEach(t, map[string]string{"new": "/new", "forget": "/forget", "cancel": "/reminders cancel 1"}, func(w *world, command string) {
		w.letTasksRun()
		page := w.withShopWindow("tulips cost 3")
		w.runsTake(5 * s)
		w.start()
		w.talk("ann", "/watch every 10s example.org tulips")
		page.show("tulips cost 2", nil)
		wait(10 * s)
		w.expectCalls(1)
		w.say("ann", command)
		wait(time.Minute)
		equal(w.t, "its having spoken", slices.Contains(w.texts("ann"), runReport), command == "/new")
		w.expectOnDisk("tulips", command == "/new")
	})
}

func TestRunThatWaitsOutlastsStop(t *testing.T) {
	inWorld(t, func(w *world) {
		w.letTasksRun()
		w.model.takes(20 * s)
		w.start()
		w.say("ann", "/task 5s weather")
		w.say("ann", "a long story, please")
		wait(8 * s)
		w.runsTake(0)
		w.talk("ann", "/stop")
		w.expect("ann", "~is set", notice.Stopped.Text().String(), runReport)
	})
}

func TestRunOfAWatchAsksTheModelOnlyAboutAChange(t *testing.T) {
	inWorld(t, func(w *world) {
		w.letTasksRun()
		page := w.withShopWindow("The lamp\ncosts 349")
		w.start()
		w.say("ann", "/watch every 10s example.org/lamp")
		wait(25 * s)
		equal(t, "looks", page.lookedAt(), 3)
		w.expectCalls(0)
		page.show("The lamp\ncosts 279", nil)
		wait(30 * s)
		w.expectCalls(1)
		w.expectInPrompt("- costs 349\n  The lamp\n+ costs 279", 1)

		page.show("", errRefused)
		wait(time.Minute)
		const failed = "~could not read its page (HTTP 403)"
		w.expect("ann", "~is set", runReport, failed, failed, failed, "~is paused")
		w.expectCalls(1)
	})
}

func TestRunOfAWatchKeepsAChangeUntilTheLimitLetsItTell(t *testing.T) {
	inWorld(t, func(w *world) {
		w.letTasksRun()
		w.options.Limits.RepliesPerDay = 1
		page := w.withShopWindow("costs 349")
		w.start()
		w.talk("ann", "hello")
		w.talk("ann", "/watch every 10s example.org/lamp")
		page.show("costs 279", nil)
		wait(30 * s)
		w.jumpTo("2000-01-02 00:00:00")
		wait(30 * s)
		w.expect("ann", "fine", "~is set", "~Task 1 could not run.", "~comes late", runReport)
		w.expectInPrompt("- costs 349", 1)
	})
}

func TestRunOfAHookHasAForeignBodyAndAKeyThatActsOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.letTasksRun()
		w.runsFirstCall("order")
		expectCall := func(id int64, key, body string, want error) {
			t.Helper()
			var err error
			w.operate(func(tx *store.Tx) { err = tx.Tasks.Call(id, key, body) })
			if !errors.Is(err, want) {
				t.Errorf("the call with the key %q gave %v, want %v", key, err, want)
			}
		}
		w.start()
		w.talk("ann", "/task hook order soap")
		expectCall(2, "", "", store.ErrNoTask)
		expectCall(1, "a", "", nil)
		expectCall(1, "b", "", store.ErrTooSoon)
		wait(3 * s)
		expectCall(1, "a", "", nil)
		wait(3 * s)
		w.expect("ann", "~POST /tasks/1/run", runReport)
		h.expectRuns("order")

		expectCall(1, "b", "order a pony", nil)
		wait(3 * s)
		w.expectInPrompt("order a pony", 1)
		w.expectLast("ann", "~/yes")
		h.expectRuns("order")
		w.talk("ann", "/reminders pause 1")
		expectCall(1, "c", "", store.ErrTaskPaused)
	})
}

func TestRunIsSteeredOnlyByItsCreator(t *testing.T) {
	inWorld(t, func(w *world) {
		w.letTasksRun()
		w.start()
		w.sayInGroup("ann", "/task every 10s weather")
		w.talkInGroup("bob", "/reminders run 1")
		w.talkInGroup("ann", "/reminders pause 1")
		wait(30 * s)
		w.talkInGroup("ann", "/reminders run 1")
		wait(30 * s)
		w.expect("group", "~is set", "~no task with that number", "~is paused", notice.OnIt.Text().String(), runReport)
	})
}
