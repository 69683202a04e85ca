package bot

import (
	"slices"
	"sync"
	"time"

	"lull/internal/command"
)

const (
	heldFor      = time.Minute
	heldLate     = 2 * heldFor // the mention may be slow to arrive
	maxHeldFiles = 200         // messages, for one account
)

// heldFiles are a group's recent messages with files that were not for lull. Their
// author may yet mention it. Until then they are only in memory, since nobody has given them to lull.
type heldFiles struct {
	mu       sync.Mutex
	messages []heldMessage
}

type heldMessage struct {
	Message
	since time.Time
}

func (h *heldFiles) add(m Message) {
	h.drop(func(held Message) bool { return held.Chat == m.Chat && held.ID == m.ID })
	h.mu.Lock()
	defer h.mu.Unlock()
	h.messages = append(h.messages[max(len(h.messages)+1-maxHeldFiles, 0):], heldMessage{m, time.Now()})
}

// edit keeps up with a new caption or file.
func (h *heldFiles) edit(m Message) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for i := range h.messages {
		if held := &h.messages[i]; held.Chat == m.Chat && held.ID == m.ID {
			held.Text, held.Files = m.Text, m.Files
		}
	}
}

// drop also lets go of those whose time is over.
func (h *heldFiles) drop(matches func(Message) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.messages = slices.DeleteFunc(h.messages, func(held heldMessage) bool { return matches(held.Message) || time.Since(held.since) > heldLate })
}

// dropFor keeps a later mention from bringing back what a command has erased.
func (h *heldFiles) dropFor(named *command.Command, m Message) {
	switch named.Name {
	case "forget", "new":
		h.drop(func(held Message) bool { return held.Chat == m.Chat })
	case "stop":
		h.drop(func(held Message) bool { return held.Chat == m.Chat && held.Author == m.Author })
	}
}

// before leaves them held, because the transaction that takes them may fail. Their keys keep them from being taken twice.
func (h *heldFiles) before(mention Message) (found []Message) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, held := range h.messages {
		age := mention.Sent.Sub(held.Sent)
		if held.Chat == mention.Chat && held.Author == mention.Author && held.ID != mention.ID && age >= 0 && age <= heldFor {
			found = append(found, held.Message)
		}
	}
	return found
}
