package bot_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/store"
)

// expectOnDisk searches the bytes of every file in the database's folder.
func (w *world) expectOnDisk(word string, want bool) {
	w.t.Helper()
	var holders []string
	folder := filepath.Dir(w.path)
	entries, err := os.ReadDir(folder)
	w.must(err)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "-shm") || strings.HasSuffix(entry.Name(), ".lock") {
			continue // they hold no text, and some systems refuse to read a locked file
		}
		content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		w.must(err)
		if bytes.Contains(content, []byte(word)) {
			holders = append(holders, entry.Name())
		}
	}
	if want != (len(holders) > 0) {
		w.t.Errorf("%q is in the files %q", word, holders)
	}
}

// plant starts a bot with all that can store words switched on, and has it store the word.
func (w *world) plant(leave func(*world)) *process {
	w.t.Helper()
	w.canFind, w.canEdit, w.attachment.EditDrafts = true, true, true
	w.canRemove = true
	w.offerTulipTools()
	p := w.start()
	leave(w)
	w.expectOnDisk(tulip, true)
	return p
}

func TestDropErasesALettersWords(t *testing.T) {
	forEach(t, tulipsInLetters, func(w *world, leave func(*world)) {
		w.plant(leave)
		letter := w.expectLetters(1)[0]
		w.operate(func(tx *store.Tx) { equal(w.t, "dropping", tx.Letters.Drop(letter.ID), nil) })
		w.must(w.db.Scrub())
		w.expectOnDisk(tulip, false)
	})
}

func TestRetentionErasesAllOfTheHistory(t *testing.T) {
	t.Parallel()
	forEach(t, tulipsInHistory, func(w *world, leave func(*world)) {
		w.options.Retention = 24 * time.Hour
		p := w.plant(leave)
		w.model.takes(0)
		w.talk("bob", "/remind 100h rose")
		p.stop()
		time.Sleep(25 * time.Hour)
		w.start()
		wait(10 * s)
		w.expectOnDisk(tulip, false)
		w.expectOnDisk("rose", true)
	})
}

func TestOwnersForgetInAGroupErasesEveryonesWords(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners, w.options.GroupContext = []string{"owner"}, 5
		w.plant(func(w *world) {
			w.model.takes(2 * s)
			for _, person := range []string{"ann", "bob", "cy"} {
				w.sayInGroup(person, "@"+tulip)
			}
			w.sayInGroup("dan", "an overheard "+tulip)
			w.say("bob", "rose")
			wait(4 * s)
		})
		w.sayInGroup("owner", "/forget")
		wait(time.Minute)
		w.expectOnDisk(tulip, false)
		w.expectOnDisk("rose", true)
	})
}

func TestLogThatAnotherProgramReadsIsScrubbedOnceItHasFinished(t *testing.T) {
	for _, restart := range []bool{false, true} {
		inWorld(t, func(w *world) {
			p := w.plant(tulipsInHistory["an exchange"])
			finish := make(chan struct{})
			go func() {
				equal(t, "the reader's error", w.db.View(func(tx *store.Tx) { tx.Accounts.List(); <-finish }), nil)
			}()
			wait(ms)
			w.talk("ann", "/forget")
			w.expectLast("ann", "~Another program is reading")
			w.expectPrompt("bob", quiet)
			if restart {
				p.kill()
				w.start()
			}
			wait(10 * s)
			close(finish)
			wait(2 * s)
			w.expectOnDisk(tulip, false)
		})
	}
}

func TestNothingOfAStrangersIsKept(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Allow, w.options.GroupContext = []string{"ann"}, 5
		w.start()
		w.talk("eve", tulip)
		w.sayInGroup("eve", "@"+tulip)
		w.sayInGroup("eve", tulip)
		w.edit(w.message("eve", ""), tulip)
		for key, chat := range map[string]bot.Chat{"1": {ID: "eve"}, "2": {ID: "group", Group: true}, "3": {}} {
			w.push(bot.Undecodable{Key: key, Chat: chat, Author: "eve", Payload: []byte(tulip), Err: errors.New("bad JSON")})
		}
		wait(time.Minute)
		w.expectLetters(0)
		w.expect("eve", "~private")
		w.expectOnDisk(tulip, false)
	})
}

func TestForgetReachesTheAlertThatQuotesALetter(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners = []string{"owner"}
		w.onSend = func(_ int, out bot.Outgoing) verdict { return map[string]verdict{"owner": {err: errDown}}[out.Chat.ID] }
		w.plant(tulipsInLetters["a dead turn"])
		w.talk("ann", "/forget")
		w.expectOnDisk(tulip, false)
	})
}

func TestForgetErasesWordsInEveryState(t *testing.T) {
	t.Parallel()
	for _, states := range []map[string]func(*world){tulipsInHand, tulipsInLetters, tulipsInHistory} {
		forEach(t, states, func(w *world, leave func(*world)) {
			w.plant(leave)
			sent := len(w.texts("ann"))
			w.say("ann", "/forget")
			wait(ms)
			w.expectOnDisk(tulip, false)
			wait(90 * s)
			w.expectOnDisk(tulip, false)
			w.expectLetters(0)
			if later := w.texts("ann")[sent:]; !slices.EqualFunc(later, []string{"~erased"}, matches) {
				w.t.Errorf("after /forget ann was sent %q", later)
			}
		})
	}
}
