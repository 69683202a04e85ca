package command

import (
	"errors"
	"unicode/utf8"

	"lull/internal/clip"
	"lull/internal/notice"
	"lull/internal/schedule"
	"lull/internal/tool/builtin"
	"lull/store"
)

func remind(r Request) Outcome {
	// Parsing a long message would hold the database up. Half of this bound is ample for the time.
	if utf8.RuneCountInString(r.Argument) > 2*builtin.MaxReminderChars {
		return say(notice.ReminderTooLong.With(builtin.MaxReminderChars))
	}
	times, first, text, err := schedule.ParseTyped(r.Argument, r.Tx.Now(), r.Zone)
	if err != nil {
		return say(timeRefused(err))
	}
	return say(r.SetReminder(r.Tx.Reminders, builtin.Times{Schedule: times, First: first}, text, store.Person{}).Told)
}

// timeRefused words an error of package schedule for the chat.
func timeRefused(err error) notice.Text {
	named, namesWords := errors.AsType[*schedule.WordsError](err)
	switch {
	case errors.Is(err, schedule.ErrPast):
		return notice.ReminderPast.Text()
	case errors.Is(err, schedule.ErrTooFar):
		return notice.ReminderTooFar.Text()
	case errors.Is(err, schedule.ErrEndsEarly):
		return notice.EndsEarly.Text()
	case !namesWords:
		return notice.ReminderUsage.Text()
	case errors.Is(err, schedule.ErrAmbiguous):
		return notice.ReminderAmbiguous.With(shownWords(named), named.Meanings[0], named.Meanings[1])
	case errors.Is(err, schedule.ErrUnsupported):
		return notice.ReminderUnsupported.With(shownWords(named))
	default:
		return notice.ReminderUnclear.With(shownWords(named))
	}
}

func shownWords(named *schedule.WordsError) string {
	const shownChars = 100
	return clip.Line(named.Words, shownChars)
}
