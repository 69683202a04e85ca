package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/notice"
	"lull/internal/schedule"
	"lull/internal/tool"
	"lull/store"
)

const (
	// MaxReminderChars is the length of the longest text.
	MaxReminderChars = 500

	maxReminders = 100 // for each person

	// reminderIsLate is how long past its time a reminder says that it is late.
	reminderIsLate = 2 * time.Minute
)

var errNoSuchReminder = errors.New("the person has no reminder with that id here")

// The descriptions are terse because they are in every prompt, which a small machine reads slowly.
func (s Scope) reminderTools() []tool.Tool {
	return []tool.Tool{{
		ToolSpec: contract.ToolSpec{
			Name: "set_reminder", Description: "Only if asked to remind. when: a duration (20m) or local time (2027-01-05T08:00).",
			Parameters: `{"type":"object","properties":{"text":{"type":"string"},"when":{"type":"string"},` +
				`"repeat":{"type":"string","enum":["daily","weekdays","weekly","monthly","yearly"]}},"required":["text","when"]}`,
		},
		Effect: true, Local: true, UndoneBy: removedBy("cancel_reminder"),
		Keeps: func(arguments string) string {
			a, _ := decode(arguments) // what cannot be decoded is not kept
			return a.Text
		},
	}, {
		ToolSpec: contract.ToolSpec{Name: "list_reminders", Description: "List the person's reminders.", Parameters: `{"type":"object","properties":{}}`},
		Run:      s.listReminders,
	}, {
		ToolSpec: contract.ToolSpec{Name: "cancel_reminder", Description: "Cancel a reminder.", Parameters: idSchema},
		Effect:   true, Local: true, Confirm: tool.AfterForeign, Question: s.askToCancel,
	}}
}

func (s Scope) setReminder(reminders store.Reminders, a arguments) Outcome {
	repeat, known := schedule.ParseRepeat(a.Repeat)
	if !known {
		return failed("repeat must be daily, weekdays, weekly, monthly or yearly, or left out; days of the week go in when, as in every Mon and Thu 07:00")
	}
	when := strings.TrimSuffix(a.When, " "+notice.Zone(reminders.Now().In(s.Zone))) // models copy the zone from the messages' stamps
	times, first, err := schedule.Parse(when, repeat, reminders.Now(), s.Zone)
	if errors.Is(err, schedule.ErrPast) {
		return failed(err.Error() + "; it is now " + notice.Time(reminders.Now().In(s.Zone)))
	}
	if err != nil {
		return failed(err.Error())
	}
	outcome := s.SetReminder(reminders, times, first, a.Text)
	if outcome.Failed {
		outcome.Told = nil // the model can correct its call
	}
	return outcome
}

// SetReminder stores a reminder, and confirms what it has stored.
func (s Scope) SetReminder(reminders store.Reminders, times schedule.Schedule, first time.Time, text string) Outcome {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return Outcome{Result: "text is missing", Told: notice.ReminderUsage.Text(), Failed: true}
	case utf8.RuneCountInString(text) > MaxReminderChars:
		return refused(notice.ReminderTooLong.With(MaxReminderChars))
	case len(reminders.Of(s.Account, s.Person)) >= maxReminders:
		return refused(notice.TooManyReminders.With(maxReminders))
	}
	id := reminders.Add(store.Reminder{
		Conversation: s.Conversation, Person: s.Person, Text: text, ReplyTo: s.ReplyTo, Foreign: s.afterForeignText,
		Due: first, Wall: times.Wall, Zone: times.Zone, Repeat: string(times.Repeat),
	})
	confirmation := notice.ReminderSet.With(id, notice.DayAndTime(first.In(s.Zone))).
		Then(repeats(times.Repeat)).
		Then(notice.Verbatim("“" + text + "”"))
	return Outcome{Result: confirmation.String(), Told: confirmation, Undo: Undo{"reminders", id}}
}

func refused(why notice.Text) Outcome { return Outcome{Result: why.String(), Told: why, Failed: true} }

func repeats(repeat schedule.Repeat) notice.Text {
	if days := repeat.Days(); days != nil {
		return notice.RepeatsOn.With(notice.Weekdays(days...))
	}
	if sentence, ok := notice.Repeats[string(repeat)]; ok {
		return sentence.Text()
	}
	return nil
}

// ownReminders keeps to this conversation, so that no group hears of a private one.
func (s Scope) ownReminders(reminders store.Reminders) []store.Reminder {
	return slices.DeleteFunc(reminders.Of(s.Account, s.Person), func(r store.Reminder) bool { return r.Conversation != s.Conversation })
}

// Reminders lists the person's reminders in this conversation, the next first. It is nil if there are none.
func (s Scope) Reminders(reminders store.Reminders) (list notice.Text) {
	const shownChars = 100
	for _, r := range s.ownReminders(reminders) {
		line := fmt.Sprintf("%d: %s: %s", r.ID, notice.Time(r.Due.In(s.Zone)), clip.Line(r.Text, shownChars))
		list = list.Then(notice.Verbatim(line)).Then(repeats(schedule.Repeat(r.Repeat)))
	}
	return list
}

func (s Scope) listReminders(context.Context, tool.Call) (result tool.Result, _ error) {
	err := s.Store.View(func(tx *store.Tx) {
		result.Text = cmp.Or(s.Reminders(tx.Reminders).String(), "There are none.")
		if slices.ContainsFunc(s.ownReminders(tx.Reminders), func(r store.Reminder) bool { return r.Foreign }) {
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
	var own []store.Reminder
	if err := s.Store.View(func(tx *store.Tx) { own = s.ownReminders(tx.Reminders) }); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(own, func(r store.Reminder) bool { return r.ID == int64(a.ID) })
	if i < 0 {
		return nil, errNoSuchReminder
	}
	return notice.AskToCancel.With(notice.Time(own[i].Due.In(s.Zone)), own[i].Text), nil
}

// CancelReminder deletes one of the person's reminders in this conversation.
func (s Scope) CancelReminder(reminders store.Reminders, id int64) Outcome {
	if !slices.ContainsFunc(s.ownReminders(reminders), func(r store.Reminder) bool { return r.ID == id }) {
		return failed(errNoSuchReminder.Error())
	}
	reminders.Cancel(id)
	return Outcome{Result: "Cancelled.", Told: notice.ReminderCancelled.With(id)}
}

// Ring moves a reminder that is due on to its next time, and returns what to
// send in the same transaction. However many times were missed, it rings once.
func Ring(reminders store.Reminders, r store.Reminder, zone *time.Location) notice.Text {
	text := notice.Reminder.With(r.Text)
	if reminders.Now().Sub(r.Due) > reminderIsLate {
		text = text.Then(notice.ReminderLate.With(notice.Time(r.Due.In(zone))))
	}
	next, repeating := schedule.Schedule{Wall: r.Wall, Zone: r.Zone, Repeat: schedule.Repeat(r.Repeat)}.Next(reminders.Now())
	reminders.Move(r.ID, next) // the zero time ends it
	if !repeating {
		return text
	}
	// The date makes each ring's text unique, so the search for an unsure send cannot find an earlier ring.
	return text.Then(notice.ReminderNext.With(notice.Time(next.In(zone))))
}
