//go:build unix

package e2e

import (
	"cmp"
	"testing"

	"lull/internal/testkit/fakediscord"
)

func TestFirstDMDuringARestartIsAnsweredOnce(t *testing.T) {
	for name, c := range map[string]struct {
		settings settings
		asks     string // in the server, before the restart
	}{
		"listed":  {settings{"discord.allow": fakediscord.User}, ""},
		"talked":  {nil, fakediscord.Mention + " hello"},
		"allowed": {settings{"discord.allow": "", "discord.owners": "7"}, "/allow " + fakediscord.User},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).withDiscord().with(c.settings)
			chat := w.discordChat()
			chat.say("before lull was installed")
			p := w.start()
			var shown []string
			if c.asks != "" {
				asker := fakediscord.Object{"id": cmp.Or(c.settings["discord.owners"], fakediscord.User)}
				w.discord.Write(fakediscord.Channel, fakediscord.Object{"author": asker, "content": c.asks, "mentions": []fakediscord.Object{{"id": fakediscord.BotID}}})
				shown = chat.posts(1)
			}
			for _, text := range []string{"first", "second"} {
				p.stop()
				chat.say(text)
				p = w.start()
				shown = append(shown, "echo: "+text)
				chat.expect(shown...)
			}
		})
	}
}

func TestDMFromBeforeItsAuthorWasLetInIsNotAnswered(t *testing.T) {
	w := newWorld(t).withDiscord().with(settings{"discord.allow": "7"})
	chat := w.discordChat()
	w.start().stop()
	chat.say("as a stranger")
	w.with(settings{"discord.allow": fakediscord.User}).start()
	w.discord.Requests(fakediscord.HistoryRoute, 1)
	chat.say("as a guest")
	chat.expect("echo: as a guest")
}
