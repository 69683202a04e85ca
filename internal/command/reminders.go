package command

import (
	"errors"
	"strings"

	"lull/internal/notice"
	"lull/store"
)

func reminders(r Request) Outcome {
	verb, rest, _ := strings.Cut(strings.ToLower(r.Argument), " ")
	id, _ := Request{Argument: rest}.toRemove()
	switch verb {
	case "snooze":
		return say(r.Snooze(r.Tx.Reminders, id))
	case "done":
		return say(r.Done(r.Tx.Reminders, id))
	case "pause", "resume", "run":
		return say(r.steerTask(verb, id))
	}
	if id, asked := r.toRemove(); asked {
		cancelled := r.CancelReminder(r.Tx.Reminders, id)
		if cancelled.Failed {
			return say(notice.NoSuchReminder.Text())
		}
		return say(cancelled.Told)
	}
	list := r.Reminders(r.Tx.Reminders)
	if list == nil {
		return say(notice.NoReminders.Text())
	}
	return say(notice.ReminderList.Text().Then(list))
}

func (r Request) steerTask(verb string, id int64) notice.Text {
	task, found := r.Own(r.Tx.Reminders, id)
	switch {
	case !found || !task.IsTask:
		return notice.NoSuchTask.Text()
	case task.HasEnded(): // only its last run is left
		return notice.TaskIsRunning.With(id)
	case verb == "pause":
		r.Tx.Tasks.SetPaused(id, true)
		return notice.TaskIsPaused.With(id, id)
	case verb == "resume":
		r.Tx.Tasks.SetPaused(id, false)
		return notice.TaskResumed.With(id)
	}
	if errors.Is(r.Tx.Tasks.RunNow(id), store.ErrTaskRunning) {
		return notice.TaskIsRunning.With(id)
	}
	return notice.OnIt.Text()
}
