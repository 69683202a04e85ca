package conformance

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"lull/bot"
	"lull/bot/failure"
)

func checkRender(t *testing.T, h Harness) {
	if parts := h.Platform().Render(" \n"); len(parts) > 0 {
		t.Errorf("white space renders as %q", parts)
	}
	var words []string
	for n := range 300 {
		words = append(words, fmt.Sprintf("word%03d", n))
	}
	markdown := "# Title\n\n**Bold** 🙂, `a<b`, [near](docs/a.md) and [far](https://example.com).\n\n" +
		"```go\n" + strings.Join(words, " := a < b // 🙂 and so on\n") + "\n```\n"
	chat := openChat(t, h).Chat
	ids := map[string]bool{}
	for n, part := range h.Platform().Render(markdown) {
		if remote, ok := h.(Remote); ok && utf8.RuneCountInString(part.Text) > remote.MaxLength() {
			t.Fatalf("part %d has %d characters", n, utf8.RuneCountInString(part.Text))
		}
		id, err := h.Platform().Send(t.Context(), bot.Outgoing{Part: part, Chat: chat, Key: fmt.Sprint("part", n)})
		if err != nil || id == "" || ids[id] {
			t.Fatalf("part %d: Send returned %q, %v; want a new ID", n, id, err)
		}
		ids[id] = true
	}
	posted := strings.Fields(strings.Join(h.Posts(), "\n"))
	posted = slices.DeleteFunc(posted, func(word string) bool { return !strings.HasPrefix(word, "word") })
	if !slices.Equal(posted, words) {
		t.Errorf("words are lost, repeated or out of order: %q", posted)
	}
}

func checkPreviews(t *testing.T, h Harness) {
	remote, chat := need[Remote](t, h), openChat(t, h).Chat
	editor, canEdit := h.Platform().(bot.Editor)
	for n, markdown := range []string{"see https://example.org/1", "[a link](https://example.org/2)", "![a picture](https://example.org/3.png)"} {
		for _, plain := range []bool{false, true} {
			out := bot.Outgoing{Part: h.Platform().Render(markdown)[0], Chat: chat, Key: fmt.Sprint(n, plain), Plain: plain}
			id := send(t, h, out)
			out.Text += " again"
			if canEdit {
				if err := editor.Edit(t.Context(), id, out); err != nil {
					t.Fatal(err)
				}
			}
			if remote.Previews() > 0 {
				t.Fatalf("%+v got a preview", out)
			}
		}
	}
}

func checkVerdicts(t *testing.T, h Harness) {
	remote, chat := need[Remote](t, h), openChat(t, h).Chat
	for n, verdict := range []struct {
		fault Fault
		class failure.Class
		posts int
	}{
		{AcceptThenHangUp, failure.Unsure, 1},
		{BadGateway, failure.Unsure, 0},
		{Refused, failure.Permanent, 0},
		{RateLimited, failure.NotYet, 0}, // last, because an adapter may hold back the next send
	} {
		before := len(h.Posts())
		remote.FailNextSend(verdict.fault)
		_, err := h.Platform().Send(t.Context(), outgoing(chat, fmt.Sprint("try", n)))
		wait := expectClass(t, h, err, verdict.class).RetryAfter
		if verdict.fault == RateLimited && wait <= 0 {
			t.Errorf("%v: RetryAfter is %v", err, wait)
		}
		if posts := len(h.Posts()) - before; posts != verdict.posts {
			t.Errorf("%v: posted %d times, want %d", err, posts, verdict.posts)
		}
	}
}

func checkFinder(t *testing.T, h Harness) {
	finder, remote := need[bot.Finder](t, h.Platform()), need[Remote](t, h)
	asked := openChat(t, h)
	first := outgoing(asked.Chat, "https://example.org/twin")
	firstID := send(t, h, first)
	second := first
	second.Key = "another"
	for _, fault := range []Fault{BadGateway, AcceptThenHangUp} {
		remote.FailNextSend(fault)
		_, err := h.Platform().Send(t.Context(), second)
		_ = expectClass(t, h, err, failure.Unsure)
		id, err := finder.Find(t.Context(), second, asked.ID, []string{firstID})
		if posted := fault == AcceptThenHangUp; err != nil || id == firstID || (id != "") != posted {
			t.Errorf("Find returned %q, %v beside the known %q; posted: %t", id, err, firstID, posted)
		}
	}
}

// openChat returns a message that a person has sent in a private chat.
func openChat(t *testing.T, h Harness) bot.Message {
	t.Helper()
	_, asked := openChatWithInbox(t, h)
	return asked
}

// openChatWithInbox is openChat for a check that expects further messages.
func openChatWithInbox(t *testing.T, h Harness) (*Inbox, bot.Message) {
	t.Helper()
	inbox := &Inbox{}
	Listen(t, h.Platform(), inbox)
	h.Say("hello")
	return inbox, inbox.Messages(t, 1)[0]
}

func send(t *testing.T, h Harness, out bot.Outgoing) (id string) {
	t.Helper()
	id, err := h.Platform().Send(t.Context(), out)
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func outgoing(chat bot.Chat, word string) bot.Outgoing {
	return bot.Outgoing{Part: bot.Part{Text: word}, Chat: chat, Key: word}
}

func sendUnprompted(t *testing.T, h Harness) error {
	_, err := h.Platform().Send(t.Context(), outgoing(bot.Chat{ID: h.Platform().PrivateChat("1")}, "hello"))
	return err
}

func expectClass(t *testing.T, h Harness, err error, want failure.Class) *failure.Error {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one of class %s", want)
	}
	expectNoSecret(t, h, err)
	classified := failure.From(err, failure.Unsure)
	if classified.Class != want {
		t.Errorf("%v: the class is %s, want %s", err, classified.Class, want)
	}
	return classified
}

func expectNoSecret(t *testing.T, h Harness, err error) {
	t.Helper()
	if strings.Contains(err.Error(), need[Remote](t, h).Secret()) {
		t.Errorf("the secret is in %q", err)
	}
}
