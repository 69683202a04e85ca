//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheContextThatAServerTellsIsUsed(t *testing.T) {
	const exchanges = 4 // together they are twice what a local server is guessed to take
	w := newWorld(t).withTelegram()
	w.model.Serve("/props", `{"default_generation_settings":{"n_ctx":32768}}`)
	c := w.telegramChat()
	w.start()
	for n := range exchanges {
		c.say(fmt.Sprint("number ", n, strings.Repeat(" and so on", 300)))
		c.posts(n + 1)
	}
	if got := len(w.call(exchanges - 1).Messages); got != 2*exchanges {
		t.Errorf("the last prompt has %d messages, want the instructions and all %d exchanges", got, exchanges)
	}
}
