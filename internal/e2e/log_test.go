//go:build unix

package e2e

import (
	"net/http"
	"strings"
	"testing"

	"lull/internal/testkit/fakediscord"
	"lull/internal/testkit/fakemodel"
	"lull/internal/testkit/faketelegram"
)

func TestDebugLogHoldsNoSecretOrText(t *testing.T) {
	const key, question, answer = "sk-key-for-tests", "marzipan", "nougat"
	w := newWorld(t).withTelegram().withDiscord().with(settings{"model.api_key": key, "retry.schedule": "10ms", "telegram.when_unsure": "resend"})
	// Errors are where secrets leak: a server quotes the key, and Telegram's URLs hold the token.
	w.model.Script(fakemodel.Fail(http.StatusInternalServerError, "server_error", "cannot check the key "+key))
	w.model.Respond(func(fakemodel.Call) fakemodel.Reply { return fakemodel.Reply{Text: answer} })
	w.telegram.Script("sendMessage", faketelegram.Outcome{HangUp: true})
	w.discord.Next(fakediscord.SendRoute, fakediscord.HangUp)
	lull := w.start()
	for _, c := range []chat{w.telegramChat(), w.discordChat()} {
		c.say(question)
		c.expect(answer)
	}
	w.telegram.Down()
	for _, line := range []string{"level=DEBUG", "a turn failed", "a send to telegram failed", "a send to discord failed", "cannot listen to telegram"} {
		lull.awaitLog(line)
	}
	lull.stop()

	_, telegramSecret, _ := strings.Cut(faketelegram.Token, ":")
	for _, private := range []string{telegramSecret, fakediscord.Token, key, question, answer} {
		if strings.Contains(lull.log(), private) {
			t.Errorf("the log holds %q", private)
		}
	}
}
