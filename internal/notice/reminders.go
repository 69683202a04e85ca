package notice

// Reminders.
var (
	Reminder     = define("reminder", "Reminder: %s")
	ReminderLate = define("reminder_late", "This comes late: it was due on %s.")
	ReminderNext = define("reminder_next", "The next one comes on %s.")
	SnoozeButton = define("button_snooze", "Snooze")
	DoneButton   = define("button_done", "Done")
	Snoozed      = define("snoozed", "I will remind you again on %s.")

	ReminderSet      = define("reminder_set", "Reminder %d is set for %s.")
	ReminderFor      = define("reminder_for", "The reminder is for %s.")
	ReminderUsage    = define("reminder_usage", "Give a time and a text, as in /remind 20m tea, /remind 2027-01-05 08:00 dentist or /remind daily 08:00 pills.")
	ReminderPast     = define("reminder_past", "That time is in the past.")
	ReminderTooFar   = define("reminder_too_far", "That time is too far away.")
	ReminderTooLong  = defineCounted("reminder_too_long", "A reminder can have %d character.", "A reminder can have %d characters.")
	TooManyReminders = defineCounted("too_many_reminders",
		"You already have %d reminder, which is the limit; /reminders cancels one.", "You already have %d reminders, which is the limit; /reminders cancels one.")

	ReminderUnclear = define("reminder_unclear",
		"I don't understand “%s” as part of the time, so I have set nothing. Put the whole time first, as in /remind 2027-01-05 14:30 dentist. If those words belong to the text, put the text in quotes.")
	ReminderAmbiguous   = define("reminder_ambiguous", "“%s” can mean %s or %s, so I have set nothing. Send it again with the one that you mean.")
	ReminderUnsupported = define("reminder_unsupported",
		"I can't keep to “%s”, so I have set nothing. A reminder repeats at an interval or on days of the week, and can have an end, as in /remind every 8h for 5 days pills. If those words belong to the text, put the text in quotes.")

	ReminderList      = define("reminder_list", "These are your reminders and tasks. To cancel one, send /reminders cancel and its number.")
	NoReminders       = define("no_reminders", "You have no reminders here.")
	ReminderCancelled = define("reminder_cancelled", "Reminder %d is cancelled.")
	NoSuchReminder    = define("no_such_reminder", "You have no reminder with that number here.")
)

// RepeatsOn takes a list of weekdays.
var RepeatsOn = define("repeats_on", "It repeats every week on %s.")

// Repeats say how a reminder goes on, by the name of its repeat.
var Repeats = map[string]Sentence{
	"daily":    define("repeats_daily", "It repeats every day."),
	"weekdays": define("repeats_weekdays", "It repeats from Monday to Friday."),
	"weekly":   define("repeats_weekly", "It repeats every week."),
	"monthly":  define("repeats_monthly", "It repeats every month."),
	"yearly":   define("repeats_yearly", "It repeats every year."),
}

// RepeatsEvery say the same of an interval, by the name of its unit.
var RepeatsEvery = map[string]Sentence{
	"seconds": defineCounted("repeats_seconds", "It repeats every second%.0T.", "It repeats every %d seconds."),
	"minutes": defineCounted("repeats_minutes", "It repeats every minute%.0T.", "It repeats every %d minutes."),
	"hours":   defineCounted("repeats_hours", "It repeats every hour%.0T.", "It repeats every %d hours."),
	"days":    defineCounted("repeats_days", "It repeats every day%.0T.", "It repeats every %d days."),
	"weeks":   defineCounted("repeats_weeks", "It repeats every week%.0T.", "It repeats every %d weeks."),
	"months":  defineCounted("repeats_months", "It repeats every month%.0T.", "It repeats every %d months."),
	"years":   defineCounted("repeats_years", "It repeats every year%.0T.", "It repeats every %d years."),
}

// What may follow an interval.
var (
	FallsOn      = define("falls_on", "The repeat falls on %s.")
	FallsOnNth   = define("falls_on_nth", "The repeat falls on %s number %d of the month.")
	FallsOnLast  = define("falls_on_last", "The repeat falls on the last %s of the month.")
	RepeatsUntil = define("repeats_until", "It does not come after %s.")
	EndsEarly    = define("ends_early", "It would end before its first time, so I have set nothing.")
)
