package telegram

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/testkit/conformance"
	fake "lull/internal/testkit/faketelegram"
)

func TestFetchKeepsToItsLimit(t *testing.T) {
	p, server, _ := start(t)
	server.AddFile("a #1", []byte("12345"))
	wanted := bot.File{Ref: "a #1"}
	if content, err := conformance.Download(t, p, wanted, 5); err != nil || string(content) != "12345" {
		t.Errorf("got %q, %v", content, err)
	}
	server.Script("getFile",
		fake.Refuse(400, "Bad Request: file is too big"),
		fake.Outcome{Status: 200, Body: `{"ok":true,"result":{"file_path":"files/a #1"}}`})
	for _, name := range []string{"over Telegram's limit", "size unknown", "size known"} {
		if _, err := conformance.Download(t, p, wanted, 4); !errors.Is(err, bot.ErrTooLarge) {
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
		_, err := conformance.Download(t, p, bot.File{Ref: "f"}, 5)
		_ = expectClass(t, err, c.class)
	}
	p, server, _ := start(t)
	server.Down()
	_, err := conformance.Download(t, p, bot.File{Ref: "f"}, 5)
	_ = expectClass(t, err, failure.NotYet)
}

func TestClaimedSizeIsRefusedWithoutARequest(t *testing.T) {
	p, server, _ := start(t)
	err := p.Stream(t.Context(), bot.File{Ref: "f", Size: 6}, 5, io.Discard)
	if !errors.Is(err, bot.ErrTooLarge) || server.Connections() > 0 {
		t.Errorf("got %v after %d connections", err, server.Connections())
	}
}

// servedBy returns a platform whose one request is answered by respond, over a pipe.
func servedBy(respond func(connection io.Writer)) *Platform {
	p := New(Options{Token: fake.Token, APIURL: "http://127.0.0.1"})
	p.transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go func() {
			_, _ = http.ReadRequest(bufio.NewReader(server))
			respond(server)
		}()
		return client, nil
	}
	return p
}

const headerWithoutLength = "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n"

// endlessly sends one byte after each pause, until the client hangs up.
func endlessly(pause time.Duration) func(io.Writer) {
	return func(connection io.Writer) {
		_, err := io.WriteString(connection, headerWithoutLength)
		for err == nil {
			time.Sleep(pause)
			_, err = io.WriteString(connection, "x")
		}
	}
}

func TestDownloadsThatStallEnd(t *testing.T) {
	for name, c := range map[string]struct {
		respond func(io.Writer)
		written string // before the end, which shows that nothing is held back
		after   time.Duration
	}{
		"no response": {func(io.Writer) {}, "", downloadSilence},
		"stalls midway": {
			func(connection io.Writer) { _, _ = io.WriteString(connection, headerWithoutLength+"half") },
			"half", downloadSilence,
		},
		"trickles": {endlessly(29 * time.Second), strings.Repeat("x", 10), downloadTimeout},
	} {
		synctest.Test(t, func(t *testing.T) {
			var written bytes.Buffer
			began := time.Now()
			err := servedBy(c.respond).download(t.Context(), "f", 100, &written)
			_ = expectClass(t, err, failure.Retryable)
			if waited := time.Since(began); waited != c.after || written.String() != c.written {
				t.Errorf("%s: ended after %v with %q written", name, waited, written.String())
			}
			time.Sleep(time.Minute) // for the server to notice
		})
	}
}

func TestEndlessDownloadStopsAtTheLimit(t *testing.T) {
	var written bytes.Buffer
	err := servedBy(endlessly(0)).download(t.Context(), "f", 100, &written)
	if !errors.Is(err, bot.ErrTooLarge) || written.Len() != 100 {
		t.Errorf("got %v with %d bytes written", err, written.Len())
	}
}
