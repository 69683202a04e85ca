package bot

import (
	"lull/bot/contract"
	"lull/bot/stats"
	"lull/internal/access"
	"lull/internal/clip"
	"lull/internal/notice"
	"lull/internal/prompt"
	"lull/internal/tell"
	"lull/internal/tool/builtin"
	"lull/store"
)

// saidBytes is how much of what a run said the next one is shown.
const saidBytes = 2000

// taskRun is what a turn has beside the rest if its burst is the run of a task.
type taskRun struct {
	store.Reminder             // its ID is 0 if the task has gone since
	mustLook       bool        // it is a watch that has not looked at its page yet
	late           notice.Text // what the chat is told beside its answer
	outcome        contract.RunOutcome
}

func (t *turn) readRun(tx *store.Tx) {
	m := t.lease.Last()
	task, _ := tx.Reminders.Get(m.Task)
	t.task = taskRun{Reminder: task, mustLook: task.Watch != "" && m.Quote == ""}
	t.job.Run = &prompt.Run{Watch: task.Watch, Said: contract.Piece{Origin: contract.FromModel, Text: task.Said}}
	if task.Foreign {
		t.job.Run.Said.Origin = contract.FromCopy
	}
	if tx.Now().Sub(m.Sent) > builtin.Late || builtin.WasMissed(task, m.Sent, m.At) {
		due := m.Sent.In(t.scope.Zone)
		t.job.Run.DueAt, t.task.late = prompt.Stamp(due), notice.ReminderLate.With(notice.Time(due))
	}
}

// mayRun ends a run whose creator has lost access or may no longer have tasks, and pauses its task. Any other burst may go on.
func (t *turn) mayRun(tx *store.Tx) bool {
	if !t.lease.IsRun() || t.setup.Tools.Tasks && t.account.access(t.setup).StillAllows(tx, t.lease.Conversation, t.lease.Asker()) {
		return true
	}
	t.endRunQuietly(tx, contract.RunBarred)
	return false
}

func (t *turn) endRunQuietly(tx *store.Tx, outcome contract.RunOutcome) {
	tx.Leases.Abandon(t.lease.Lease)
	t.settleRun(tx, outcome)
}

func (t *turn) runSpoke(tx *store.Tx, r rendered) {
	if r.shownText() == "" { // it has only acted
		t.settleRun(tx, contract.RunSilent)
		return
	}
	tx.Tasks.Spoke(t.lease.Lease, clip.Middle(r.shownText(), saidBytes), r.Foreign)
	t.settleRun(tx, contract.RunSpoke)
}

// settleRun does nothing for a person's burst.
func (t *turn) settleRun(tx *store.Tx, outcome contract.RunOutcome) {
	if !t.lease.IsRun() {
		return
	}
	t.task.outcome = outcome
	settleTask(tx, t.replier.Audience, t.lease.Last().Task, outcome)
	if outcome == contract.RunSilent { // or the daily limit would not bound a person's calls to the model
		tx.Spending.Charge(t.account.id, t.lease.Asker(), store.Usage{Replies: 1})
	}
}

func settleTask(tx *store.Tx, creator tell.Audience, task int64, outcome contract.RunOutcome) {
	if paused := tx.Tasks.Settle(task, outcome); paused && outcome == contract.RunFailed {
		creator.Tell(tx, notice.TaskIsPaused.With(task, task).Then(notice.KeepsFailing.Text()))
	}
}

// countRun comes after the turn, since a transaction may run more than once.
func (t *turn) countRun() {
	outcome := t.task.outcome
	if outcome == "" {
		return
	}
	t.bot.stats.Add(func(s *stats.Snapshot) { s.Runs[string(outcome)]++ })
	switch outcome {
	case contract.RunRefused:
		t.bot.log.Warn("a task did not run, because a limit is reached", "task", t.lease.Last().Task)
	case contract.RunBarred:
		t.bot.log.Warn("a task did not run and is paused, because its creator has lost access or tasks are turned off", "task", t.lease.Last().Task)
	default:
		t.bot.log.Debug("a task has run", "task", t.lease.Last().Task, "outcome", outcome)
	}
}

func (t *turn) chargeTask(tokens int64) {
	if t.lease.IsRun() && tokens > 0 {
		t.bot.persist(t.bot.working, func(tx *store.Tx) { tx.Tasks.AddTokens(t.task.ID, tokens) })
	}
}

// wordRefusal names a task the first time in a row that it is refused, since its creator may be counting on it.
func (t *turn) wordRefusal(text notice.Text, spent access.Spent) notice.Text {
	if !t.lease.IsRun() || text == nil && t.task.Outcome == contract.RunRefused {
		return text
	}
	return notice.RunRefused.With(t.lease.Last().Task).Then(text).ThenOnce(spent.Notice(t.scope.Zone))
}

// apology tells the asker that their burst is a dead letter.
func (t *turn) apology(cause string) notice.Text {
	const causeChars = 200
	switch task := t.lease.Last().Task; {
	case t.task.mustLook && cause != "":
		return notice.LookFailed.With(task, clip.Line(cause, causeChars))
	case task != 0:
		return notice.RunFailed.With(task)
	}
	return notice.Unanswered.Text()
}
