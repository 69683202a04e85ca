package telegram

import (
	"log/slog"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/testkit/conformance"
	fake "lull/internal/testkit/faketelegram"
)

var _ interface {
	bot.Platform
	bot.Pacer
	bot.Streamer
	bot.Uploader
	bot.Remover
	bot.Editor
	bot.Namer
	bot.Doorkeeper
	bot.Listener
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
	options := Options{Token: fake.Token, APIURL: server.URL, Drafts: true, Log: slog.New(slog.NewTextHandler(log, nil))}
	return New(options), server, log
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

func TestTokens(t *testing.T) {
	server := fake.New(t)
	padded := New(Options{Token: " " + fake.Token + "\n", APIURL: server.URL + "/"})
	conformance.Listen(t, padded, &conformance.Inbox{})
	if id, link := padded.Identity().Bot, padded.StartLink("abc"); id != "7000" || link != "https://t.me/lull_test_bot?start=abc" {
		t.Errorf("the bot is %q at %q", id, link)
	}
	if name := padded.BotName(); name != "Lull (@lull_test_bot)" {
		t.Errorf("the bot is called %q", name)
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
