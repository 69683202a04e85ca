package discord

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/crash"
	"lull/internal/testkit/conformance"
	fake "lull/internal/testkit/fakediscord"
)

var _ interface {
	bot.Platform
	bot.Pacer
	bot.Finder
	bot.Streamer
	bot.Uploader
	bot.Remover
	bot.Editor
	bot.Namer
	bot.Scoper
	bot.Doorkeeper
	bot.Listener
	bot.Typist
	bot.Checker
} = (*Platform)(nil)

var _ interface {
	conformance.Groups
	conformance.Members
	conformance.Pings
	conformance.Uploads
	conformance.Remote
	conformance.Changes
	conformance.Buttons
	conformance.Reactions
	conformance.Files
	conformance.Forwards
} = (*harness)(nil)

func TestMain(m *testing.M) {
	// The library's Close sleeps for a second under a lock that its other two
	// goroutines need, and never returns if it is called during a handshake.
	const session = "github.com/bwmarrin/discordgo.(*Session)."
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction(session+"CloseWithCode"),
		goleak.IgnoreAnyFunction(session+"heartbeat"), goleak.IgnoreAnyFunction(session+"listen"))
}

// harness is an adapter between a fake Discord and an inbox.
type harness struct {
	t        *testing.T
	server   *fake.Server
	platform *Platform
	inbox    *conformance.Inbox

	mu  sync.Mutex
	log bytes.Buffer
}

func newHarness(t *testing.T) *harness {
	t.Parallel()
	h := &harness{t: t, server: fake.New(t), inbox: &conformance.Inbox{}}
	h.restart(24 * time.Hour)
	return h
}

// restart stands for a new process on the same database.
func (h *harness) restart(catchUp time.Duration) {
	h.platform = New(Options{Token: fake.Token, APIURL: h.server.URL, CatchUp: catchUp, Log: slog.New(slog.NewTextHandler(h, nil))})
}

func (h *harness) Write(line []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.log.Write(line)
}

func (h *harness) expectLoggedOnce(text string) {
	h.t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	if got := strings.Count(h.log.String(), text); got != 1 {
		h.t.Errorf("%q is logged %d times, want once:\n%s", text, got, &h.log)
	}
}

func (h *harness) listen() (stop func()) { return conformance.Listen(h.t, h.platform, h.inbox) }

// attempt runs Listen until it ends by itself.
func (h *harness) attempt() <-chan error {
	ended := make(chan error, 1)
	ctx, cancel := context.WithTimeout(h.t.Context(), 30*time.Second)
	var running sync.WaitGroup
	platform := h.platform
	running.Go(crash.Guarded(func() { ended <- platform.Listen(ctx, h.inbox) }))
	h.t.Cleanup(func() { cancel(); running.Wait() })
	return ended
}

func (h *harness) expectTexts(want ...string) []bot.Message {
	h.t.Helper()
	messages := h.inbox.Messages(h.t, len(want))
	var got []string
	for _, m := range messages {
		got = append(got, m.Text)
	}
	if !slices.Equal(got, want) {
		h.t.Fatalf("received %q, want %q", got, want)
	}
	return messages
}

func (h *harness) expectRequests(route string, want int) []fake.Request {
	h.t.Helper()
	got := h.server.Requests(route, want)
	if len(got) != want {
		h.t.Fatalf("%s was asked %d times, want %d: %v", route, len(got), want, got)
	}
	return got
}

func expectClass(t *testing.T, err error, want failure.Class) *failure.Error {
	t.Helper()
	if !hasClass(err, want) {
		t.Fatalf("got %v, want an error of class %s", err, want)
	}
	return failure.From(err, want)
}

func (h *harness) Platform() bot.Platform { return h.platform }
func (h *harness) Say(text string)        { h.server.Say(fake.DM, text) }
func (h *harness) Secret() string         { return fake.Token }
func (h *harness) MaxLength() int         { return 2000 }
func (h *harness) Previews() int          { return h.server.Previews() }
func (h *harness) GoOffline()             { h.server.Close() }
func (h *harness) RevokeToken()           { h.server.RevokeToken() }

func (h *harness) Posts() (texts []string) {
	for _, post := range h.server.Posts(0) {
		texts = append(texts, post.Text)
	}
	return texts
}

func (h *harness) SayInGroup(text string, mention bool) {
	if mention {
		text = fake.Mention + " " + text
	}
	h.server.Say(fake.Channel, text)
}

func (h *harness) SayAsBot(text string) {
	h.server.Write(fake.Channel, fake.Object{
		"content": fake.Mention + text, "mentions": []fake.Object{{"id": fake.BotID}}, "author": fake.Object{"id": "7", "bot": true},
	})
}

func (h *harness) FailNextSend(fault conformance.Fault)    { h.failNext(fake.SendRoute, fault) }
func (h *harness) FailNextUpload(fault conformance.Fault)  { h.failNext(fake.SendRoute, fault) }
func (h *harness) FailNextEdit(fault conformance.Fault)    { h.failNext(fake.EditRoute, fault) }
func (h *harness) FailNextRemoval(fault conformance.Fault) { h.failNext(fake.RemoveRoute, fault) }
func (h *harness) DeleteByHand(id string)                  { h.server.Delete(fake.DM, id) }

func (h *harness) failNext(route string, fault conformance.Fault) {
	h.server.Next(route, map[conformance.Fault]fake.Fault{
		conformance.RateLimited:      fake.Reply(http.StatusTooManyRequests, `{"retry_after":2}`),
		conformance.Refused:          fake.Reply(http.StatusForbidden, `{"code":50007}`),
		conformance.AcceptThenHangUp: fake.AcceptThenHangUp,
		conformance.BadGateway:       fake.Reply(http.StatusBadGateway, "<html>"),
		conformance.TooLarge:         fake.Reply(http.StatusRequestEntityTooLarge, "<html>"),
		conformance.NoFilesHere:      fake.Reply(http.StatusForbidden, `{"code":50013}`),
	}[fault])
}

func (h *harness) Labels(id string) (labels []string) {
	for _, button := range h.server.Buttons(fake.DM, id) {
		labels = append(labels, button.Label)
	}
	return labels
}

func (h *harness) Press(id, label string) {
	for _, button := range h.server.Buttons(fake.DM, id) {
		if button.Label == label {
			h.server.Press(fake.DM, button.CustomID)
		}
	}
}

func (h *harness) Notified(id string) []string { return h.server.Notified(id) }

func (h *harness) Uploaded(id string) bot.Upload { return h.server.Uploaded(id) }
func (h *harness) CutNextUpload()                { h.server.CutNextUpload() }

func (h *harness) Restart() bot.Platform {
	h.restart(24 * time.Hour)
	return h.platform
}

func (h *harness) React(id string)   { h.server.React(id) }
func (h *harness) Unreact(id string) { h.server.Unreact(id) }

func (h *harness) Forward(text string) {
	h.server.Write(fake.DM, fake.Object{"message_snapshots": []fake.Object{{"message": fake.Object{"content": text}}}})
}

func (h *harness) LeaveGroup() { h.server.Leave(fake.User) }

func (h *harness) WithholdTalk() {
	h.server.Next("GET /applications/@me", fake.Reply(http.StatusOK, `{"flags":0}`))
}

func (h *harness) SendFile(name string, content []byte)     { h.sendFile(fake.DM, name, content) }
func (h *harness) ShareInGroup(name string, content []byte) { h.sendFile(fake.Channel, name, content) }

func (h *harness) sendFile(channel, name string, content []byte) {
	h.server.Write(channel, fake.Object{"attachments": []fake.Object{h.server.Attachment(name, "text/plain", string(content))}})
}

func TestConformance(t *testing.T) {
	conformance.Run(t, func(t *testing.T) conformance.Harness { return newHarness(t) })
}

func TestIdentityHoldsNoSecret(t *testing.T) {
	for token, want := range map[string]string{fake.Token: fake.BotID, "MTIzNA.a.b": "1234", "not a token": "0"} {
		if got := New(Options{Token: token}).Identity().Bot; got != want {
			t.Errorf("%q names the bot %q, want %q", token, got, want)
		}
	}
}

func TestCheck(t *testing.T) {
	h := newHarness(t)
	if got := h.platform.Check(t.Context()); len(got) != 3 || got[0].Fix+got[1].Fix+got[2].Fix != "" {
		t.Errorf("a good set-up gives %+v", got)
	}
	h.server.Next("GET /applications/@me", fake.Reply(http.StatusOK, `{"flags":0}`))
	if got := h.platform.Check(t.Context()); got[1].Fix == "" || got[1].Failed {
		t.Errorf("a missing intent gives %+v, want advice", got)
	}
	const guilds = `[{"name":"Old","permissions":"274878008320"},{"name":"Admin","permissions":"8"},{"name":"New","permissions":"70643622185984"}]`
	h.server.Next("GET /users/@me/guilds", fake.Reply(http.StatusOK, guilds))
	if got := h.platform.Check(t.Context())[2]; !strings.HasSuffix(got.Detail, `in "Old"`) || !strings.Contains(got.Fix, "authorize") || got.Failed {
		t.Errorf("a missing permission gives %+v, want advice for one server", got)
	}
	h.server.RevokeToken()
	if got := h.platform.Check(t.Context()); !got[0].Failed || !strings.Contains(got[0].Fix, "token") {
		t.Errorf("a bad token gives %+v", got)
	}
	h.expectRequests(fake.Identify, 0)
}
