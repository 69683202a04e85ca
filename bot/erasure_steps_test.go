package bot_test

import (
	"database/sql"
	"os"
	"slices"
	"testing"
	"time"
)

// withLongHistory gives ann more history than a few steps can erase.
func (w *world) withLongHistory() {
	p := w.start()
	w.talk("ann", "a")
	p.stop()
	db, err := sql.Open("sqlite", w.path)
	w.must(err)
	_, err = db.Exec(`PRAGMA secure_delete = ON;
		WITH RECURSIVE n (i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 1600)
		INSERT INTO messages (conversation, state, exchange, text, at) SELECT conversation, 'history', i, 'a tulip', at FROM n, messages WHERE id = 1;
		UPDATE conversations SET last_exchange = 1600`)
	w.must(err)
	w.must(db.Close())
}

func TestForgetOfALongHistoryResumesAfterAKillAtAnyStep(t *testing.T) {
	t.Parallel()
	killAtEachStep(t, func(w *world, arm func()) {
		w.canFind = true
		w.withLongHistory()
		confirmed := func() bool {
			return slices.ContainsFunc(w.texts("ann"), func(text string) bool { return matches(text, "~erased") })
		}
		w.start()
		wait(10 * s)
		arm()
		w.say("ann", "/forget")
		w.say("ann", "b")
		for tries := 0; !confirmed() && tries < 100; tries++ {
			w.keepRunning(ms)
		}
		w.expectOnDisk(tulip, false)
		w.keepRunning(20 * s)
		got := w.texts("ann")
		slices.Sort(got)
		if !slices.EqualFunc(got, []string{"~erased", "re: a", "re: b"}, matches) {
			w.t.Errorf("ann was sent %q", got)
		}
		w.expectInPrompt(tulip, 0)
	})
}

func TestBackupFromBeforeAMigrationExpiresWhileTheBotRuns(t *testing.T) {
	inWorld(t, func(w *world) {
		backup := w.path + ".format-2.before-3.bak"
		w.must(os.WriteFile(backup, []byte(tulip), 0o600))
		w.must(os.Chtimes(backup, time.Now(), time.Now().Add(-15*24*time.Hour)))
		w.start()
		wait(10 * s)
		w.expectOnDisk(tulip, false)
	})
}
