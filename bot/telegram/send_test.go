package telegram

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/failure"
	fake "lull/internal/testkit/faketelegram"
)

var (
	private        = bot.Chat{ID: "1"}
	group          = bot.Chat{ID: "-5", Topic: "9", Group: true}
	hello          = bot.Outgoing{Chat: private, Part: bot.Part{Text: "hello"}}
	formattedReply = bot.Outgoing{Chat: group, ReplyTo: "4", Part: bot.Part{Text: "hello", Format: `[{"type":"bold","offset":0,"length":5}]`}}
)

func TestSendVerdicts(t *testing.T) {
	for class, outcomes := range map[failure.Class][]fake.Outcome{
		failure.Fatal: {
			fake.Refuse(401, "Unauthorized"),
			fake.Refuse(401, "Unauthorized: invalid token specified"),
			fake.Refuse(400, "Logged out"),
		},
		failure.Permanent: {
			fake.Refuse(403, "Forbidden: bot was blocked by the user"),
			fake.Refuse(403, "Forbidden: user is deactivated"),
			fake.Refuse(403, "Forbidden: bot can't initiate conversation with a user"),
			fake.Refuse(403, "Forbidden: bot was kicked from the supergroup chat"),
			fake.Refuse(400, "Bad Request: chat not found"),
			fake.Refuse(400, "Bad Request: not enough rights to send text messages to the chat"),
			fake.Refuse(400, "Bad Request: message thread not found"),
			fake.Refuse(400, "Bad Request: TOPIC_CLOSED"),
			fake.Refuse(400, "Bad Request: CHAT_WRITE_FORBIDDEN"),
			fake.Refuse(404, "Not Found: /bot"+fake.Token),
		},
		failure.NotYet: {fake.RateLimit(5), fake.Refuse(429, "Too Many Requests")},
		failure.Unsure: {
			fake.Refuse(500, "Internal Server Error: restart"),
			fake.Refuse(502, "Bad Gateway"),
			{Status: 502, Body: "<html>"},
			{Status: 503, Body: `{"message":"a proxy's own JSON"}`},
			{Status: 504},
			{Status: 403, Body: "<html>"},
			{Status: 200, Body: "<html>"},
			{HangUp: true},
		},
	} {
		for _, outcome := range outcomes {
			t.Run(fmt.Sprint(outcome.Status, outcome.Body), func(t *testing.T) {
				p, server, _ := start(t)
				server.Script("sendMessage", outcome)
				_, err := p.Send(t.Context(), hello)
				got := expectClass(t, err, class)
				if (got.RetryAfter > 0) != (class == failure.NotYet) || !outcome.HangUp && !strings.Contains(got.Summary, fmt.Sprint(outcome.Status)) {
					t.Errorf("got %q with RetryAfter %v", got.Summary, got.RetryAfter)
				}
				if n := len(server.Calls("sendMessage")); n != 1 {
					t.Errorf("%d requests, want one", n)
				}
			})
		}
	}
}

func TestSendPassesOnHints(t *testing.T) {
	p, server, _ := start(t)
	server.Script("sendMessage", fake.RateLimit(600), fake.Migrated(-1001234567890123))
	_, err := p.Send(t.Context(), formattedReply)
	if wait := expectClass(t, err, failure.NotYet).RetryAfter; wait != 10*time.Minute {
		t.Errorf("RetryAfter is %v", wait)
	}
	_, err = p.Send(t.Context(), formattedReply)
	if moved, ok := errors.AsType[*bot.MovedError](err); !ok || moved.To != "-1001234567890123" {
		t.Errorf("got %v", err)
	}
}

func TestConfirmedSendIsSentWhateverFollows(t *testing.T) {
	for _, body := range []string{`{"ok":true,"result":true}`, `{"ok":true,"result":{"mess`, `{"parameters":3, "ok": true}`} {
		p, server, _ := start(t)
		server.Script("sendMessage", fake.Outcome{Status: 200, Body: body})
		if _, err := p.Send(t.Context(), hello); err != nil {
			t.Errorf("%s: %v", body, err)
		}
	}
}

func TestRefusedFormattingIsAdjustedOnce(t *testing.T) {
	plain := formattedReply
	plain.Plain = true
	for _, description := range []string{"can't parse entities: x", "ENTITIES_TOO_LONG", "entity URL 'x' is invalid", "message to be replied not found"} {
		p, server, _ := start(t)
		refusal := fake.Refuse(400, "Bad Request: "+description)
		server.Script("sendMessage", refusal, refusal)
		_, err := p.Send(t.Context(), formattedReply)
		_ = expectClass(t, err, failure.Adjust)
		_, err = p.Send(t.Context(), plain)
		_ = expectClass(t, err, failure.Permanent)
	}
}

func TestSendsCarryFormattingAndReplyOnOneConnection(t *testing.T) {
	p, server, _ := start(t)
	for i, plain := range []bool{false, true} {
		out := formattedReply
		out.Plain = plain
		id, err := p.Send(t.Context(), out)
		if err != nil {
			t.Fatal(err)
		}
		post := server.Posts()[i]
		if id != decimal(post.ID) || post.Chat != -5 || post.Topic != 9 || (post.ReplyTo == 4) == plain || (len(post.Entities) == 1) == plain {
			t.Errorf("plain %t: posted %+v as %q", plain, post, id)
		}
	}
	if n := server.Connections(); n != 1 {
		t.Errorf("%d connections", n)
	}
}

func TestCancelledSend(t *testing.T) {
	p, server, _ := start(t)
	server.Script("sendMessage", fake.Outcome{Apply: true, Stall: true})
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error)
	go func() {
		_, err := p.Send(ctx, hello)
		result <- err
	}()
	server.AwaitPosts(1)
	cancel()
	_ = expectClass(t, <-result, failure.Unsure)

	_, err := p.Send(ctx, hello) // this one never leaves
	_ = expectClass(t, err, failure.NotYet)
}

func TestTyping(t *testing.T) {
	p, server, _ := start(t)
	again, err := p.Typing(t.Context(), group)
	if call := server.Calls("sendChatAction")[0].Encode(); err != nil || again >= 5*time.Second || call != "action=typing&chat_id=-5&message_thread_id=9" {
		t.Errorf("got %v, %v after %s", again, err, call)
	}
}

func TestDrafts(t *testing.T) {
	p, server, _ := start(t)
	ctx, off := t.Context(), New(Options{Token: fake.Token, APIURL: server.URL})
	if !errors.Is(p.Draft(ctx, group, "a"), errors.ErrUnsupported) || !errors.Is(off.Draft(ctx, private, "a"), errors.ErrUnsupported) {
		t.Error("want no draft in a group or with drafts off")
	}
	off.Discarded(ctx, private)
	p.Discarded(ctx, private) // nothing is shown yet

	err := p.Draft(ctx, private, strings.Repeat("long ", 2000)+"end")
	p.Discarded(ctx, private)
	p.Discarded(ctx, private) // already blank

	err = errors.Join(err, p.Draft(ctx, private, "hel"))
	_, sendErr := p.Send(ctx, hello)
	p.Discarded(ctx, private) // the message replaced it

	calls := server.Calls("sendMessageDraft")
	if err != nil || sendErr != nil || len(calls) != 3 {
		t.Fatalf("got %v, %v and %d calls, want a draft, a blank and a draft", err, sendErr, len(calls))
	}
	if long := calls[0].Get("text"); len(long) > fake.MaxLength || !strings.HasSuffix(long, "end") {
		t.Errorf("the long draft has %d bytes, want the tail within the limit", len(long))
	}
	if calls[1].Get("text") != "" || calls[1].Get("draft_id") != calls[0].Get("draft_id") {
		t.Errorf("the draft was blanked with %v", calls[1])
	}
}
