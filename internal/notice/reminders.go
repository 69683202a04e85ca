package notice

// Reminders.
var (
	Reminder     = define("reminder", "Reminder: %s")
	ReminderLate = define("reminder_late", "This comes late: it was due on %s.")
	ReminderNext = define("reminder_next", "The next one comes on %s.")

	ReminderSet      = define("reminder_set", "Reminder %d is set for %s.")
	ReminderUsage    = define("reminder_usage", "Give a time and a text, as in /remind 20m tea, /remind 2027-01-05 08:00 dentist or /remind daily 08:00 pills.")
	ReminderPast     = define("reminder_past", "That time is in the past.")
	ReminderTooFar   = define("reminder_too_far", "That time is too far away.")
	ReminderTooLong  = defineCounted("reminder_too_long", "A reminder can have %d character.", "A reminder can have %d characters.")
	TooManyReminders = defineCounted("too_many_reminders",
		"You already have %d reminder, which is the limit; /reminders cancels one.", "You already have %d reminders, which is the limit; /reminders cancels one.")

	ReminderList      = define("reminder_list", "These are your reminders. To cancel one, send /reminders cancel and its number.")
	NoReminders       = define("no_reminders", "You have no reminders here.")
	ReminderCancelled = define("reminder_cancelled", "Reminder %d is cancelled.")
	NoSuchReminder    = define("no_such_reminder", "You have no reminder with that number here.")
)

// Repeats say how a reminder goes on, by the name of its repeat.
var Repeats = map[string]Sentence{
	"daily":    define("repeats_daily", "It repeats every day."),
	"weekdays": define("repeats_weekdays", "It repeats from Monday to Friday."),
	"weekly":   define("repeats_weekly", "It repeats every week."),
	"monthly":  define("repeats_monthly", "It repeats every month."),
	"yearly":   define("repeats_yearly", "It repeats every year."),
}
