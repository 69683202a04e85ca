package command

import (
	"unicode/utf8"

	"lull/internal/notice"
	"lull/internal/schedule"
	"lull/internal/tool"
)

func remind(r Request) Outcome {
	// No time is as long as the longest text, and reading a long message would hold the database up.
	if utf8.RuneCountInString(r.Argument) > 2*tool.MaxReminderChars {
		return say(notice.ReminderTooLong.With(tool.MaxReminderChars))
	}
	times, first, text, err := schedule.ParseTyped(r.Argument, r.Tx.Now(), r.Zone)
	if err != nil {
		return say(tool.TimeRefused(err))
	}
	return say(r.SetReminder(r.Tx, times, first, text).Told)
}
