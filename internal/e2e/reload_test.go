//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"lull/internal/testkit/fakemodel"
)

// hangUp gives a running lull the world's settings as they are now, and waits for it to log a text.
func (w *world) hangUp(lull *process, logged string) {
	w.t.Helper()
	w.settings.save(w.t, lull.cmd.Args[len(lull.cmd.Args)-1])
	lull.signal(syscall.SIGHUP)
	lull.awaitLog(logged)
}

func (w *world) expectInstructions(call int, want string) {
	w.t.Helper()
	if got := w.call(call).Messages[0].Text; !strings.HasPrefix(got, want) {
		w.t.Errorf("call %d has the instructions %q; want %q", call, got, want)
	}
}

func TestHangUpAppliesAGoodFileAndEndsNoTurn(t *testing.T) {
	w := newWorld(t).withTelegram().with(settings{"model.system_prompt": "Old rules."})
	release := make(chan struct{})
	w.model.Script(fakemodel.Reply{Text: "first", Hold: release}, fakemodel.Reply{Text: "second"})
	c, lull := w.with(settings{"debounce.crossed": "keep"}).telegramChat(), w.start()
	c.say("one")
	w.expectInstructions(0, "Old rules.")
	w.with(settings{"model.system_prompt": "New rules."}).hangUp(lull, "the configuration is reloaded")
	close(release)
	c.expect("first")
	c.say("two")
	c.expect("first", "second")
	lull.stop()
	w.expectInstructions(1, "New rules.")
	w.expectCalls(2)
}

func TestHangUpKeepsWhatTheModelServerHasTaught(t *testing.T) {
	w := newWorld(t).withTelegram().with(settings{"debounce.crossed": "keep"})
	w.model.Script(fakemodel.Fail(400, "", "Unknown field stream_options"), fakemodel.Reply{Text: "first"}, fakemodel.Reply{Text: "second"})
	c, lull := w.telegramChat(), w.start()
	c.say("one")
	c.expect("first")
	w.with(settings{"model.temperature": "0.5"}).hangUp(lull, "the configuration is reloaded")
	c.say("two")
	c.expect("first", "second")
	lull.stop()
	if body := w.call(2).Body; strings.Contains(body, "stream_options") || !strings.Contains(body, `"temperature":0.5`) {
		t.Errorf("after the reload, sent %s", body)
	}
}

func TestHangUpWithABadFileChangesNothing(t *testing.T) {
	w := newWorld(t).withTelegram().with(settings{"model.system_prompt": "Old rules."})
	c, lull := w.telegramChat(), w.start()
	w.with(settings{"model.system_prompt": "New rules.", "debounce.quiet": "soon"}).hangUp(lull, "nothing has changed")
	lull.awaitLog("debounce.quiet")
	c.say("one")
	w.expectInstructions(0, "Old rules.")
	lull.stop()
}

func TestHangUpNamesAKeyThatNeedsARestartAndAppliesTheOthers(t *testing.T) {
	w := newWorld(t).withTelegram()
	c, lull := w.telegramChat(), w.start()
	elsewhere := filepath.Join(t.TempDir(), "other.db")
	w.with(settings{"model.system_prompt": "New rules.", "database": elsewhere}).hangUp(lull, `after a restart" keys=database`)
	c.say("one")
	w.expectInstructions(0, "New rules.")
	lull.stop()
	if _, err := os.Stat(elsewhere); err == nil {
		t.Error("the other database was opened")
	}
}
