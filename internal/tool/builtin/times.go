package builtin

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"lull/internal/notice"
	"lull/internal/schedule"
	"lull/store"
)

const timeParameters = `"when":{"type":"string"},"repeat":{"type":"string"},"until":{"type":"string"}`

// Times are those of a new reminder or task.
type Times struct {
	schedule.Schedule
	First time.Time
}

// HookTimes are those of a task that runs only when it is called.
var HookTimes = Times{Schedule: schedule.Schedule{Repeat: store.Hook}}

func (t Times) repeats() bool { return t.Repeat != schedule.Once && t.Repeat != store.Hook }

func (s Scope) isTooOften(t Times) bool { return t.repeats() && t.Repeat.Shortest() < s.TaskInterval }

// shortestRepeat words the limit as 15m rather than 15m0s.
func (s Scope) shortestRepeat() string {
	return strings.Replace(strings.Replace(s.TaskInterval.String(), "m0s", "m", 1), "h0m", "h", 1)
}

func (s Scope) timesOf(a arguments, now time.Time) (times Times, err error) {
	zone := " " + notice.Zone(now.In(s.Zone)) // models copy it from the messages' stamps
	times.Schedule, times.First, err = schedule.Parse(strings.TrimSuffix(a.When, zone), a.Repeat, strings.TrimSuffix(a.Until, zone), now, s.Zone)
	if errors.Is(err, schedule.ErrPast) {
		err = fmt.Errorf("%w; it is now %s", err, notice.Time(now.In(s.Zone)))
	}
	return times, err
}

func (s Scope) stored(times Times, text string) store.Reminder {
	return store.Reminder{
		Conversation: s.Conversation, Person: s.Person, Text: text, ReplyTo: s.ReplyTo,
		Due: times.First, Wall: times.Wall, Zone: times.Zone, Repeat: string(times.Repeat), Until: times.Until,
	}
}

func scheduleOf(r store.Reminder) schedule.Schedule {
	return schedule.Schedule{Wall: r.Wall, Zone: r.Zone, Repeat: schedule.Repeat(r.Repeat), Until: r.Until}
}

// MoveOn gives a reminder or a task that is due its first time after now, and returns that. It is zero after the last.
func MoveOn(reminders store.Reminders, r store.Reminder) time.Time {
	next, _ := scheduleOf(r).Next(reminders.Now())
	reminders.MoveOn(r.ID, next)
	return next
}

// WasMissed reports whether a task's next time too has passed since one was due.
func WasMissed(task store.Reminder, due, now time.Time) bool {
	next, repeats := scheduleOf(task).Next(due)
	return repeats && !next.After(now)
}

// SkipRepeated moves on what is due for a time that it has come for already, and reports whether it did.
// That happens when a clock that was far behind is put right, because its times then looked overshot.
func SkipRepeated(reminders store.Reminders, r store.Reminder) bool {
	if r.Last.After(reminders.Now()) || !WasMissed(r, r.Due, r.Last) {
		return false
	}
	next, _ := scheduleOf(r).Next(r.Last)
	reminders.Move(r.ID, next)
	return true
}

// Overshot returns the right time of each repeating reminder and task that a wrong clock has pushed too far ahead, or past its end.
func Overshot(reminders store.Reminders, account int64) map[int64]time.Time {
	overshot := map[int64]time.Time{}
	for _, r := range reminders.Repeating(account) {
		endless, pushedTo := scheduleOf(r), r.Due
		endless.Until = time.Time{}
		if r.HasEnded() {
			pushedTo = r.Last
		}
		if right, is := endless.Overshot(pushedTo, reminders.Now()); is && (r.Until.IsZero() || !right.After(r.Until)) {
			overshot[r.ID] = right
		}
	}
	return overshot
}

// repeats says how a reminder or a task goes on, and until when.
func (s Scope) repeats(r store.Reminder) notice.Text {
	text := wordRepeat(schedule.Repeat(r.Repeat))
	if !r.Until.IsZero() {
		text = text.Then(notice.RepeatsUntil.With(notice.Time(r.Until.In(s.Zone))))
	}
	return text
}

func wordRepeat(repeat schedule.Repeat) notice.Text {
	if sentence, isPlain := notice.Repeats[string(repeat)]; isPlain {
		return sentence.Text()
	}
	parts := repeat.Parts()
	days, every := notice.Weekdays(parts.Weekdays...), notice.RepeatsEvery[string(parts.Unit)].With(parts.Count)
	switch {
	case parts.Count == 0:
		return nil
	case parts.Week == schedule.LastWeek:
		return every.Then(notice.FallsOnLast.With(days))
	case parts.Week > 0:
		return every.Then(notice.FallsOnNth.With(days, parts.Week))
	case parts.Weekdays == nil:
		return every
	case parts.Count == 1:
		return notice.RepeatsOn.With(days)
	}
	return every.Then(notice.FallsOn.With(days))
}
