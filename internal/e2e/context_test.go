//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"lull/internal/testkit/faketelegram"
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

// Each new tool takes room from every prompt, and this is what they must leave.
func TestAPageOfColumnsFitsWholeBesideTheToolsInTheSmallestContext(t *testing.T) {
	page := strings.Repeat(fmt.Sprintf("%-30s%-20s%s\n", "Oak shelf with two brackets", "in stock", "$24.50"), 60)
	w := newWorld(t).withTelegram()
	w.telegram.AddFile("order", []byte(page))
	w.start()
	w.telegram.Deliver(faketelegram.Message{Chat: person, Extra: `"document": {"file_id": "order", "file_name": "order.txt"}`})
	expectToHold(t, w.call(0).Last(), "[end of file]")
}
