package telegram

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/testkit/conformance"
	fake "lull/internal/testkit/faketelegram"
)

// withoutCursors leaves out the menu's, which come at any time.
func withoutCursors(events []bot.Event) []bot.Event {
	return slices.DeleteFunc(events, func(event bot.Event) bool {
		_, isCursor := event.(bot.Cursor)
		return isCursor
	})
}

func TestConfirmsOnlyWhatIsStored(t *testing.T) {
	p, server, _ := start(t)
	inbox, full := &conformance.Inbox{}, errors.New("the disk is full")
	inbox.Fail(full)
	server.Say(1, "hello")
	for range 2 {
		if err := p.Listen(t.Context(), inbox); !errors.Is(err, full) || server.Unconfirmed() != 1 {
			t.Fatalf("Listen returned %v and left %d updates", err, server.Unconfirmed())
		}
	}
	inbox.Fail(nil)
	conformance.Listen(t, p, inbox)
	server.AwaitConfirmed()
	if events := withoutCursors(inbox.Events(t, 1)); len(events) != 1 {
		t.Errorf("received %+v", events)
	}
}

func TestUpdateIDsRestartLower(t *testing.T) {
	p, server, _ := start(t)
	inbox := &conformance.Inbox{}
	server.Say(1, "before")
	stop := conformance.Listen(t, p, inbox)
	server.AwaitConfirmed()

	server.RestartUpdateIDs(500)
	server.Say(1, "far below")
	server.AwaitConfirmed()
	stop()

	// Just below the offset, an update survives only because an empty poll cleared the offset.
	conformance.Listen(t, p, inbox)
	server.RestartUpdateIDs(495)
	server.Say(1, "just below")
	server.AwaitConfirmed()
	if events := withoutCursors(inbox.Events(t, 3)); len(events) != 3 {
		t.Errorf("received %+v", events)
	}
}

func TestBadUpdateAffectsOnlyItself(t *testing.T) {
	p, server, _ := start(t)
	const bad = `{"text":5,"message_id":9,"chat":{"id":3,"type":"private"},"from":{"id":3}}`
	server.Say(1, "first")
	server.Push("message", bad)
	server.Say(1, "last")
	inbox := &conformance.Inbox{}
	conformance.Listen(t, p, inbox)
	server.AwaitConfirmed()
	got, _ := withoutCursors(inbox.Events(t, 3))[1].(bot.Undecodable)
	if got.Key != "update 1001" || got.Chat.ID != "3" || got.Author != "3" || got.Err == nil || string(got.Payload) != `{"update_id":1001,"message":`+bad+"}" {
		t.Errorf("got %+v", got)
	}
	if messages := inbox.Messages(t, 2); messages[0].Text != "first" || messages[1].Text != "last" {
		t.Errorf("got %+v", messages)
	}
}

func TestListenFailures(t *testing.T) {
	for _, c := range []struct {
		method  string
		outcome fake.Outcome
		class   failure.Class
		summary string
	}{
		{"getMe", fake.Refuse(404, "Not Found"), failure.Fatal, "token"},
		{"getMe", fake.Outcome{Status: 404, Body: "<html>"}, failure.Retryable, "404"},
		{"getUpdates", fake.Refuse(401, "Unauthorized"), failure.Fatal, "BotFather"},
		{"getUpdates", fake.Refuse(409, "Conflict: terminated by other getUpdates request"), failure.NotYet, "another program"},
		{"getUpdates", fake.RateLimit(5), failure.NotYet, "429"},
		{"getUpdates", fake.Outcome{HangUp: true}, failure.Retryable, "getUpdates"},
		{"getUpdates", fake.Outcome{Status: 200, Body: `{"ok":true,"result":[{"upd`}, failure.Retryable, "cannot be read"},
		{"getUpdates", fake.Outcome{Status: 200, Body: `{"ok":true,"result":[7]}`}, failure.Retryable, "cannot be read"},
	} {
		p, server, _ := start(t)
		server.Script(c.method, c.outcome)
		if err := expectClass(t, p.Listen(t.Context(), &conformance.Inbox{}), c.class); !strings.Contains(err.Summary, c.summary) {
			t.Errorf("%q lacks %q", err.Summary, c.summary)
		}
	}
}

func TestWebhookIsRemovedAndBacklogKept(t *testing.T) {
	p, server, log := start(t)
	inbox := &conformance.Inbox{}
	server.SetWebhook()
	server.Say(1, "waiting")
	conformance.Listen(t, p, inbox)
	server.AwaitConfirmed()
	server.SetWebhook()
	server.Say(1, "later")
	inbox.Messages(t, 2)
	if len(log) != 1 || !strings.Contains(<-log, "webhook") {
		t.Error("want one warning about the webhook")
	}
}

func TestPrivacyModeWarnsOnceInAGroup(t *testing.T) {
	p, server, log := start(t)
	server.SetPrivacyMode()
	conformance.Listen(t, p, &conformance.Inbox{})
	server.Say(1, "private")
	server.AwaitConfirmed()
	if len(log) > 0 {
		t.Fatalf("logged %q before any group", <-log)
	}
	for range 2 {
		server.Push("my_chat_member", `{"chat":{"id":-5,"type":"group"}}`)
		server.AwaitConfirmed()
	}
	if len(log) != 1 || !strings.Contains(<-log, "/setprivacy in @BotFather or the Bot API's setMySettings") {
		t.Error("want one warning that names the fix")
	}
}

func TestSilentServerMeetsADeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(Options{Token: fake.Token, APIURL: "http://127.0.0.1"})
		p.transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
			client, server := net.Pipe()
			go func() { _, _ = io.Copy(io.Discard, server) }()
			return client, nil
		}
		began := time.Now()
		_, err := p.poll(t.Context(), pollWait)
		_ = expectClass(t, err, failure.Retryable)
		if waited := time.Since(began); waited <= pollWait || waited > time.Minute {
			t.Errorf("the poll ended after %v", waited)
		}
		began = time.Now()
		_, err = p.Send(t.Context(), hello)
		_ = expectClass(t, err, failure.Unsure)
		if waited := time.Since(began); waited < time.Minute {
			t.Errorf("the send ended after %v", waited)
		}
	})
}
