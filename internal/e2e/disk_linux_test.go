package e2e

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"lull/internal/testkit/fakemodel"
)

// fillDisk makes each of lull's writes to a file fail.
func (p *process) fillDisk() (makeRoom func()) {
	p.t.Helper()
	limit := func(next, previous *unix.Rlimit) {
		if err := unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, next, previous); err != nil {
			p.t.Fatal(err)
		}
	}
	var usual unix.Rlimit
	limit(nil, &usual)
	limit(&unix.Rlimit{Cur: 0, Max: usual.Max}, nil)
	return func() { limit(&usual, nil) }
}

func TestFullDiskAcknowledgesNothing(t *testing.T) {
	w := newWorld(t).withTelegram()
	c := w.telegramChat()
	lull := w.start()
	makeRoom := lull.fillDisk()
	c.say("hello")
	lull.awaitLog("not acknowledged")
	w.telegram.AwaitCalls("getUpdates", len(w.telegram.Calls("getUpdates"))+1)
	if w.telegram.Unconfirmed() != 1 {
		t.Fatal("lull acknowledged a message that it could not store")
	}

	makeRoom()
	c.posts(1)
	w.telegram.AwaitConfirmed()
	lull.stop()
	c.expect("echo: hello")
}

func TestFullDiskLosesNoDiscordMessage(t *testing.T) {
	w := newWorld(t).withDiscord()
	c := w.discordChat()
	lull := w.start()
	c.say("hello")
	c.posts(1)
	makeRoom := lull.fillDisk()
	c.say("again")
	lull.awaitLog("not acknowledged")

	makeRoom()
	c.posts(2)
	lull.stop()
	c.expect("echo: hello", "echo: again")
}

func TestFullDiskKeepsAnswersAndSparesTheLog(t *testing.T) {
	const chats, warning = 8, "cannot write to the database"
	w := newWorld(t).withTelegram().with(settings{"lease.ttl": "1h"})
	finish := make(chan struct{})
	w.model.Respond(func(fakemodel.Call) fakemodel.Reply { return fakemodel.Reply{Hold: finish} })
	lull := w.start()
	for i := range int64(chats) {
		w.telegram.Say(person+i, "hello")
	}
	w.call(chats - 1)
	makeRoom := lull.fillDisk()
	close(finish)
	lull.awaitLog(warning)
	// Two rounds of the poll's backoff give each turn time to fail, and to try again.
	w.telegram.Say(person+chats, "hello")
	w.telegram.AwaitCalls("getMe", 3)
	w.telegramChat().expect()

	makeRoom()
	w.telegram.AwaitPosts(chats + 1)
	lull.stop()
	w.telegramChat().expect(slices.Repeat([]string{"echo: hello"}, chats+1)...)
	w.expectCalls(chats + 1)
	if n := strings.Count(lull.log(), warning); n >= chats {
		t.Errorf("the same warning was logged %d times", n)
	}
}
