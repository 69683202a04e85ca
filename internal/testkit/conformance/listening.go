package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"lull/bot"
	"lull/bot/failure"
)

func checkIdentity(t *testing.T, h Harness) {
	identity := h.Platform().Identity()
	if identity.Platform == "" || identity.Platform != strings.ToLower(identity.Platform) {
		t.Errorf("the platform is called %q, want a lower-case name", identity.Platform)
	}
	if remote, ok := h.(Remote); ok && (identity.Bot == "" || strings.Contains(identity.Bot, remote.Secret())) {
		t.Errorf("the bot is called %q, want a name without the secret", identity.Bot)
	}
	Listen(t, h.Platform(), &Inbox{})
	if after := h.Platform().Identity(); after != identity {
		t.Errorf("connecting changed the identity from %v to %v", identity, after)
	}
}

func checkName(t *testing.T, h Harness) {
	namer := need[bot.Namer](t, h.Platform())
	Listen(t, h.Platform(), &Inbox{})
	if namer.BotName() == "" {
		t.Error("the bot has no name after it has connected")
	}
}

func checkBurst(t *testing.T, h Harness) {
	inbox := &Inbox{}
	Listen(t, h.Platform(), inbox)
	var burst []string
	for n := range 30 {
		burst = append(burst, fmt.Sprint("line 🙂 ", n))
		h.Say(burst[n])
	}
	messages := expectTexts(t, inbox, burst...)
	for _, m := range messages {
		complete := m.ID != "" && m.Author != "" && !m.Sent.IsZero() && m.Chat.ID != ""
		inOnePrivateChat := !m.Chat.Group && m.Chat == messages[0].Chat
		if m.Edited || !complete || !inOnePrivateChat {
			t.Fatalf("got %+v, want a new, complete message in one private chat", m)
		}
	}
	if n := inbox.Connections(); n != 1 {
		t.Errorf("Connected was called %d times, want once", n)
	}
}

func checkRedelivery(t *testing.T, h Harness) {
	need[Remote](t, h)
	inbox := &Inbox{}
	stop := Listen(t, h.Platform(), inbox)
	h.Say("stored")
	inbox.Messages(t, 1)

	inbox.Fail(errors.New("the disk is full"))
	h.Say("refused")
	inbox.AwaitRefusal(t)
	stop()
	h.Say("missed")

	inbox.Fail(nil)
	Listen(t, h.Platform(), inbox)
	h.Say("live")
	expectTexts(t, inbox, "stored", "refused", "missed", "live")
}

func checkMentions(t *testing.T, h Harness) {
	groups, inbox := need[Groups](t, h), &Inbox{}
	Listen(t, h.Platform(), inbox)
	groups.SayInGroup("hello 🙂", true)
	groups.SayInGroup("other talk", false)
	groups.SayInGroup("/model small", true)
	for i, m := range expectTexts(t, inbox, "hello 🙂", "other talk", "/model small") {
		if want := i != 1; m.Addressed != want || !m.Chat.Group || m.AuthorName == "" {
			t.Errorf("got %+v, want a named author in a group and Addressed %t", m, want)
		}
	}
}

func checkBots(t *testing.T, h Harness) {
	groups, inbox := need[Groups](t, h), &Inbox{}
	Listen(t, h.Platform(), inbox)
	groups.SayAsBot("beep")
	groups.SayInGroup("a person", true)
	expectTexts(t, inbox, "a person")
}

func checkForwards(t *testing.T, h Harness) {
	forwards, inbox := need[Forwards](t, h), &Inbox{}
	Listen(t, h.Platform(), inbox)
	forwards.Forward("/forget")
	h.Say("see https://example.org")
	messages := inbox.Messages(t, 2)
	if m := messages[0]; !m.Forwarded || !strings.Contains(m.Text, "/forget") || strings.HasPrefix(m.Text, "/") {
		t.Errorf("got %+v, want a forward that is no command", m)
	}
	if m := messages[1]; m.Forwarded {
		t.Errorf("got %+v, want the person's own words", m)
	}
}

func checkOffline(t *testing.T, h Harness) {
	need[Remote](t, h).GoOffline()
	err := failToListen(t, h)
	if failure.From(err, failure.NotYet).Class == failure.Fatal {
		t.Errorf("an outage is Fatal: %v", err)
	}
	err = sendUnprompted(t, h)
	wait := expectClass(t, h, err, failure.NotYet).RetryAfter
	if wait != 0 {
		t.Errorf("RetryAfter is %v, want none without a connection", wait)
	}
}

func checkRevoked(t *testing.T, h Harness) {
	need[Remote](t, h).RevokeToken()
	for _, err := range []error{failToListen(t, h), sendUnprompted(t, h)} {
		summary := expectClass(t, h, err, failure.Fatal).Summary
		if !strings.Contains(summary, "token") {
			t.Errorf("%q does not name the token", summary)
		}
	}
}

func failToListen(t *testing.T, h Harness) error {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	inbox := &Inbox{}
	err := h.Platform().Listen(ctx, inbox)
	if err == nil || ctx.Err() != nil || inbox.Connections() > 0 {
		t.Fatalf("Listen returned %v after %d connections, want it to give up with none", err, inbox.Connections())
	}
	expectNoSecret(t, h, err)
	return err
}

func expectTexts(t *testing.T, inbox *Inbox, want ...string) []bot.Message {
	t.Helper()
	messages := inbox.Messages(t, len(want))
	var got []string
	for _, m := range messages {
		got = append(got, m.Text)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("received %q, want %q", got, want)
	}
	return messages
}
