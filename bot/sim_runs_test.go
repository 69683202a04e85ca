package bot_test

import (
	"database/sql"
	"time"
)

// A run may leave no trace in a chat, so triggers note each step in the life of a task.
const taskTriggers = `
	CREATE TABLE seen_steps (step TEXT, task INTEGER DEFAULT 0, burst INTEGER DEFAULT 0, text TEXT DEFAULT '', due INTEGER DEFAULT 0, clock INTEGER DEFAULT 0, at INTEGER);
	CREATE TRIGGER see_task AFTER INSERT ON reminders WHEN NEW.is_task BEGIN
		INSERT INTO seen_steps (step, task, text, due, clock, at) VALUES ('set', NEW.id, NEW.text, NEW.due, NEW.until, true_time());
	END;
	CREATE TRIGGER see_outcome AFTER UPDATE OF outcome ON reminders BEGIN
		INSERT INTO seen_steps (step, task, text, at) VALUES (iif(NEW.is_paused, 'paused', 'settled'), NEW.id, NEW.outcome, true_time());
	END;
	CREATE TRIGGER see_run AFTER INSERT ON messages WHEN NEW.task BEGIN
		INSERT INTO seen_steps VALUES ('opened', NEW.task, NEW.burst, NEW.quote, NEW.sent, NEW.at, true_time());
	END;
	CREATE TRIGGER see_report AFTER INSERT ON messages WHEN NEW.text GLOB '` + reportHead + `*' BEGIN
		INSERT INTO seen_steps (step, burst, text, at) VALUES ('spoke', NEW.burst, NEW.text, true_time());
	END;
	CREATE TRIGGER see_dead_run AFTER INSERT ON dead_letters WHEN NEW.kind = 'turn' BEGIN
		INSERT INTO seen_steps (step, burst, at) VALUES ('dead', NEW.burst, true_time());
	END;
	CREATE TRIGGER see_end AFTER DELETE ON bursts WHEN OLD.asker GLOB 'task #*' BEGIN
		INSERT INTO seen_steps (step, burst, at) VALUES ('ended', OLD.burst, true_time());
	END`

// simTask is a task as it was stored, with all its runs.
type simTask struct {
	id           int64
	word         simWord
	set, paused  time.Time // by the true clock
	first, until time.Time // by lull's
	runs         []*simRun
	lastEnded    *simRun
}

type simRun struct {
	task          *simTask
	body          string    // of the call to a hook
	due, clock    time.Time // by lull's clock, the time that it is for and the time of its opening
	opened, ended time.Time // by the true one
	overlaps      bool      // the run before it had not ended
	endings       []string  // "spoke", "dead", or the outcome that says why it is neither
	report        string
}

// readTasks is the part of readCommits that is about tasks.
func (sim *simulation) readTasks(db *sql.DB) {
	rows, err := db.Query(`SELECT * FROM seen_steps ORDER BY rowid`)
	sim.must(err)
	defer func() { sim.must(rows.Close()) }()
	tasks, runs := map[int64]*simTask{}, map[int64]*simRun{}
	for rows.Next() {
		var step, text string
		var id, burst, due, clock, nanoseconds int64
		sim.must(rows.Scan(&step, &id, &burst, &text, &due, &clock, &nanoseconds))
		task, run, at := tasks[id], runs[burst], time.Unix(0, nanoseconds)
		switch {
		case step == "set":
			tasks[id] = &simTask{id: id, word: wordIn(text), set: at, first: time.UnixMilli(due), until: time.UnixMilli(clock)}
			sim.tasks = append(sim.tasks, tasks[id])
		case step == "opened":
			overlaps := len(task.runs) > 0 && task.runs[len(task.runs)-1].ended.IsZero()
			runs[burst] = &simRun{task: task, body: text, due: time.UnixMilli(due), clock: time.UnixMilli(clock), opened: at, overlaps: overlaps}
			task.runs = append(task.runs, runs[burst])
		case task != nil:
			task.settle(text, step == "paused", at)
		case run == nil: // a person's burst is dead
		case step == "ended":
			run.ended, run.task.lastEnded = at, run
		default:
			run.endings, run.report = append(run.endings, step), text
		}
	}
	sim.must(rows.Err())
}

// settle takes only those outcomes that have no step of their own.
func (task *simTask) settle(outcome string, paused bool, at time.Time) {
	if outcome != "spoke" && outcome != "failed" {
		task.lastEnded.endings = append(task.lastEnded.endings, outcome)
	}
	if paused && task.paused.IsZero() {
		task.paused = at
	}
}
