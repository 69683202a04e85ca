package bot_test

import (
	"database/sql"
	"database/sql/driver"
	"slices"
	"time"

	"modernc.org/sqlite"
)

// A chat sees an answer only when it is sent, which may be long after its commit.
// So triggers note the commits, in the transactions themselves and by the true clock.
const commitTriggers = `
	CREATE TABLE seen_commits (text TEXT, letter INTEGER, held_lease INTEGER, at INTEGER);
	CREATE TRIGGER see_answer AFTER INSERT ON messages WHEN NEW.origin = 'model' BEGIN
		INSERT INTO seen_commits VALUES (NEW.text, 0, NULL, true_time());
	END;
	-- Only its holder can release a lease, which a commit does just before it deletes the timer.
	CREATE TRIGGER see_lease AFTER DELETE ON bursts BEGIN
		UPDATE seen_commits SET held_lease = (SELECT holder = '' FROM conversations WHERE id = OLD.conversation) WHERE held_lease IS NULL;
	END;
	CREATE TRIGGER see_letter AFTER INSERT ON dead_letters BEGIN
		INSERT INTO seen_commits VALUES ('', NEW.id, 1, true_time());
	END;
	-- A fact is an effect that no tool's server sees.
	CREATE TRIGGER see_fact AFTER INSERT ON facts BEGIN
		INSERT INTO seen_commits VALUES (NEW.text, 0, 1, true_time());
	END`

func init() {
	sqlite.MustRegisterScalarFunction("true_time", 0, func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error) {
		return time.Now().UnixNano(), nil
	})
}

var watchedDatabase = template{script: commitTriggers + ";" + taskTriggers + ";" + fileTrigger}

// readCommits completes the record, once the processes have exited.
func (sim *simulation) readCommits() {
	db, err := sql.Open("sqlite", sim.path)
	sim.must(err)
	defer func() { sim.must(db.Close()) }()
	sim.readTasks(db)
	sim.readFiles(db)
	rows, err := db.Query(`SELECT rowid, text, letter, held_lease, at FROM seen_commits`)
	sim.must(err)
	defer func() { sim.must(rows.Close()) }()
	for rows.Next() {
		var place int
		var text string
		var letter, at int64
		var heldLease bool
		sim.must(rows.Scan(&place, &text, &letter, &heldLease, &at))
		switch part, isAnswer := parsePart(text); {
		case isAnswer:
			c := sim.calls[part.call-1]
			c.committed, c.place, c.heldLease = time.Unix(0, at), place, heldLease
		case letter != 0:
			sim.burials[letter] = time.Unix(0, at)
		case wordIn(text).wish == wishKeep:
			sim.toolRuns = append(sim.toolRuns, toolRun{word: wordIn(text), at: time.Unix(0, at), acted: true, reported: true})
		}
	}
	sim.must(rows.Err())
	slices.SortStableFunc(sim.toolRuns, func(a, b toolRun) int { return a.at.Compare(b.at) })
}
