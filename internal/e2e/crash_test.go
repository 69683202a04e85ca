//go:build unix

package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"lull/internal/testkit/fakediscord"
	"lull/internal/testkit/fakemodel"
	"lull/internal/testkit/faketelegram"
)

func TestKillWhileWaiting(t *testing.T) {
	w := newWorld(t).withTelegram().with(settings{"debounce.quiet": "1h"})
	c := w.telegramChat()
	first := w.start()
	c.say("one")
	w.telegram.AwaitConfirmed() // now only the database has it
	first.kill()
	w.expectCalls(0)

	w.answerOnlyAfter("two")
	c.say("two")
	second := w.with(settings{"debounce.quiet": "100ms"}).start()
	c.posts(1)
	second.stop()
	c.expect("echo: one two")
}

func TestKillWhileGenerating(t *testing.T) {
	onEachPlatform(t, func(w *world, c chat) {
		w.model.Script(fakemodel.Reply{Hold: never})
		first := w.start()
		c.say("hello")
		w.call(0)
		first.kill()

		second := w.start()
		second.awaitLog("did not exit cleanly")
		c.posts(1)
		second.stop()
		c.expect("echo: hello")
	})
}

func TestKillWhileSendingToTelegram(t *testing.T) {
	w := newWorld(t).withTelegram()
	c := w.telegramChat()
	w.telegram.Script("sendMessage", faketelegram.Outcome{Stall: true})
	first := w.start()
	c.say("hello")
	w.telegram.AwaitCalls("sendMessage", 1)
	first.kill()

	// Telegram cannot tell whether it arrived, so the person is asked.
	second := w.start()
	notice := c.posts(1)[0]
	if !strings.Contains(notice, "/resend") {
		t.Fatalf("the chat shows %q; want a notice that names /resend", notice)
	}
	c.say("/resend")
	w.telegram.AwaitText(person, "echo: hello")
	second.stop()
	if all := strings.Join(c.posts(0), "\n"); strings.Count(all, "echo: hello") != 1 {
		t.Errorf("want the answer once in:\n%s", all)
	}
	w.expectCalls(1)
}

func TestKillWhileSendingToDiscord(t *testing.T) {
	t.Parallel()
	for name, arrives := range map[string]bool{"arrived": true, "lost": false} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).withDiscord()
			c := w.discordChat()
			sending := make(chan struct{})
			w.discord.Next(fakediscord.SendRoute, func(_ http.ResponseWriter, proceed func(http.ResponseWriter)) {
				if arrives {
					proceed(httptest.NewRecorder())
				}
				close(sending)
				<-t.Context().Done()
			})
			first := w.start()
			c.say("hello")
			receive(t, "the send", sending)
			first.kill()

			// Parts go out in order, so the next answer shows that the first is settled.
			second := w.start()
			c.say("again")
			c.posts(2)
			second.stop()
			c.expect("echo: hello", "echo: again")
			w.expectCalls(2)
		})
	}
}

func TestStandbyTakesOver(t *testing.T) {
	onEachPlatform(t, func(w *world, c chat) {
		w.model.Script(fakemodel.Reply{Hold: never})
		listener := w.start()
		c.say("hello")
		w.call(0)
		standby := w.command("run")
		standby.awaitLog("standing by")
		listener.kill()

		standby.awaitLog("msg=listening")
		c.expect("echo: hello")
		c.say("again")
		c.posts(2)
		standby.stop()
		c.expect("echo: hello", "echo: again")
	})
}
