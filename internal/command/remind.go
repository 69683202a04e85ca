package command

import (
	"unicode/utf8"

	"lull/internal/notice"
	"lull/internal/schedule"
	"lull/internal/tool/builtin"
)

func remind(r Request) Outcome {
	// No time is as long as the longest text, and reading a long message would hold the database up.
	if utf8.RuneCountInString(r.Argument) > 2*builtin.MaxReminderChars {
		return say(notice.ReminderTooLong.With(builtin.MaxReminderChars))
	}
	times, first, text, err := schedule.ParseTyped(r.Argument, r.Tx.Now(), r.Zone)
	if err != nil {
		return say(builtin.TimeRefused(err))
	}
	return say(r.SetReminder(r.Tx.Reminders, times, first, text).Told)
}
