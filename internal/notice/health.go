package notice

// How lull stands, for /status, the page and the command line.
var (
	HealthWell   = define("health_well", "All is well.")
	HealthUnseen = define("health_unseen", "lull is running, but its connections, models and tool servers can be checked only through its admin server.")

	HealthListening  = define("health_listening", "lull is listening on %s.")
	HealthStandby    = define("health_standby", "Another lull process is listening on %s.")
	HealthConnecting = define("health_connecting", "lull is connecting to %s.")
	HealthCutOff     = define("health_cut_off", "lull is cut off from %s, and keeps trying to connect. The cause is: %s")
	HealthStopped    = define("health_stopped", "lull has stopped on %s until its set-up is mended and lull is restarted. The cause is: %s")
	HealthNotRunning = define("health_not_running", "lull is not running, so nobody gets an answer.")
	HealthAbsent     = define("health_absent", "lull is not running on %s, so nobody there gets an answer.")
	HealthBehind     = defineCounted("health_behind",
		"lull is still reading what it missed in %d chat on %s.", "lull is still reading what it missed in %d chats on %s.")

	HealthModel      = define("health_model", "The last call to the model %s failed. The cause was: %s")
	HealthSilent     = define("health_silent", "The model %s has not answered since %s.")
	HealthSlowModel  = define("health_slow_model", "The model %s is answering, but slowly.")
	HealthSlowTool   = define("health_slow_tool", "The tool %s is taking a long time.")
	HealthSlowFiles  = define("health_slow_files", "Reading someone's files is taking a long time.")
	HealthBusy       = define("health_busy", "Answers are waiting in line while lull works on others.")
	HealthToolServer = define("health_tool_server", "The tool server %s failed when it was last needed. The cause was: %s")
	HealthRetrying   = defineCounted("health_retrying",
		"%d answer has failed, and lull is trying again.", "%d answers have failed, and lull is trying again.")
	HealthLate = defineCounted("health_late",
		"%d answer is late, and has been awaited since %s.", "%d answers are late, and the oldest has been awaited since %s.")
	HealthHeld = defineCounted("health_held",
		"Sending to %d chat has been held up since %s.", "Sending to %d chats is held up, the longest since %s.")
	HealthPaused = define("health_paused", "The longest pause ends on %s.")

	HealthMonthSpent = define("health_month_spent", "Nobody gets an answer until %s, unless you raise limits.tokens_per_month.")
	HealthDaySpent   = defineCounted("health_day_spent",
		"%d person has reached the daily limit, and gets no answer until %s.", "%d people have reached the daily limit, and get no answer until %s.")

	HealthDiskLow    = define("health_disk_low", "The database's disk has only %d MB free, and lull takes no messages in once it is full.")
	HealthUnwritable = define("health_unwritable", "lull cannot write to its database, so all work waits. The cause is: %s")
	HealthUnreadable = define("health_unreadable", "lull cannot read its database. The cause is: %s")

	HealthRunsRetrying = defineCounted("health_runs_retrying",
		"%d run of a task has failed, and lull is trying again.", "%d runs of tasks have failed, and lull is trying again.")
	HealthTasksPaused = defineCounted("health_tasks_paused",
		"%d task is paused (number %s); resume or delete it on the status page, or have its creator do so with /reminders.",
		"%d tasks are paused (numbers %s); resume or delete them on the status page, or have their creators do so with /reminders.")

	HealthLetters = defineCounted("health_letters",
		"lull gave up on %d piece of work, which you can replay or drop.", "lull gave up on %d pieces of work, which you can replay or drop.")
	HealthReplaying = define("health_replaying", "Work that was replayed is not done yet.")
	HealthNoAccess  = define("health_no_access", "Nothing is replayed for someone who no longer has access.")
)
