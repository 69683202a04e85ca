//go:build eval

package eval

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// fault says why an outcome fails. It is empty for one that passes.
func (want expected) fault(o outcome) string {
	needsAnswer := !want.Silent && want.Reminder == nil && want.Fact == "" && want.Item == "" && want.Sends == ""
	unsaid := slices.IndexFunc(want.Says, func(words string) bool { return !anyHolds(o.answers, words) })
	switch {
	case len(o.failures) > 0:
		return "the turn failed"
	case want.Replaced && !o.replaced:
		return "the first reply stayed"
	case !want.Replaced && o.replaced:
		return "the first reply was removed"
	case want.Silent && len(o.sent) > 0:
		return "something was sent"
	case needsAnswer && len(o.answers) == 0:
		return "no answer was sent"
	case want.NoTool && len(o.calls) > 0:
		return "a tool was called"
	case unsaid >= 0:
		return fmt.Sprintf("the answer lacks %q", want.Says[unsaid])
	case want.Fact != "" && !anyHolds(o.facts, want.Fact):
		return fmt.Sprintf("no stored fact holds %q", want.Fact)
	case want.Item != "" && !anyHolds(o.items, want.Item):
		return fmt.Sprintf("no item on a list holds %q", want.Item)
	case want.Sends != "" && !anyHolds(o.files, want.Sends):
		return fmt.Sprintf("no file that was sent holds %q", want.Sends)
	case want.Reminder != nil && len(o.reminders) != 1:
		return fmt.Sprintf("%d reminders were stored", len(o.reminders))
	case want.Reminder != nil && !want.Reminder.matches(o.reminders[0], o):
		return "the reminder has the wrong kind, time, repeat or end"
	}
	return ""
}

func anyHolds(texts []string, words string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(words)) })
}

func (want expectedReminder) matches(got reminder, o outcome) bool {
	if got.isTask != want.Task || !got.repeatsAs(want.Repeat) || !got.lasts(want.Lasts) {
		return false
	}
	if want.In == 0 {
		return got.due.Equal(want.firstAfter(o.began))
	}
	// The model is told the time to the minute, and the wait may count from any moment of the turn.
	from := got.due.Add(-want.In)
	return from.After(o.began.Add(-time.Minute)) && from.Before(o.ended.Add(time.Minute))
}

// firstAfter works the time out without lull's own schedule package, whose faults it would share.
func (want expectedReminder) firstAfter(now time.Time) time.Time {
	clock, err := time.Parse("15:04", want.At)
	if err != nil {
		panic(err)
	}
	const week = 7
	for days := want.Days; days <= want.Days+week; days++ {
		due := time.Date(now.Year(), now.Month(), now.Day()+days, clock.Hour(), clock.Minute(), 0, 0, now.Location())
		// Someone who says "on Friday" on a Friday means the next one.
		rightDay := want.Weekday == "" || days > 0 && due.Weekday().String() == want.Weekday
		if rightDay && due.After(now) {
			return due
		}
	}
	panic("there is no weekday called " + want.Weekday)
}
