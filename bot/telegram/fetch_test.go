package telegram

import (
	"errors"
	"testing"

	"lull/bot"
	"lull/internal/failure"
	fake "lull/internal/fake/faketelegram"
)

func TestFetchKeepsToItsLimit(t *testing.T) {
	p, server, _ := start(t)
	server.AddFile("a #1", []byte("12345"))
	wanted := bot.File{Ref: "a #1"}
	if content, err := p.Fetch(t.Context(), wanted, 5); err != nil || string(content) != "12345" {
		t.Errorf("got %q, %v", content, err)
	}
	server.Script("getFile",
		fake.Refuse(400, "Bad Request: file is too big"),
		fake.Outcome{Status: 200, Body: `{"ok":true,"result":{"file_path":"files/a #1"}}`})
	for _, name := range []string{"over Telegram's limit", "size unknown", "size known"} {
		if _, err := p.Fetch(t.Context(), wanted, 4); !errors.Is(err, bot.ErrTooLarge) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if n := len(server.Calls(fake.Download)); n != 2 {
		t.Errorf("%d downloads, want none of a file known to be too large", n)
	}
}

func TestFetchFailures(t *testing.T) {
	for _, c := range []struct {
		method  string
		outcome fake.Outcome
		class   failure.Class
	}{
		{"getFile", fake.Refuse(400, "Bad Request: wrong file_id or the file is temporarily unavailable"), failure.Retryable},
		{"getFile", fake.Refuse(400, "Bad Request: invalid file_id"), failure.Permanent},
		{"getFile", fake.Outcome{Status: 502}, failure.Retryable},
		{fake.Download, fake.Outcome{Status: 503}, failure.Retryable},
		{fake.Download, fake.Outcome{Status: 404}, failure.Permanent},
	} {
		p, server, _ := start(t)
		server.AddFile("f", nil)
		server.Script(c.method, c.outcome)
		_, err := p.Fetch(t.Context(), bot.File{Ref: "f"}, 5)
		_ = expectClass(t, err, c.class)
	}
	p, server, _ := start(t)
	server.Down()
	_, err := p.Fetch(t.Context(), bot.File{Ref: "f"}, 5)
	_ = expectClass(t, err, failure.NotYet)
}
