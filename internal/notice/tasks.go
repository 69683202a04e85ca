package notice

// Setting a task.
var (
	AskToSchedule      = define("ask_to_schedule", "Shall I set this task, and run it by myself?")
	TaskSet            = define("task_set", "Task %d is set.")
	TaskFirstRuns      = define("task_first_runs", "It first runs on %s.")
	TaskRunsWhenCalled = define("task_runs_when_called", "It runs whenever another program calls it.")
	HookRoute          = define("hook_route", "To call it, send POST /tasks/%d/run to the address of my status page.")
	TaskWatches        = define("task_watches", "It watches %s and speaks only of a change.")
	TellTheChange      = define("tell_the_change", "Tell me what has changed.")

	TaskUsage       = define("task_usage", "Give a time and then what to do, as in /task daily 07:00 send me the weather in Madrid.")
	WatchUsage      = define("watch_usage", "Give a repeat, an address and what to look for, as in /watch every 6h https://example.org/lamp tell me if the price falls.")
	TaskTimeUnclear = define("task_time_unclear", "I don't understand “%s” as part of the time, so I have set nothing. If those words belong to the text, put the text in quotes.")
	TaskTooOften    = define("task_too_often", "A task must wait at least %s between two runs, so I have set nothing.")
	TaskTooLong     = defineCounted("task_too_long", "A task can have %d character.", "A task can have %d characters.")
	TooManyTasks    = defineCounted("too_many_tasks",
		"You already have %d task, which is the limit; /reminders cancels one.", "You already have %d tasks, which is the limit; /reminders cancels one.")
	NoTasks   = define("no_tasks", "My owner has turned tasks off.")
	NoWatches = define("no_watches", "My owner has turned the reading of pages off, so I can't watch one.")
)

// A task that is set.
var (
	IsTask        = define("is_task", "It is a task.")
	NoSuchTask    = define("no_such_task", "You have no task with that number here.")
	TaskCancelled = define("task_cancelled", "Task %d is cancelled.")
	TaskIsPaused  = define("task_is_paused", "Task %d is paused; send /reminders resume %d to start it again.")
	TaskResumed   = define("task_resumed", "Task %d runs again.")
	TaskIsRunning = define("task_is_running", "Task %d has a run that has not ended yet.")
	RunFailed     = define("run_failed", "Task %d has failed this time; send /retry to try again.")
	RunRefused    = define("run_refused", "Task %d could not run.")
	LookFailed    = define("look_failed", "Task %d could not read its page (%s); send /retry to try again.")
	KeepsFailing  = define("keeps_failing", "It has failed three times in a row.")
)
