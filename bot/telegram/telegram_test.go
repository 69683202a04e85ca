package telegram

import (
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"lull/bot"
	"lull/internal/conformance"
	"lull/internal/failure"
	fake "lull/internal/fake/faketelegram"
)

var _ interface {
	bot.Platform
	bot.Pacer
	bot.Fetcher
	bot.Typist
	bot.Drafter
	bot.Discarder
	bot.Linker
	bot.Checker
} = (*Platform)(nil)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// logBuffer passes each log line on, for tests to count or wait for.
type logBuffer chan string

func (l logBuffer) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func start(t *testing.T) (*Platform, *fake.Server, logBuffer) {
	server, log := fake.New(t), make(logBuffer, 100)
	return New(Options{Token: fake.Token, APIURL: server.URL, Drafts: true, Log: slog.New(slog.NewTextHandler(log, nil))}), server, log
}

func expectClass(t *testing.T, err error, want failure.Class) *failure.Error {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want class %s", want)
	}
	classified := failure.From(err, "")
	if classified.Class != want || strings.Contains(err.Error(), fake.Token) {
		t.Errorf("got %q of class %q, want class %q and no token", err, classified.Class, want)
	}
	return classified
}

type harness struct {
	platform *Platform
	server   *fake.Server
}

func (h harness) Platform() bot.Platform { return h.platform }
func (h harness) Say(text string)        { h.server.Say(1, text) }
func (h harness) Secret() string         { return fake.Token }
func (h harness) MaxLength() int         { return fake.MaxLength }
func (h harness) GoOffline()             { h.server.Down() }
func (h harness) RevokeToken()           { h.server.Revoke() }

func (h harness) SayInGroup(text string, mention bool) {
	h.server.Deliver(fake.Message{Chat: -5, From: 1, Text: text, Mention: mention})
}

func (h harness) SayAsBot(text string) {
	h.server.Deliver(fake.Message{Chat: -5, From: 2, Text: text, Mention: true, Bot: true})
}

func (h harness) Posts() (texts []string) {
	for _, post := range h.server.Posts() {
		texts = append(texts, post.Text)
	}
	return texts
}

func (h harness) FailNextSend(fault conformance.Fault) {
	h.server.Script("sendMessage", map[conformance.Fault]fake.Outcome{
		conformance.RateLimited:      fake.RateLimit(1),
		conformance.Refused:          fake.Refuse(http.StatusForbidden, "Forbidden: bot was blocked by the user"),
		conformance.AcceptThenHangUp: {Apply: true, HangUp: true},
		conformance.BadGateway:       {Status: http.StatusBadGateway, Body: "<html>"},
	}[fault])
}

func TestConformance(t *testing.T) {
	conformance.Run(t, func(t *testing.T) conformance.Harness {
		platform, server, _ := start(t)
		return harness{platform, server}
	})
}

func TestTokens(t *testing.T) {
	server := fake.New(t)
	padded := New(Options{Token: " " + fake.Token + "\n", APIURL: server.URL + "/"})
	conformance.Listen(t, padded, &conformance.Inbox{})
	if id, link := padded.Identity().Bot, padded.StartLink("abc"); id != "7000" || link != "https://t.me/lull_test_bot?start=abc" {
		t.Errorf("the bot is %q at %q", id, link)
	}
	for _, token := range []string{"secret", "1:sec\nret", "1:secret%zz", "1:sec/ret?"} {
		p := New(Options{Token: token, APIURL: server.URL})
		err := expectClass(t, p.Listen(t.Context(), &conformance.Inbox{}), failure.Fatal)
		if strings.Contains(err.Error()+p.Identity().Bot, "sec") {
			t.Errorf("%q shows in %q or %q", token, err, p.Identity().Bot)
		}
	}
}

func TestCheck(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(*fake.Server)
		want    string
	}{
		"healthy": {func(*fake.Server) {}, "pass pass pass"},
		"webhook": {(*fake.Server).SetWebhook, "pass advice pass"},
		"privacy": {(*fake.Server).SetPrivacyMode, "pass pass advice"},
		"revoked": {(*fake.Server).Revoke, "failed"},
		"offline": {(*fake.Server).Down, "failed"},
	} {
		p, server, _ := start(t)
		c.prepare(server)
		var got []string
		for _, f := range p.Check(t.Context()) {
			switch {
			case strings.Contains(f.Detail+f.Fix, fake.Token):
				got = append(got, "leak")
			case f.Fix == "":
				got = append(got, "pass")
			case f.Failed:
				got = append(got, "failed")
			default:
				got = append(got, "advice")
			}
		}
		if strings.Join(got, " ") != c.want || len(server.Calls("getUpdates"))+len(server.Calls("deleteWebhook")) > 0 {
			t.Errorf("%s: got %q, want %q and nothing disturbed", name, got, c.want)
		}
	}
}
