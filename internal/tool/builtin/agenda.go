package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/notice"
	"lull/internal/tool"
	"lull/store"
)

var errNoSuchReminder = errors.New("the person has no reminder with that id here")

// agendaTools list and cancel reminders and tasks alike.
func (s Scope) agendaTools() []tool.Tool {
	return []tool.Tool{{
		ToolSpec: contract.ToolSpec{Name: "list_reminders", Description: "List reminders and tasks.", Parameters: `{"type":"object","properties":{}}`},
		Run:      s.listReminders,
	}, {
		ToolSpec: contract.ToolSpec{Name: "cancel_reminder", Description: "Cancel a reminder or task.", Parameters: idSchema},
		Effect:   true, Local: true, Confirm: tool.AfterForeign, Question: s.askToCancel,
	}}
}

// count is how many tasks, or else reminders, the person has in all chats.
func (s Scope) count(reminders store.Reminders, tasks bool) int {
	return len(slices.DeleteFunc(reminders.Of(s.Account, s.Person), func(r store.Reminder) bool { return r.IsTask != tasks }))
}

// ownReminders keeps to this conversation, so that no group hears of a private one.
func (s Scope) ownReminders(reminders store.Reminders) []store.Reminder {
	return reminders.In(s.Account, s.Conversation, s.Person)
}

// Own finds a reminder or a task here that the person has set, or that is meant for them.
func (s Scope) Own(reminders store.Reminders, id int64) (store.Reminder, bool) {
	for _, r := range s.ownReminders(reminders) {
		if r.ID == id {
			return r, true
		}
	}
	return store.Reminder{}, false
}

// Reminders lists the person's reminders and tasks in this conversation, the next first. It is nil if there are none.
func (s Scope) Reminders(reminders store.Reminders) (list notice.Text) {
	const shownChars = 100
	for _, r := range s.ownReminders(reminders) {
		line := fmt.Sprintf("%d: %s: %s", r.ID, s.dueTime(r), clip.Line(r.Text, shownChars))
		list = list.Then(notice.Verbatim(line)).Then(aboutTask(r)).Then(s.repeats(r))
	}
	return list
}

func (s Scope) dueTime(r store.Reminder) string {
	if r.Repeat == store.Hook {
		return store.Hook
	}
	return notice.Time(cmp.Or(r.Due, r.Last).In(s.Zone))
}

func aboutTask(r store.Reminder) (text notice.Text) {
	switch {
	case r.Watch != "":
		text = notice.TaskWatches.With(r.Watch)
	case r.IsTask:
		text = notice.IsTask.Text()
	}
	if r.Paused {
		text = text.Then(notice.TaskIsPaused.With(r.ID, r.ID))
	}
	return text
}

func (s Scope) listReminders(context.Context, tool.Call) (result tool.Result, _ error) {
	err := s.Store.View(func(tx *store.Tx) {
		result.Text = cmp.Or(s.Reminders(tx.Reminders).String(), "There are none.")
		if slices.ContainsFunc(s.ownReminders(tx.Reminders), func(r store.Reminder) bool { return r.Foreign && !r.IsTask }) {
			result.Origin = contract.FromCopy
		}
	})
	return result, err
}

func (s Scope) askToCancel(call tool.Call) (notice.Text, error) {
	a, err := decode(call.Arguments)
	if err != nil {
		return nil, err
	}
	var r store.Reminder
	var found bool
	if err := s.Store.View(func(tx *store.Tx) { r, found = s.Own(tx.Reminders, int64(a.ID)) }); err != nil || !found {
		return nil, cmp.Or(err, errNoSuchReminder)
	}
	return notice.AskToCancel.With(s.dueTime(r), r.Text), nil
}

// CancelReminder deletes one of the person's reminders or tasks in this conversation.
func (s Scope) CancelReminder(reminders store.Reminders, id int64) Outcome {
	r, found := s.Own(reminders, id)
	if !found {
		return failed(errNoSuchReminder.Error())
	}
	told := notice.ReminderCancelled
	if r.IsTask {
		told = notice.TaskCancelled
	}
	if id == s.Running { // its run must still end, and say what it has to say
		reminders.EndTask(id)
	} else {
		reminders.Cancel(id)
	}
	return Outcome{Result: "Cancelled.", Told: told.With(id)}
}
