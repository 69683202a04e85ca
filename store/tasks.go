package store

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"lull/bot/contract"
)

// Task is what a Reminder has if its text is a prompt.
type Task struct {
	IsTask   bool
	Watch    string // the address that each run looks at first
	Paused   bool
	Outcome  contract.RunOutcome // of the last run that has ended; empty before that
	Failures int                 // runs in a row
	Tokens   int64               // of all its runs
	Said     string              // by the last run that spoke
}

// Hook is the Repeat of a task that runs when it is called.
const Hook = "hook"

// MaxFailedRuns is after how many in a row a task is paused.
const MaxFailedRuns = 3

const (
	betweenCalls    = time.Second
	maxWaitingCalls = 20
)

// Why a run was not opened.
var (
	ErrNoTask      = errors.New("there is no such task")
	ErrTaskPaused  = errors.New("the task is paused")
	ErrTaskRunning = errors.New("the task has a run that has not ended")
	ErrTooSoon     = errors.New("a hook takes one call a second")
	ErrTooManyRuns = errors.New("too many calls of this hook are waiting")
)

// A task's runs are bursts in a line of their own, so that they neither join nor cancel a person's. These hold for a burst, and for reminders AS r.
const (
	isRun      = `asker BETWEEN 'task #' AND 'task $'` // as in the index bursts_due, where GLOB would cost a call at each write
	hasOpenRun = `EXISTS (SELECT 1 FROM bursts WHERE conversation = r.conversation AND asker = 'task #' || r.id)`
)

// reportIsLeaving holds at the time ?2 for a burst b that is a run, and whose chat has yet to get what another run has just said.
// It then waits, so that no answer queues behind many reports. After ten seconds it goes on, as the platform may be down.
const reportIsLeaving = `(` + isRun + ` AND EXISTS (SELECT 1 FROM outbox
	WHERE conversation = b.conversation AND ` + unsent + ` AND role = 'report' AND at BETWEEN ?2 - 10000 AND ?2))`

func runLine(task int64) string { return fmt.Sprint("task #", task) }

func isRunLine(asker string) bool { return strings.HasPrefix(asker, "task #") }

func (b burst) isRun() bool { return isRunLine(b.asker) }

// lineOf names the line of bursts in which a message waits.
func lineOf(m contract.Message) string {
	if m.Task != 0 {
		return runLine(m.Task)
	}
	return m.Author
}

// IsRun reports whether a turn answers a task rather than a person.
func (l *Lease) IsRun() bool { return l.Last().Task != 0 }

// All lists every account's tasks, the next first. Those that have lately ended come last.
func (tx Tasks) All() []Reminder { return Reminders(tx).list(`is_task ORDER BY due, id`) }

// Open begins the run for a due time. The caller moves the task on in the same transaction.
func (tx Tasks) Open(task Reminder, due time.Time) { tx.open(task, due, "", "") }

// open keeps the key, unless that is empty. With is foreign text that the run comes with.
func (tx Tasks) open(task Reminder, due time.Time, key, with string) {
	line := runLine(task.ID)
	b := Bursts(tx).begin(task.Conversation, line, Bursts(tx).ofAsker(task.Conversation, line))
	tx.exec(`INSERT INTO messages (conversation, platform_id, state, burst, origin, task, author, author_name, text, quote, quote_is_forward, sent, at, is_restored)
		SELECT c.id, nullif(?2, ''), 'waiting', ?3, 'task', ?4, ?5, coalesce((SELECT name FROM people WHERE account = c.account AND person = ?5), ''), ?6, ?7, 1, ?8, ?9, ?10
		FROM conversations AS c WHERE id = ?1`, task.Conversation, key, b.id, task.ID, task.Person, task.Text, with, due.UnixMilli(), tx.now, tx.predatesRestore(due))
	b.version, b.due, b.sealed = 1, tx.now, true
	Bursts(tx).save(b)
	tx.exec(`UPDATE reminders SET last_at = ? WHERE id = ?`, tx.now, task.ID)
}

// RunNow opens a run beside the task's own times, also if it is paused.
func (tx Tasks) RunNow(id int64) error {
	task, _ := Reminders(tx).Get(id)
	switch {
	case !task.IsTask:
		return ErrNoTask
	case len(Bursts(tx).ofAsker(task.Conversation, runLine(id))) > 0:
		return ErrTaskRunning
	}
	tx.Open(task, tx.Now())
	return nil
}

// Call opens a hook's run behind those that wait. A key that it has had before, unless empty, does nothing and is no error.
func (tx Tasks) Call(id int64, key, body string) error {
	task, _ := Reminders(tx).Get(id)
	if key != "" {
		key = runLine(id) + " " + key
	}
	switch {
	case !task.IsTask || task.Repeat != Hook:
		return ErrNoTask
	case key != "" && Messages(tx).Has(task.Conversation, key):
		return nil
	case task.Paused:
		return ErrTaskPaused
	case tx.Now().Sub(task.Last).Abs() < betweenCalls:
		return ErrTooSoon
	case len(Bursts(tx).ofAsker(task.Conversation, runLine(id))) >= maxWaitingCalls:
		return ErrTooManyRuns
	}
	tx.open(task, tx.Now(), key, body)
	return nil
}

// SetPaused reports whether there is such a task. One that is resumed starts with a clean record.
func (tx Tasks) SetPaused(id int64, paused bool) bool {
	return tx.exec(`UPDATE reminders SET is_paused = ?2, failures = failures * ?2 WHERE id = ?1 AND is_task`, id, paused) > 0
}

// Settle records how a run has ended, and reports whether that has just paused the task.
// A run that spoke has worked only once its first part has arrived, which Sends.Sent records.
func (tx Tasks) Settle(id int64, outcome contract.RunOutcome) (paused bool) {
	task, _ := Reminders(tx).Get(id)
	switch outcome {
	case contract.RunFailed:
		task.Failures++
	case contract.RunSilent, contract.RunUnchanged:
		task.Failures = 0
	default:
	}
	paused = task.IsTask && !task.Paused && !task.HasEnded() && (task.Failures >= MaxFailedRuns || outcome == contract.RunBarred)
	tx.exec(`UPDATE reminders SET outcome = ?, failures = ?, is_paused = is_paused OR ? WHERE id = ?`, string(outcome), task.Failures, paused, id)
	tx.settleChange(id, outcome == contract.RunRefused || outcome == contract.RunBarred)
	return paused
}

// settleChange belongs to the end of a watch's run. If its change stays untold, the next look finds it again.
func (tx Tasks) settleChange(id int64, untold bool) {
	tx.exec(`UPDATE watched_pages SET text = iif(?, previous, text), previous = NULL WHERE task = ? AND previous IS NOT NULL`, untold, id)
}

// Spoke keeps what a run has said, for the next one. No earlier reply can be replaced after it.
func (tx Tasks) Spoke(lease *Lease, said string, foreign bool) {
	tx.exec(`UPDATE reminders SET said = ?, is_foreign = ? WHERE id = ?`, said, foreign, lease.Last().Task)
	tx.exec(`UPDATE replies SET replaceable = 0 WHERE conversation = ?`, lease.Conversation)
}

// AddTokens counts what a run has used.
func (tx Tasks) AddTokens(id, tokens int64) {
	tx.exec(`UPDATE reminders SET tokens = tokens + ? WHERE id = ?`, tokens, id)
}

// WatchedPage is what a watch has found.
type WatchedPage struct {
	Text string
	AsOf time.Time // a calendar is listed as on that day
}

// Page returns what a watch found at its last look. It reports false before the first.
func (tx Tasks) Page(id int64) (page WatchedPage, found bool) {
	var asOf int64
	found = tx.query(`SELECT text, as_of FROM watched_pages WHERE task = ?`, id).one(&page.Text, &asOf)
	page.AsOf = tx.moment(asOf)
	return page, found
}

// SavePage stores what a look has found, and gives its run the difference that it is to tell of.
func (tx Tasks) SavePage(lease *Lease, page WatchedPage, difference string) {
	tx.exec(`INSERT INTO watched_pages (task, text, as_of) SELECT id, ?, ? FROM reminders WHERE id = ?
		ON CONFLICT DO UPDATE SET previous = text, text = excluded.text, as_of = excluded.as_of`, page.Text, page.AsOf.UnixMilli(), lease.Last().Task)
	tx.exec(`UPDATE messages SET quote = ? WHERE id = ?`, difference, lease.Last().ID)
}

// eraseRuns stops a task's open runs, and drops those that are dead letters. Of the others, the history
// keeps only what they said, and the fact that they came with foreign text.
func (tx Tasks) eraseRuns(task Reminder) {
	Bursts(tx).Stop(task.Conversation, runLine(task.ID))
	for _, letter := range column[int64](tx.query(`SELECT letter FROM messages INDEXED BY messages_dead WHERE state = 'dead' AND task = ?`, task.ID)) {
		_ = Letters(tx).Drop(letter) // it fails only for a letter that is gone
	}
	tx.exec(`UPDATE messages SET text = ?1, quote = iif(quote = '', '', ?1) WHERE conversation = ?2 AND state = 'history' AND task = ?3`,
		contract.ErasedResult, task.Conversation, task.ID)
	Journal(tx).dropReads(task.Conversation, "search_history", 0)
}

// EndTask leaves a task with no further time, and lets its open run go on.
func (tx Reminders) EndTask(id int64) {
	tx.exec(`UPDATE reminders SET due = ?, repeat = '' WHERE id = ?`, int64(never), id)
}
