//go:build unix

package e2e

import (
	"syscall"
	"testing"

	"lull/internal/testkit/fakemodel"
)

func TestSignalFinishesTheRunningTurn(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			onEachPlatform(t, func(w *world, c chat) {
				finish := make(chan struct{})
				w.model.Script(fakemodel.Reply{Hold: finish})
				lull := w.start()
				c.say("hello")
				w.call(0)
				lull.beginShutdown(signal)
				close(finish)
				lull.expectExit(0)
				c.expect("echo: hello")
			})
		})
	}
}

func TestShutdownLimitHandsTheTurnBack(t *testing.T) {
	testHandBack(t, "100ms", func(lull *process) { lull.awaitLog("time limit") })
}

func TestSecondSignalHandsTheTurnBack(t *testing.T) {
	testHandBack(t, "1h", func(lull *process) { lull.signal(syscall.SIGINT) })
}

func testHandBack(t *testing.T, limit string, cutShort func(*process)) {
	// A turn that kept its lease would wait an hour.
	w := newWorld(t).withTelegram().with(settings{"shutdown.timeout": limit, "lease.ttl": "1h"})
	c := w.telegramChat()
	w.model.Script(fakemodel.Reply{Hold: never})
	first := w.start()
	c.say("hello")
	w.call(0)
	first.beginShutdown(syscall.SIGTERM)
	cutShort(first)
	first.expectExit(0)
	c.expect()

	second := w.start()
	c.posts(1)
	second.stop()
	c.expect("echo: hello")
}
