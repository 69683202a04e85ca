package discord

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot"
	fake "lull/internal/testkit/fakediscord"
)

// catchingUp leaves lull reading the first page of a channel in which it missed texts.
func catchingUp(t *testing.T, missed int) (h *harness, texts []string, stop, release func()) {
	h = stopped(t)
	texts = h.talk(fake.Channel, missed)
	release = h.stall()
	stop = h.listen()
	h.server.Requests(fake.HistoryRoute, 1)
	return h, texts, stop, release
}

func TestSlashCommandKeepsItsPlace(t *testing.T) {
	h, want, _, release := catchingUp(t, 150)
	h.server.Slash(fake.Channel, "new")
	h.SayInGroup("question", true)
	later := h.talk(fake.Channel, heldLimit+50)
	h.server.Slash(fake.Channel, "usage")
	h.expectRequests(fake.CallbackRoute, 2)
	release()
	h.expectTexts(slices.Concat(want, []string{"/new", "question"}, later, []string{"/usage"})...)
}

func TestSlashCommandOutlastsARestart(t *testing.T) {
	h, want, stop, _ := catchingUp(t, 2)
	h.server.Slash(fake.Channel, "new")
	h.SayInGroup("question", true)
	h.expectRequests(fake.CallbackRoute, 1)
	stop()
	h.restart(24 * time.Hour)
	h.listen()
	h.expectTexts(append(want, "/new", "question")...)
	cursors, _ := h.inbox.Cursors()
	for name := range cursors {
		if strings.HasPrefix(name, commandCursor) {
			t.Errorf("%s is still stored", name)
		}
	}
}

func TestWhatDoesNotWait(t *testing.T) {
	h, want, _, release := catchingUp(t, 1)
	before := len(h.inbox.Events(t, 0))
	h.server.Type(fake.Channel)
	id := h.server.Say(fake.Channel, fake.Mention+" oops")
	h.server.Type(fake.Channel) // this began after the held message, and stays behind it
	h.server.Delete(fake.Channel, id)
	chat := bot.Chat{ID: fake.Channel, Group: true}
	pair := []bot.Event{bot.Typing{Chat: chat, Author: fake.User, Lasts: typingLasts}, bot.Deletion{Chat: chat, ID: id}}
	if got := h.inbox.Events(t, before+2)[before:]; !slices.Equal(got, pair) {
		t.Fatalf("got %+v", got)
	}
	release()
	h.expectTexts(append(want, "oops")...)
	all := h.inbox.Events(t, 0)
	if got := all[len(all)-2:]; !slices.Equal(got, pair) {
		t.Errorf("the message is followed by %+v", got)
	}
}

func TestAReactionOvertakesAHeldMessage(t *testing.T) {
	h := stopped(t)
	release := h.stall()
	defer release()
	h.listen()
	h.Say("and another thing")
	h.React("7")
	var want bot.Event = bot.Reaction{Chat: bot.Chat{ID: fake.DM}, ID: "7", Author: fake.User}
	var got []bot.Event
	for !slices.Contains(got, want) {
		got = h.inbox.Events(t, len(got)+1)
	}
	if messages := h.inbox.Messages(t, 0); slices.ContainsFunc(messages, func(m bot.Message) bool { return m.Text == "and another thing" }) {
		t.Errorf("the message was not held: %+v", got)
	}
}

func TestTypingKeepsItsPlace(t *testing.T) {
	h := newHarness(t)
	h.listen()
	h.Say("hello")
	h.expectTexts("hello")
	before := len(h.inbox.Events(t, 0))
	h.server.Type(fake.DM)
	h.inbox.Events(t, before+1) // it needs no message to carry it
	h.Say("one")
	h.server.Type(fake.DM)
	h.Say("two")
	h.expectTexts("hello", "one", "two")
	var order []string
	for _, event := range h.inbox.Events(t, 0)[before:] {
		switch e := event.(type) {
		case bot.Typing:
			order = append(order, "typing")
		case bot.Message:
			order = append(order, e.Text)
		}
	}
	if want := []string{"typing", "one", "typing", "two"}; !slices.Equal(order, want) {
		t.Errorf("got %q, want %q", order, want)
	}
}

func TestOnlyAskersAreLookedUp(t *testing.T) {
	h := stopped(t)
	for n := range 250 {
		h.server.Write(fake.Channel, fake.Object{"content": "talk", "author": fake.Object{"id": fmt.Sprint(1000 + n)}})
	}
	h.SayInGroup("question", true)
	h.SayInGroup("and more", false)
	h.listen()
	if m := h.inbox.Messages(t, 252)[251]; !slices.Contains(m.Scopes, fake.Role) {
		t.Errorf("the asker's next line is %+v", m)
	}
	h.expectRequests(fake.MemberRoute, 1)
	h.expectRequests(fake.HistoryRoute, 3)
}

func TestALineAfterAStoredMentionHasItsRoles(t *testing.T) {
	h := newHarness(t)
	stop := h.listen()
	h.SayInGroup("question", true)
	h.expectTexts("question")
	stop()
	h.SayInGroup("and more", false)
	h.restart(24 * time.Hour)
	h.listen()
	if m := h.expectTexts("question", "and more")[1]; !slices.Contains(m.Scopes, fake.Role) {
		t.Errorf("got %+v", m)
	}
}

func TestAMentionPassesAThousandChannels(t *testing.T) {
	h := stopped(t)
	channels := h.server.AddChannels(1000)
	for _, id := range channels {
		h.server.Say(id, "missed")
	}
	for range maxBackgroundReads {
		h.stall()
	}
	h.listen()
	h.server.Requests(fake.HistoryRoute, maxBackgroundReads)
	var want []string
	for i, id := range channels {
		h.server.Type(id)
		h.server.Say(id, "talk")
		if i%200 == 199 {
			h.server.Say(id, fake.Mention+" question")
			want = append(want, "missed", "talk", "question")
			h.expectTexts(want...)
		}
	}
	h.expectRequests(fake.HistoryRoute, maxBackgroundReads+5)
}

func TestChannelsWhereLullHasTalkedComeFirstAndAreCounted(t *testing.T) {
	h := newHarness(t)
	channels := h.server.AddChannels(50)
	known := channels[len(channels)-1]
	stop := h.listen()
	h.server.Say(known, fake.Mention+" earlier")
	h.expectTexts("earlier")
	stop()
	for _, id := range channels {
		h.server.Say(id, "missed")
	}
	var releases []func()
	for range maxBackgroundReads {
		releases = append(releases, h.stall())
	}
	h.restart(24 * time.Hour)
	h.listen()
	first := h.server.Requests(fake.HistoryRoute, maxBackgroundReads)
	if !slices.ContainsFunc(first, func(r fake.Request) bool { return strings.Contains(r.Path, "/"+known+"/") }) {
		t.Errorf("read first: %v", first)
	}
	if n := h.platform.Behind(); n != 1 {
		t.Errorf("%d channels are behind, want 1", n)
	}
	for _, release := range releases {
		release()
	}
	h.inbox.Messages(t, 1+len(channels))
	if n := h.platform.Behind(); n != 0 {
		t.Errorf("%d channels are still behind", n)
	}
}

func TestALongRateLimitOnHistoryHoldsNothingUp(t *testing.T) {
	h := stopped(t)
	h.SayInGroup("missed", true)
	h.server.Next(fake.HistoryRoute, fake.Reply(429, `{"retry_after":600}`))
	h.listen()
	h.SayInGroup("live", true)
	h.expectTexts("live")
	if n := h.platform.Behind(); n != 1 {
		t.Errorf("%d channels are behind, want 1", n)
	}
}
