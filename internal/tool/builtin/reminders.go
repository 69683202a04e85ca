package builtin

import (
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

	// Late is how long past its time a reminder or a run says that it is late.
	Late = 2 * time.Minute

	snooze = 10 * time.Minute
)

// The descriptions are terse because they are in every prompt, which a small machine reads slowly.
func (s Scope) reminderTool() tool.Tool {
	forWhom := ""
	if s.Group {
		forWhom = `,"for":{"type":"string","description":"Only for someone else: their name"}`
	}
	return tool.Tool{
		ToolSpec: contract.ToolSpec{
			Name:        "set_reminder",
			Description: "Only if asked to remind. when: a duration (20m) or local time (2027-01-05T08:00). repeat: as in daily, every 8h.",
			Parameters:  `{"type":"object","properties":{"text":{"type":"string"},` + timeParameters + forWhom + `},"required":["text","when"]}`,
		},
		Effect: true, Local: true, UndoneBy: removedBy("cancel_reminder"),
		Keeps: func(arguments string) string {
			a, _ := decode(arguments) // what cannot be decoded is not kept
			return a.Text
		},
	}
}

func (s Scope) setReminder(reminders store.Reminders, people store.People, a arguments) Outcome {
	times, err := s.timesOf(a, reminders.Now())
	if err != nil {
		return failed(err.Error())
	}
	other, err := s.findPerson(people, a.For)
	if err != nil {
		return failed(err.Error())
	}
	if (other.ID != "" || s.afterForeignText) && s.isTooOften(times) { // nobody is asked, so it must not be able to pester
		return failed("this reminder cannot repeat more often than every " + s.shortestRepeat())
	}
	outcome := s.SetReminder(reminders, times, a.Text, other)
	if outcome.Failed {
		outcome.Told = nil // the model can correct its call
	}
	return outcome
}

// findPerson returns nobody if the name is empty or the asker's own.
func (s Scope) findPerson(people store.People, name string) (store.Person, error) {
	const listedChars = 300
	name = strings.TrimPrefix(oneLine(name), "@")
	if slices.Contains([]string{"", "me", "myself", "self", "user"}, strings.ToLower(name)) || strings.EqualFold(name, people.Get(s.Account, s.Person).Name) {
		return store.Person{}, nil
	}
	if !s.Group {
		return store.Person{}, errors.New("only in a group can a reminder be for someone else; leave for out")
	}
	known := people.NamedIn(s.Account, s.Conversation)
	i := choose(known, func(p store.Person) string { return p.Name }, name)
	if i >= 0 && (i+1 == len(known) || known[i+1].Name != known[i].Name) {
		return known[i], nil
	}
	var names []string
	for _, p := range known {
		names = append(names, p.Name)
	}
	return store.Person{}, fmt.Errorf("for must name exactly one of those who have written to you here: %s", clip.Line(strings.Join(names, ", "), listedChars))
}

// SetReminder stores a reminder, and confirms what it has stored. Other is whom it is for, unless that is the person themselves.
func (s Scope) SetReminder(reminders store.Reminders, times Times, text string, other store.Person) Outcome {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return Outcome{Result: "text is missing", Told: notice.ReminderUsage.Text(), Failed: true}
	case utf8.RuneCountInString(text) > MaxReminderChars:
		return refused(notice.ReminderTooLong.With(MaxReminderChars))
	case s.count(reminders, false) >= maxReminders:
		return refused(notice.TooManyReminders.With(maxReminders))
	}
	r := s.stored(times, text)
	r.For, r.Foreign = other.ID, s.afterForeignText
	id := reminders.Add(r)
	confirmation := notice.ReminderSet.With(id, notice.DayAndTime(times.First.In(s.Zone))).Then(s.repeats(r))
	if other.ID != "" {
		confirmation = confirmation.Then(notice.ReminderFor.With(other.Name))
	}
	confirmation = confirmation.Then(notice.Verbatim("“" + text + "”"))
	return Outcome{Result: confirmation.String(), Told: confirmation, Undo: Undo{"reminders", id}}
}

func refused(why notice.Text) Outcome { return Outcome{Result: why.String(), Told: why, Failed: true} }

// Ring moves a reminder that is due on to its next time, and returns what to
// send in the same transaction. However many times were missed, it rings once.
func Ring(reminders store.Reminders, r store.Reminder, zone *time.Location) notice.Text {
	text := notice.Reminder.With(r.Text)
	if reminders.Now().Sub(r.Due) > Late {
		text = text.Then(notice.ReminderLate.With(notice.Time(r.Due.In(zone))))
	}
	next := MoveOn(reminders, r)
	if next.IsZero() {
		return text
	}
	// The date makes each ring's text unique, so the search for an unsure send cannot find an earlier ring.
	return text.Then(notice.ReminderNext.With(notice.Time(next.In(zone))))
}

// rung finds a reminder that has come here, and that the person has set or was meant for.
func (s Scope) rung(reminders store.Reminders, id int64) (store.Reminder, bool) {
	r, found := reminders.Get(id)
	return r, found && !r.IsTask && !r.Last.IsZero() && r.Conversation == s.Conversation && (s.Person == r.Person || s.Person == r.For)
}

// snoozed lists the waiting copies that Snooze has made of a reminder. Only those have no time by the wall clock.
func (s Scope) snoozed(reminders store.Reminders, r store.Reminder) []store.Reminder {
	return slices.DeleteFunc(reminders.In(s.Account, r.Conversation, r.Person), func(other store.Reminder) bool {
		isCopy := other.Person == r.Person && other.For == r.For && other.Text == r.Text && other.Repeat == "" && other.Wall == ""
		return !isCopy
	})
}

// Snooze has a reminder come once more, beside its own times. A second press only moves that.
func (s Scope) Snooze(reminders store.Reminders, id int64) notice.Text {
	r, found := s.rung(reminders, id)
	if !found {
		return notice.NoSuchReminder.Text()
	}
	r.Due, r.Wall, r.Repeat, r.Until = reminders.Now().Add(snooze), "", string(schedule.Once), time.Time{}
	if copies := s.snoozed(reminders, r); len(copies) > 0 {
		reminders.Move(copies[0].ID, r.Due)
	} else if s.count(reminders, false) < maxReminders {
		reminders.Add(r)
	} else {
		return notice.TooManyReminders.With(maxReminders)
	}
	return notice.Snoozed.With(notice.Time(r.Due.In(s.Zone)))
}

// Done calls a reminder's snooze off. Its own times go on.
func (s Scope) Done(reminders store.Reminders, id int64) notice.Text {
	r, found := s.rung(reminders, id)
	if !found {
		return notice.NoSuchReminder.Text()
	}
	for _, again := range s.snoozed(reminders, r) {
		reminders.MoveOn(again.ID, time.Time{})
	}
	return notice.Done.Text()
}
