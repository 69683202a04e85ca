package store

// TaskReport is a task, with whose it is and where.
type TaskReport struct {
	Reminder
	Platform, Chat, Topic string
	Title, Name           string // of the chat and the creator, if they are known
	HasOpenRun            bool
}

// isPausedTask leaves out one whose last time is over, since its pause holds nothing back.
const isPausedTask = `is_task AND is_paused AND NOT ` + hasEnded

// CountTasks includes those that have lately ended.
func (tx Reports) CountTasks() (n int) {
	tx.query(`SELECT count(*) FROM reminders WHERE is_task`).one(&n)
	return n
}

// PausedTasks returns their IDs, the oldest first.
func (tx Reports) PausedTasks() []int64 {
	return column[int64](tx.query(`SELECT id FROM reminders WHERE ` + isPausedTask + ` ORDER BY id`))
}

// Tasks lists a stretch of all tasks, or of the paused ones. They are in the order of their IDs, which no run changes.
func (tx Reports) Tasks(onlyPaused bool, skip, limit int) (all []TaskReport) {
	for _, task := range Reminders(tx).list(`iif(?, `+isPausedTask+`, is_task) ORDER BY id LIMIT ? OFFSET ?`, onlyPaused, limit, skip) {
		t := TaskReport{Reminder: task}
		tx.query(`SELECT platform, chat, topic, title, coalesce((SELECT name FROM people WHERE account = r.account AND person = r.person), ''), `+hasOpenRun+`
			FROM reminders AS r CROSS JOIN conversations AS c ON c.id = r.conversation CROSS JOIN accounts AS a ON a.id = r.account WHERE r.id = ?`, task.ID).
			one(&t.Platform, &t.Chat, &t.Topic, &t.Title, &t.Name, &t.HasOpenRun)
		all = append(all, t)
	}
	return all
}
