package promises

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot"
	"lull/store"
)

// service is the fixture's platform.
type service struct {
	inbox chan bot.Inbox

	mu    sync.Mutex
	posts map[string][]string // the marks of each post that has any, by chat
}

func (*service) Identity() bot.Identity         { return bot.Identity{Platform: "test", Bot: "1"} }
func (*service) PrivateChat(user string) string { return user }
func (*service) Render(text string) []bot.Part  { return []bot.Part{{Text: text}} }

func (s *service) Listen(ctx context.Context, inbox bot.Inbox) error {
	inbox.Connected()
	s.inbox <- inbox
	<-ctx.Done()
	return ctx.Err()
}

func (s *service) Send(_ context.Context, out bot.Outgoing) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := marks(out.Text); len(found) > 0 {
		s.posts[out.Chat.ID] = append(s.posts[out.Chat.ID], strings.Join(found, " "))
	}
	return out.Key, nil
}

func (*service) Find(_ context.Context, out bot.Outgoing, _ string, _ []string) (string, error) {
	if out.Text == "#arrived-part" {
		return out.Key, nil
	}
	return "", nil
}

func (*service) Fetch(_ context.Context, file bot.File, _ int64) ([]byte, error) {
	return []byte(file.Ref), nil
}

// expectAfter lets time pass, and checks all that was posted since the last call.
func (s *service) expectAfter(t *testing.T, wait time.Duration, want map[string][]string) {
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

// parrot repeats the marks of the burst.
type parrot struct{}

func (parrot) Name() string { return "first" }

func (parrot) Generate(_ context.Context, prompt bot.Prompt) (bot.Answer, error) {
	return bot.Answer{Text: "About " + prompt.Turns[len(prompt.Turns)-1].Text}, nil
}

func (parrot) Transcribe(_ context.Context, _ string, audio []byte) (string, error) {
	return string(audio), nil
}

// historian repeats the whole prompt.
type historian struct{}

func (historian) Name() string { return "second" }

func (historian) Generate(_ context.Context, prompt bot.Prompt) (bot.Answer, error) {
	found := marks(prompt.System)
	for _, turn := range prompt.Turns {
		found = append(found, marks(turn.Text)...)
	}
	slices.Sort(found)
	return bot.Answer{Text: strings.Join(found, " ")}, nil
}

func TestFormat1FinishesItsWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(afterTheCrash))
		db := openFormat1(t, time.Now)
		platform := &service{inbox: make(chan bot.Inbox, 1), posts: map[string][]string{}}
		b := bot.New(bot.Options{
			Store: db, Attachments: []bot.Attachment{{Platform: platform, Allow: []string{"everyone"}}},
			Model: parrot{}, Choices: []bot.Model{historian{}}, Transcriber: parrot{},
			RetrySchedule: slices.Repeat([]time.Duration{time.Second}, 5), Log: slog.New(slog.DiscardHandler),
		})
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { equal(t, "the result of Run", b.Run(ctx), nil) })
		defer running.Wait()
		defer stop()

		platform.expectAfter(t, time.Minute, map[string][]string{
			"waiting":       {"#waiting #spoken"},
			"typing":        {"#typing"},
			"final":         {"#final"},
			"restarted":     {"#restarted-1 #restarted-2"},
			"crashed":       {"#crashed"},
			"group":         {"#ann-1 #ann-2", "#bob-1"},
			"crashed-group": {"#ann-3", "#bob-2"},
			"moved-group":   {"#moved"},
			"sending":       {"#second-part", "#third-part"},
			"lost":          {"#lost-part"},
			"dead-send":     {"#apology"},
		})

		// The waits that the release had set still hold.
		platform.expectAfter(t, 3*time.Minute, map[string][]string{"retrying": {"#retrying"}, "unsure": {"#unsure-part"}})

		must(t, db.Update(func(tx *store.Tx) {
			tx.ReplayAll(0, store.KindSend)
			tx.ReplayAll(0, store.KindTurn)
		}))
		platform.expectAfter(t, time.Minute, map[string][]string{
			"dead-turn": {"#dead-question"}, "dead-send": {"#dead-part"}, "dead-group": {"#ann-4", "#bob-3"},
		})

		// A chat goes on with its own model, prompt and past, and a repeated message is known.
		inbox := <-platform.inbox
		must(t, inbox.Receive(
			bot.Message{Chat: bot.Chat{ID: "past"}, Author: "past", ID: "m2", Text: "#repeat", Sent: time.Now()},
			bot.Message{Chat: bot.Chat{ID: "past"}, Author: "past", ID: "new", Text: "#new", Sent: time.Now()},
		))
		platform.expectAfter(t, time.Minute, map[string][]string{
			"past": {"#new #own-prompt #past-answer #past-file #past-question #past-quote #summary"},
		})

		must(t, db.View(func(tx *store.Tx) {
			equal(t, "work is left", tx.Busy(account), false)
			equal(t, "dead letters, all of them unreadable events", tx.Status().DeadLetters, 2)
		}))
	})
}
