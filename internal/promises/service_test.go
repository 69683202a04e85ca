package promises

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"lull/bot"
)

// chats lists what each chat is shown: the marks of each post that has any, and each edit and removal.
type chats map[string][]string

// service is the fixtures' platform.
type service struct {
	inbox chan bot.Inbox

	mu    sync.Mutex
	posts chats
}

func (*service) Identity() bot.Identity         { return bot.Identity{Platform: "test", Bot: "1"} }
func (*service) PrivateChat(user string) string { return user }

func (*service) Render(markdown string) []bot.Part {
	return []bot.Part{{Text: strings.ReplaceAll(markdown, `\`, "")}}
}

func (s *service) Listen(ctx context.Context, inbox bot.Inbox) error {
	inbox.Connected()
	s.inbox <- inbox
	<-ctx.Done()
	return ctx.Err()
}

func (s *service) Send(_ context.Context, out bot.Outgoing) (string, error) {
	found := marks(out.Text)
	if len(found) == 0 {
		return out.Key, nil
	}
	for _, button := range out.Buttons {
		if !strings.HasPrefix(button.Command, "/reminders ") { // Snooze and Done come from no release's file
			found = append(found, strings.Fields(button.Command)...)
		}
	}
	s.show(out.Chat, strings.Join(found, " "))
	return "id of " + found[0], nil
}

func (s *service) Edit(_ context.Context, id string, out bot.Outgoing) error {
	if out.Text == "#progress-more" { // the turn that withdraws its draft may or may not come first
		return nil
	}
	s.show(out.Chat, id+" becomes "+strings.Join(marks(out.Text), " "))
	return nil
}

func (s *service) Remove(_ context.Context, chat bot.Chat, id string) error {
	s.show(chat, id+" is removed")
	return nil
}

func (s *service) show(chat bot.Chat, what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.posts[chat.ID] = append(s.posts[chat.ID], what)
}

func (*service) Find(_ context.Context, out bot.Outgoing, _ string, _ []string) (string, error) {
	if out.Text == "#arrived-part" {
		return out.Key, nil
	}
	return "", nil
}

func (*service) Stream(_ context.Context, file bot.File, _ int64, w io.Writer) error {
	if file.Ref == "gone" {
		return errors.New("the file has expired")
	}
	_, err := io.WriteString(w, file.Ref)
	return err
}

// expectAfter lets time pass, and checks all that was posted since the last call.
func (s *service) expectAfter(t *testing.T, wait time.Duration, want chats) {
	t.Helper()
	time.Sleep(wait)
	s.mu.Lock()
	defer s.mu.Unlock()
	for chat, posts := range want {
		if strings.HasSuffix(chat, "group") { // its askers were due at the same time, so either may come first
			slices.Sort(s.posts[chat])
		}
		if !slices.Equal(s.posts[chat], posts) {
			t.Errorf("%s got %q, want %q", chat, s.posts[chat], posts)
		}
		delete(s.posts, chat)
	}
	if len(s.posts) > 0 {
		t.Errorf("other chats got %q", s.posts)
	}
	clear(s.posts)
}
