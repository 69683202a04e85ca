package conformance

import (
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"lull/bot"
)

// Inbox is a bot.Inbox that records what it is given. The zero value is ready.
type Inbox struct {
	mu          sync.Mutex
	changed     chan struct{} // closed at the next change, if anyone waits
	events      []bot.Event
	messages    []bot.Message
	cursors     map[string]string
	connections int
	refusals    int
	failure     error
}

// Connected implements bot.Inbox.
func (in *Inbox) Connected() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.connections++
	in.announce()
}

// Receive implements bot.Inbox.
func (in *Inbox) Receive(events ...bot.Event) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.announce()
	if in.failure != nil {
		in.refusals++
		return in.failure
	}
	for _, event := range events {
		in.record(event)
	}
	return nil
}

func (in *Inbox) record(event bot.Event) {
	in.events = append(in.events, event)
	switch event := event.(type) {
	case bot.Message:
		same := func(m bot.Message) bool { return m.Chat.ID == event.Chat.ID && m.ID == event.ID }
		if event.Edited || !slices.ContainsFunc(in.messages, same) {
			in.messages = append(in.messages, event)
		}
	case bot.Cursor:
		if in.cursors == nil {
			in.cursors = map[string]string{}
		}
		in.cursors[event.Name] = event.Position
		if event.Position == "" {
			delete(in.cursors, event.Name)
		}
	}
}

// Cursors implements bot.Inbox.
func (in *Inbox) Cursors() (map[string]string, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	cursors := map[string]string{}
	maps.Copy(cursors, in.cursors)
	return cursors, nil
}

// Fail makes Receive store nothing and return err, until it is called with nil.
func (in *Inbox) Fail(err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.failure, in.refusals = err, 0
}

// Connections counts the calls of Connected.
func (in *Inbox) Connections() int {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.connections
}

// Events waits for at least n events and returns them all, repeats included.
func (in *Inbox) Events(t *testing.T, n int) (events []bot.Event) {
	t.Helper()
	in.await(t, "events", func() bool {
		events = slices.Clone(in.events)
		return len(events) >= n
	})
	return events
}

// Messages waits for at least n messages and edits, and returns them all.
// Like the core, it ignores a repeated message.
func (in *Inbox) Messages(t *testing.T, n int) (messages []bot.Message) {
	t.Helper()
	in.await(t, "messages", func() bool {
		messages = slices.Clone(in.messages)
		return len(messages) >= n
	})
	return messages
}

// AwaitRefusal waits until Receive has returned the error last given to Fail.
func (in *Inbox) AwaitRefusal(t *testing.T) {
	t.Helper()
	in.await(t, "a call of Receive", func() bool { return in.refusals > 0 })
}

func (in *Inbox) announce() {
	if in.changed != nil {
		close(in.changed)
		in.changed = nil
	}
}

// await calls done, with the lock held, after each change.
func (in *Inbox) await(t *testing.T, what string, done func() bool) {
	t.Helper()
	timeout := time.After(patience)
	for {
		in.mu.Lock()
		if in.changed == nil {
			in.changed = make(chan struct{})
		}
		finished, changed, events := done(), in.changed, in.events
		in.mu.Unlock()
		if finished {
			return
		}
		select {
		case <-changed:
		case <-timeout:
			t.Fatalf("gave up waiting for %s; the inbox holds %+v", what, events)
		}
	}
}
