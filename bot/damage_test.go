package bot_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"lull/store"
)

func (w *world) removeDatabase() {
	if runtime.GOOS == "windows" {
		w.t.Skip("an open file cannot be removed here")
	}
	w.must(os.Remove(w.path))
}

// zeroPages leaves the schema readable. The write before it makes the bot read the pages again.
func (w *world) zeroPages() {
	w.operate(func(tx *store.Tx) { tx.Accounts.Open("other", "2") })
	w.must(w.db.Scrub())
	content, err := os.ReadFile(w.path)
	w.must(err)
	clear(content[len(content)/4:])
	file, err := os.OpenFile(w.path, os.O_WRONLY, 0)
	w.must(err)
	_, err = file.Write(content)
	w.must(errors.Join(err, file.Close()))
}

func TestDamagedDatabaseEndsTheRunAndNothingMoreIsAcknowledged(t *testing.T) {
	forEach(t, map[string]func(*world){
		"zeroed pages":     (*world).zeroPages,
		"its file is gone": (*world).removeDatabase,
		"its folder is gone": func(w *world) {
			w.removeDatabase()
			w.must(os.RemoveAll(filepath.Dir(w.path)))
		},
	}, func(w *world, damage func(*world)) {
		w.attachment.Owners = []string{"owner"}
		w.model.takes(time.Hour)
		p := w.start()
		w.talk("bob", "a turn in hand")
		wait(100 * ms)
		damage(w)
		w.say("ann", "a")
		wait(s)
		if !p.hasExited() || !errors.Is(p.err, store.ErrDamaged) || !matches(p.err.Error(), "~backup") {
			w.t.Fatalf("Run has not returned the damage and the way back, but %v", p.err)
		}
		w.locked(func() { equal(w.t, "events left unacknowledged", len(w.queue), 1) })
		w.expect("owner", "~damaged or gone")
		w.expect("ann")
	})
}

func TestIdleBotNoticesThatItsDatabaseIsGoneAndTellsItsPresentOwners(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners = []string{"former"}
		p := w.start()
		wait(s)
		w.attachment.Owners = []string{"present"}
		w.reconfigure(p)
		wait(10 * s)
		w.removeDatabase()
		wait(2 * s)
		equal(t, "the run's having ended", p.hasExited(), true)
		w.expect("present", "~damaged or gone")
		w.expect("former")
	})
}

func TestAPairedOwnerIsToldOfDamageThatAChangeOfAccessRunsInto(t *testing.T) {
	inWorld(t, func(w *world) {
		w.operate(func(tx *store.Tx) {
			account := tx.Accounts.Open(w.name, "1")
			tx.Members.Redeem(account, tx.Members.PairingCode(account), "paired", "Pat")
		})
		p := w.start()
		wait(10*s + 100*ms)
		w.reconfigure(p) // the next chores read the owners again
		wait(100 * ms)
		w.zeroPages()
		wait(2 * s)
		equal(t, "the run's having ended", p.hasExited(), true)
		w.expect("paired", "~damaged or gone")
	})
}
