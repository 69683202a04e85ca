package discord

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/testkit/conformance"
	fake "lull/internal/testkit/fakediscord"
)

func hello() bot.Outgoing {
	return bot.Outgoing{Part: bot.Part{Text: "hello"}, Chat: bot.Chat{ID: fake.DM}, Key: "key"}
}

func TestSendVerdicts(t *testing.T) {
	type verdict struct {
		status int
		body   string
		class  failure.Class
	}
	verdicts := []verdict{
		{401, `{"code":0}`, failure.Fatal},
		{403, `<html>`, failure.Permanent},
		{400, `{"code":50035,"errors":{"content":{}}}`, failure.Permanent},
		{400, `{"code":50035,"errors":{"message_reference":{}}}`, failure.Adjust},
		{429, `{"code":20028,"retry_after":1}`, failure.NotYet},
		{500, ``, failure.Unsure},
		{502, `<html>`, failure.Unsure},
		{200, `{"id":`, failure.Unsure},
	}
	for class, codes := range map[failure.Class][]int{
		failure.Permanent: {10003, 10004, 10013, 50001, 50007, 50278, 50013, 50006, 50008, 50024, 40005, 50083, 160005, 200000, 240000},
		failure.Adjust:    {160002},
		failure.Retryable: {20028, 20029, 40003, 40004, 40058, 40062, 130000},
		failure.Fatal:     {40001, 50014, 40333},
	} {
		for _, code := range codes {
			verdicts = append(verdicts, verdict{403, fmt.Sprintf(`{"code":%d}`, code), class})
		}
	}
	for _, v := range verdicts {
		t.Run(fmt.Sprint(v.status, v.body), func(t *testing.T) {
			h := newHarness(t)
			h.server.Next(fake.SendRoute, fake.Reply(v.status, v.body))
			_, err := h.platform.Send(t.Context(), hello())
			_ = expectClass(t, err, v.class)
			h.expectRequests(fake.SendRoute, 1)
		})
	}
}

func TestSendCutOffIsUnsure(t *testing.T) {
	h := newHarness(t)
	ctx, cancel := context.WithCancel(t.Context())
	h.server.Next(fake.SendRoute, func(http.ResponseWriter, func(http.ResponseWriter)) { cancel(); <-t.Context().Done() })
	_, err := h.platform.Send(ctx, hello())
	_ = expectClass(t, err, failure.Unsure)
}

func TestSendRepeats(t *testing.T) {
	h := newHarness(t)
	out := hello()
	out.ReplyTo = "5"
	first, _ := h.platform.Send(t.Context(), out)
	out.Plain = true
	if second, err := h.platform.Send(t.Context(), out); err != nil || second != first || len(h.Posts()) != 1 {
		t.Errorf("a repeat gives %q, %v after %q, and the posts are %q", second, err, first, h.Posts())
	}
	const plain = `{"content":"hello","allowed_mentions":{"parse":[]},"flags":4,"nonce":"key","enforce_nonce":true`
	sent := h.expectRequests(fake.SendRoute, 2)
	if sent[0].Body != plain+`,"message_reference":{"message_id":"5","fail_if_not_exists":false}}` || sent[1].Body != plain+"}" {
		t.Errorf("sent %v", sent)
	}
	h.server.Next(fake.SendRoute, fake.Reply(404, `{"code":10008}`))
	if _, err := h.platform.Send(t.Context(), out); err != nil {
		t.Errorf("a repeat of a deleted message gives %v, want it to count as delivered", err)
	}
}

func TestPrivateChat(t *testing.T) {
	h := newHarness(t)
	out := hello()
	out.Chat.ID = h.platform.PrivateChat(fake.User)
	h.server.Next("POST /users/@me/channels", fake.HangUp)
	_, err := h.platform.Send(t.Context(), out)
	_ = expectClass(t, err, failure.Retryable)
	id, _ := h.platform.Send(t.Context(), out)
	if found, err := h.platform.Find(t.Context(), out, "", nil); found != id || h.server.Posts(1)[0].Channel != fake.DM {
		t.Errorf("found %q, %v; want %q in the DM channel", found, err, id)
	}
}

func TestResponsesSetThePace(t *testing.T) {
	for name, c := range map[string]struct {
		fault  fake.Fault
		global bool
	}{
		"empty bucket": {fake.Reply(200, `{"id":"1"}`, "X-RateLimit-Remaining", "0", "X-RateLimit-Reset-After", "600.5"), false},
		"429":          {fake.Reply(429, `{"retry_after":600.5}`), false},
		"global 429":   {fake.Reply(429, `{"retry_after":600.5,"global":true}`), true},
		"proxy's 429":  {fake.Reply(429, `<html>`, "Retry-After", "600"), true},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t)
			h.server.Next(fake.SendRoute, c.fault)
			if _, err := h.platform.Send(t.Context(), hello()); err != nil && expectClass(t, err, failure.NotYet).RetryAfter < 600*time.Second {
				t.Errorf("%v asks for too short a wait", err)
			}
			other := bot.Chat{ID: fake.Channel}
			if here, there := h.platform.Pace(hello().Chat), h.platform.Pace(other); here == 0 || (there > 0) != c.global {
				t.Errorf("the chat waits %v and another %v", here, there)
			}
			if again, err := h.platform.Typing(t.Context(), other); err != nil || (again > typingRenewal) != c.global {
				t.Errorf("typing gives %v, %v", again, err)
			}
		})
	}
}

func TestLimitsLapse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimits()
		l.pause("a", time.Minute)
		time.Sleep(time.Minute)
		l.pause("b", time.Minute)
		if len(l.until) != 1 {
			t.Errorf("remembers %v", l.until)
		}
		sent := 0
		for end := time.Now().Add(time.Second); time.Now().Before(end); {
			if wait := l.take("a"); wait > 0 {
				time.Sleep(wait)
			} else {
				sent++
			}
		}
		if sent < 30 || sent > 50 {
			t.Errorf("%d requests in a second", sent)
		}
	})
}

func TestFindPagesAndTolerates(t *testing.T) {
	h := newHarness(t)
	out := hello()
	out.Text = "hello\u200b \n"
	own := fake.Object{"content": "hello", "author": fake.Object{"id": fake.BotID}}
	h.server.Write(fake.DM, own)
	asked := h.server.Say(fake.DM, "question")
	for range 150 {
		h.Say("hello")
	}
	want := h.server.Write(fake.DM, own)
	if got, err := h.platform.Find(t.Context(), out, asked, nil); got != want {
		t.Errorf("found %q, %v; want %q", got, err, want)
	}
	if got, err := h.platform.Find(t.Context(), out, asked, []string{want}); got != "" || err != nil {
		t.Errorf("found %q, %v; want nothing", got, err)
	}
}

func TestFetch(t *testing.T) {
	h := newHarness(t)
	h.listen()
	understated := h.server.Attachment("message.txt", "text/plain", "a long paste")
	understated["size"] = 1
	h.server.Write(fake.DM, fake.Object{
		"attachments":       []fake.Object{understated},
		"message_snapshots": []fake.Object{{"message": fake.Object{"attachments": []fake.Object{h.server.Attachment("a.ogg", "audio/ogg", "sound")}}}},
	})
	files := h.inbox.Messages(t, 1)[0].Files
	if len(files) != 2 || files[0].Kind != bot.Document || files[1].Kind != bot.Voice || files[1].Name != "a.ogg" {
		t.Fatalf("the files are %+v", files)
	}
	for i, want := range []string{"a long paste", "sound"} {
		if got, err := conformance.Download(t, h.platform, files[i], int64(len(want))); string(got) != want {
			t.Errorf("fetched %q, %v; want %q", got, err, want)
		}
		if _, err := conformance.Download(t, h.platform, files[i], int64(len(want)-1)); !errors.Is(err, bot.ErrTooLarge) {
			t.Errorf("over the limit gives %v", err)
		}
	}
	_, err := conformance.Download(t, h.platform, bot.File{Ref: files[0].Ref + "-removed"}, 100)
	_ = expectClass(t, err, failure.Permanent)
}
