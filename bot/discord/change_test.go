package discord

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/failure"
	fake "lull/internal/testkit/fakediscord"
)

func TestADraftIsFoundEditedAndRemoved(t *testing.T) {
	h := newHarness(t)
	asked := h.server.Say(fake.DM, "question")
	out := hello()
	out.Buttons = []bot.Button{{Label: "Yes", Command: "/yes #7"}}
	h.server.Next(fake.SendRoute, fake.AcceptThenHangUp)
	_, err := h.platform.Send(t.Context(), out)
	_ = expectClass(t, err, failure.Unsure)
	const row = `"components":[{"type":1,"components":[{"type":2,"style":2,"label":"Yes","custom_id":"/yes #7"}]}]`
	if sent := h.expectRequests(fake.SendRoute, 1)[0].Body; !strings.Contains(sent, row) {
		t.Errorf("sent %s", sent)
	}
	id, err := h.platform.Find(t.Context(), out, asked, nil)
	if id == "" {
		t.Fatalf("the message with a button was not found: %v", err)
	}

	out = hello()
	out.Text = "hello @everyone"
	if err := h.platform.Edit(t.Context(), id, out); err != nil || !slices.Equal(h.Posts(), []string{out.Text}) {
		t.Errorf("the edit gives %v and leaves %q", err, h.Posts())
	}
	const edit = `{"content":"hello @everyone","allowed_mentions":{"parse":[]},"flags":4,"components":[]}`
	if sent := h.expectRequests(fake.EditRoute, 1)[0].Body; sent != edit {
		t.Errorf("edited with %s", sent)
	}
	if found, err := h.platform.Find(t.Context(), out, asked, nil); found != id {
		t.Errorf("after the edit Find gives %q, %v", found, err)
	}

	for range 2 {
		if err := h.platform.Remove(t.Context(), out.Chat, id); err != nil || len(h.Posts()) > 0 {
			t.Errorf("the removal gives %v and leaves %q", err, h.Posts())
		}
	}
	if err := h.platform.Edit(t.Context(), id, out); !errors.Is(err, bot.ErrGone) {
		t.Errorf("editing what is gone gives %v", err)
	}
}

func TestNoCallOfASenderSleepsOnARateLimit(t *testing.T) {
	for route, call := range map[string]func(*harness) error{
		fake.EditRoute:   func(h *harness) error { return h.platform.Edit(h.t.Context(), "5", hello()) },
		fake.RemoveRoute: func(h *harness) error { return h.platform.Remove(h.t.Context(), hello().Chat, "5") },
		fake.HistoryRoute: func(h *harness) error {
			_, err := h.platform.Find(h.t.Context(), hello(), "", nil)
			return err
		},
	} {
		t.Run(route, func(t *testing.T) {
			h := newHarness(t)
			h.server.Next(route, fake.Reply(429, `{"retry_after":9}`))
			for range 2 {
				if wait := expectClass(t, call(h), failure.NotYet).RetryAfter; wait <= 0 || wait > 9*time.Second {
					t.Errorf("it asks for a wait of %v", wait)
				}
			}
			h.expectRequests(route, 1)
		})
	}
}

func TestFindGoesOnWhereItWasInterrupted(t *testing.T) {
	h := newHarness(t)
	asked := h.server.Say(fake.DM, "question")
	h.talk(fake.DM, pageSize+1)
	want, _ := h.platform.Send(t.Context(), hello())
	h.stall()()
	h.server.Next(fake.HistoryRoute, fake.Reply(429, `{"retry_after":0.000001}`))
	_, err := h.platform.Find(t.Context(), hello(), asked, nil)
	_ = expectClass(t, err, failure.NotYet)
	if got, err := h.platform.Find(t.Context(), hello(), asked, nil); got != want {
		t.Errorf("found %q, %v; want %q", got, err, want)
	}
	h.expectRequests(fake.HistoryRoute, 3)
}

func TestCacheIsBounded(t *testing.T) {
	var c cache[int, int]
	for n := range 2 * cacheSize {
		c.put(n, n)
		if _, known := c.get(n); !known || len(c.entries) > cacheSize {
			t.Fatalf("entry %d is known: %v, among %d", n, known, len(c.entries))
		}
	}
}
