//go:build unix

package e2e

import "testing"

func TestBurstGetsOneAnswer(t *testing.T) {
	onEachPlatform(t, func(w *world, c chat) {
		w.answerOnlyAfter("three")
		lull := w.start()
		c.say("one")
		outdated := w.call(0)
		c.say("two")
		c.say("three")
		if !await(w.t, "the outdated call to end", outdated.Cancelled) {
			w.t.Error("the outdated call was not cancelled")
		}
		c.posts(1)
		lull.stop()
		c.expect("echo: one two three")
	})
}

func TestBurstWhileOfflineCostsOneCall(t *testing.T) {
	w := newWorld(t).withTelegram()
	c := w.telegramChat()
	c.say("one")
	c.say("two")
	c.say("three")
	lull := w.start()
	c.posts(1)
	lull.stop()
	c.expect("echo: one two three")
	w.expectCalls(1)
}

func TestRevokedTokenStopsOnlyItsPlatform(t *testing.T) {
	w := newWorld(t).withTelegram().withDiscord()
	telegram, discord := w.telegramChat(), w.discordChat()
	lull := w.start()
	telegram.say("here")
	discord.say("there")
	telegram.expect("echo: here")
	discord.expect("echo: there")

	w.telegram.Revoke()
	lull.awaitLog(`its work is kept" platform=telegram`)
	discord.say("still there")
	discord.expect("echo: there", "echo: still there")

	const authenticationFailed = 4004
	w.discord.RevokeToken()
	w.discord.Signal(authenticationFailed)
	lull.expectExit(78)
}
