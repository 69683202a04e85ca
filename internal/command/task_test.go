package command

import (
	"context"
	"strings"
	"testing"
	"time"

	"lull/internal/notice"
	"lull/internal/tool"
	"lull/store"
)

func newSceneWithTasks(t *testing.T) *scene {
	s := newScene(t)
	s.Tools = &tool.Kit{Tasks: true, Look: func(context.Context, string, time.Time) (string, error) { return "", nil }}
	return s
}

func (s *scene) tasks() (all []store.Reminder) {
	s.do(func(tx *store.Tx) { all = tx.Tasks.All() })
	return all
}

func TestATaskIsConfirmedAsItWasStored(t *testing.T) {
	for text, want := range map[string]string{
		"/task 20m tell a joke":                                 "It first runs on Monday 2027-01-04 12:20 (UTC).\n“tell a joke”",
		"/task daily 07:00 say what is on tomorrow at 9":        "It first runs on Tuesday 2027-01-05 07:00 (UTC).\nIt repeats every day.\n“say what is on tomorrow at 9”",
		"/task every 2 weeks on Tue 19:00 plan:\n- soup\n- pie": "It first runs on Tuesday 2027-01-05 19:00 (UTC).\nIt repeats every 2 weeks.\n“plan:\n- soup\n- pie”",
		"/task HOOK sum it up": "It runs whenever another program calls it.\n“sum it up”\n" +
			"To call it, send POST /tasks/1/run to the address of my status page.",
		"/watch every 6h <example.org/lamp>": "It first runs on Monday 2027-01-04 18:00 (UTC).\nIt repeats every 6 hours.\n" +
			"It watches https://example.org/lamp and speaks only of a change.\n“Tell me what has changed.”",
	} {
		s := newSceneWithTasks(t)
		s.says(guest, text, notice.TaskSet.With(1), notice.Verbatim(want))
		equal(t, text+" ends with what is stored", strings.Contains(want, "“"+s.tasks()[0].Text+"”"), true)
	}
}

func TestATaskThatCannotBeKeptIsRefused(t *testing.T) {
	s := newSceneWithTasks(t)
	for text, why := range map[string]string{
		"/task":                                  "Give a time",
		"/task 20m":                              "Give a time",
		"/task hook":                             "Give a time",
		"/task tell a joke":                      "Give a time",
		"/task every 14m news":                   "at least 15m",
		"/task 2026-01-01 news":                  "in the past",
		"/task tomorrow at 5 news":               "can mean",
		"/task daily 07:00 except Sundays news":  "I have set nothing",
		"/task 20m " + strings.Repeat("a", 2001): "2000 characters",
		"/watch every 6h":                        "an address",
		"/watch every 6h the lamp":               "an address",
		"/watch every 6h ftp://example.org":      "an address",
		"/watch 20m example.org":                 "Give a repeat",
		"/watch hook example.org":                "Give a repeat",
	} {
		s.mentions(guest, text, why)
	}
	s.Tools.Look = nil
	s.says(guest, "/watch every 6h example.org", notice.NoWatches.Text())
	s.Tools.Tasks = false
	s.says(guest, "/task 20m news", notice.NoTasks.Text())
	equal(t, "stored tasks", len(s.tasks()), 0)
}

func TestAPersonHasTwentyTasksInAllChats(t *testing.T) {
	s := newSceneWithTasks(t)
	for range 20 {
		s.mentions(guest, "/task hook news", "is set")
	}
	s.says(guestInClub, "/task 20m news", notice.TooManyTasks.With(20))
	s.mentions(guest, "/remind 20m tea", "is set")
	s.mentions(otherInClub, "/task 20m news", "is set")
	s.says(guest, "/reminders cancel 1", notice.TaskCancelled.With(1))
	s.mentions(guestInClub, "/task 20m news", "is set")
}

func TestRemindersListsAndSteersTasks(t *testing.T) {
	s := newSceneWithTasks(t)
	s.run(guestInClub, "/task daily 07:00 news")
	s.run(guestInClub, "/remind 20m tea")
	for _, verb := range []string{"pause", "resume", "run"} {
		s.says(otherInClub, "/reminders "+verb+" 1", notice.NoSuchTask.Text())
		s.says(guest, "/reminders "+verb+" 1", notice.NoSuchTask.Text())
		s.says(guestInClub, "/reminders "+verb+" 2", notice.NoSuchTask.Text())
		s.says(guestInClub, "/reminders "+verb, notice.NoSuchTask.Text())
	}
	paused := notice.TaskIsPaused.With(1, 1)
	s.says(guestInClub, "/reminders pause 1", paused)
	s.says(guestInClub, "/reminders", notice.ReminderList.Text(),
		notice.Verbatim("2: 2027-01-04 12:20 (UTC): tea\n1: 2027-01-05 07:00 (UTC): news\nIt is a task."), paused, notice.Repeats["daily"].Text())
	s.says(guestInClub, "/reminders resume 1", notice.TaskResumed.With(1))
	equal(t, "being paused", s.tasks()[0].Paused, false)
	s.says(guestInClub, "/reminders run 1", notice.OnIt.Text())
	s.says(guestInClub, "/reminders run 1", notice.TaskIsRunning.With(1))
	s.says(guestInClub, "/reminders snooze 1", notice.NoSuchReminder.Text())
}
