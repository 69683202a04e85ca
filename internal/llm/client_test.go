package llm

import (
	"context"
	"errors"
	"net"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"lull/bot/contract"
	"lull/bot/failure"
	fake "lull/internal/testkit/fakemodel"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	_ contract.Model       = (*Client)(nil)
	_ contract.Transcriber = (*Client)(nil)
	_ contract.Lister      = (*Client)(nil)

	hello = contract.Prompt{System: "Be kind.", Turns: []contract.PromptTurn{{Text: "hello"}}}
	photo = contract.Prompt{Turns: []contract.PromptTurn{{Images: []contract.Image{{MediaType: "image/png", Data: []byte("png")}}}}}
)

const key = "sk-S3CRET"

// TestedFormat is set in format_test.go.
var TestedFormat Format

// pipes is a listener without a network, on which synctest's clock can advance.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

type bench struct {
	*Client
	server *fake.Server
	pool   Pool
	dial   func(context.Context, string, string) (net.Conn, error)
	dials  int
}

// run gives the test a client and its server, in a bubble.
func run(t *testing.T, name string, test func(*testing.T, *bench)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			b := &bench{server: &fake.Server{}}
			b.Client = b.pool.Renew(Options{
				BaseURL: "http://127.0.0.1/v1/", Format: TestedFormat, Name: "m", APIKey: key, Timeout: time.Minute, MaxTokens: 100,
			})[0]
			listener, server := make(pipes), &http.Server{Handler: b.server}
			go func() { _ = server.Serve(listener) }()
			b.dial = func(context.Context, string, string) (net.Conn, error) {
				near, far := net.Pipe()
				b.dials++
				listener <- far
				return near, nil
			}
			b.transport.DialContext = b.dial
			defer func() {
				synctest.Wait()
				b.Close()
				_ = server.Close()
			}()
			test(t, b)
		})
	})
}

func (b *bench) mustAnswer(t *testing.T, prompt contract.Prompt) contract.Answer {
	t.Helper()
	answer, err := b.Generate(t.Context(), prompt)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func events(lines ...string) fake.Reply { return fake.Reply{Events: lines} }

// deltaOf is the event for a delta with these fields.
func deltaOf(fields string) string { return `data: {"choices":[{"delta":{` + fields + `}}]}` }

func classified(t *testing.T, err error, class failure.Class, remedy failure.Remedy) *failure.Error {
	t.Helper()
	got, ok := errors.AsType[*failure.Error](err)
	if !ok || got.Class != class || got.Remedy != remedy {
		t.Fatalf("got %#v, want class %s and remedy %d", err, class, remedy)
	}
	return got
}

func TestConnections(t *testing.T) {
	run(t, "one connection serves answers and refusals", func(t *testing.T, b *bench) {
		b.server.Script(fake.Reply{Pace: time.Millisecond}, fake.Fail(503, "busy", "Busy"))
		for range 3 {
			_, _ = b.Generate(t.Context(), hello)
			synctest.Wait()
		}
		if b.dials != 1 {
			t.Errorf("%d connections", b.dials)
		}
	})
	run(t, "a kept connection that is dead is replaced", func(t *testing.T, b *bench) {
		b.server.Script(fake.Reply{}, fake.Reply{Events: []string{}, Reset: true})
		b.mustAnswer(t, hello)
		synctest.Wait()
		b.mustAnswer(t, hello)
		if b.dials != 2 {
			t.Errorf("%d connections", b.dials)
		}
	})
}

func TestAnswers(t *testing.T) {
	hi, stop := fake.Delta("hi"), fake.Finish("stop")
	for name, reply := range map[string]fake.Reply{
		"comments and CRLF":    events(": busy", "event: message", strings.Replace(hi, ": ", ":", 1)+"\r", "data:", stop),
		"slow but steady":      {Events: []string{hi, fake.Delta(""), fake.Delta(" "), stop}, Pace: 59 * time.Second},
		"left open afterwards": {Events: []string{hi, stop, "data: [DONE]"}, Stall: true},
		"broken afterwards":    {Events: []string{hi, stop}, Reset: true},
		"not streamed":         {Status: 200, Body: `{"choices":[{"message":{"content":"hi"},"finish_reason":"stop"}]}`},
	} {
		run(t, name, func(t *testing.T, b *bench) {
			b.server.Script(reply)
			if answer := b.mustAnswer(t, hello); answer.Text != "hi" || answer.Tokens == 0 || answer.Cut {
				t.Errorf("got %+v", answer)
			}
		})
	}
}

func TestSilence(t *testing.T) {
	for name, reply := range map[string]fake.Reply{
		"before the first byte": {Pace: time.Hour},
		"in the middle":         {Events: []string{fake.Delta("hi")}, Stall: true},
		"with only comments":    {Events: slices.Repeat([]string{": busy"}, 100), Pace: 7 * time.Second},
	} {
		run(t, name, func(t *testing.T, b *bench) {
			b.server.Script(reply)
			start := time.Now()
			answer, err := b.Generate(t.Context(), hello)
			got := classified(t, err, failure.Retryable, failure.NoRemedy)
			if time.Since(start) != time.Minute || !strings.Contains(got.Summary, "timeout") || answer.Tokens == 0 || !b.server.Await(0).Cancelled() {
				t.Errorf("got %+v, %v after %v", answer, err, time.Since(start))
			}
		})
	}
}

func TestDeadline(t *testing.T) {
	for name, event := range map[string]string{"in a field": deltaOf(`"reasoning":"hm"`), "in tags": fake.Delta("<think>hm")} {
		run(t, "endless reasoning "+name, func(t *testing.T, b *bench) {
			b.options.Deadline = 20 * time.Minute
			b.server.Script(fake.Reply{Events: slices.Repeat([]string{event}, 1000), Pace: 7 * time.Second})
			start := time.Now()
			answer, err := b.Generate(t.Context(), hello)
			got := classified(t, err, failure.Retryable, failure.NoRemedy)
			if time.Since(start) != 20*time.Minute || !strings.Contains(got.Summary, "model.deadline") || answer.Tokens < 100 || !b.server.Await(0).Cancelled() {
				t.Errorf("got %+v, %v after %v", answer, err, time.Since(start))
			}
		})
	}
	run(t, "a transcription", func(t *testing.T, b *bench) {
		b.options.Deadline = time.Second
		b.server.Script(fake.Reply{Hold: make(chan struct{})})
		_, err := b.Transcribe(t.Context(), "a.ogg", []byte("a"))
		if got := classified(t, err, failure.Retryable, failure.NoRemedy); !strings.Contains(got.Summary, "model.deadline") {
			t.Error(got)
		}
	})
}

func TestLocalNameIsExplained(t *testing.T) {
	for name, want := range map[string]bool{"desktop.local": true, "Desktop.LOCAL.": true, "desktop.example": false} {
		run(t, name, func(t *testing.T, b *bench) {
			b.transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
				return nil, &net.OpError{Op: "dial", Err: &net.DNSError{Name: name, Err: "no such host"}}
			}
			_, err := b.Generate(t.Context(), hello)
			if got := classified(t, err, failure.Retryable, failure.NoRemedy); strings.Contains(got.Summary, LocalNameHint) != want {
				t.Error(got)
			}
		})
	}
}

func TestCancel(t *testing.T) {
	run(t, "while it writes", func(t *testing.T, b *bench) {
		b.server.Script(fake.Reply{Events: []string{fake.Delta("12345")}, Stall: true})
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		answer, err := b.Generate(ctx, hello)
		if !errors.Is(err, context.Canceled) || !reflect.DeepEqual(answer, contract.Answer{Tokens: 7}) || !b.server.Await(0).Cancelled() {
			t.Errorf("got %+v, %v", answer, err)
		}
	})
	run(t, "while it reads the prompt", func(t *testing.T, b *bench) {
		b.server.Script(fake.Reply{Hold: make(chan struct{})})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		answer, err := b.Generate(ctx, hello)
		if !errors.Is(err, context.DeadlineExceeded) || answer.Tokens != 5 || !b.server.Await(0).Cancelled() {
			t.Errorf("got %+v, %v", answer, err)
		}
	})
	run(t, "before it leaves", func(t *testing.T, b *bench) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if answer, err := b.Generate(ctx, hello); !errors.Is(err, context.Canceled) || answer.Tokens != 0 {
			t.Errorf("got %+v, %v", answer, err)
		}
	})
	run(t, "no connection", func(t *testing.T, b *bench) {
		b.transport.DialContext = func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("refused") }
		answer, err := b.Generate(t.Context(), hello)
		if got := classified(t, err, failure.Retryable, failure.NoRemedy); answer.Tokens != 0 || !strings.Contains(got.Summary, "refused") {
			t.Errorf("got %+v, %v", answer, err)
		}
	})
}

func TestTranscribe(t *testing.T) {
	for name, want := range map[string]string{"a/file_1.oga": "voice.ogg", "b.OPUS": "voice.ogg", "c.mp3": "voice.mp3"} {
		run(t, name, func(t *testing.T, b *bench) {
			text, err := b.Transcribe(t.Context(), name, []byte(" spoken "))
			if call := b.server.Await(0); text != "spoken" || err != nil || call.File != want || call.Model != "m" {
				t.Errorf("got %q, %v from %+v", text, err, call)
			}
		})
	}
	run(t, "refused", func(t *testing.T, b *bench) {
		b.server.Script(fake.Fail(501, "not_supported_error", "No audio"), fake.Reply{Status: 413}, fake.Reply{Status: 200, Body: "{}"})
		for _, want := range []verdict{modelFault(noCure, ""), rejected, passing} {
			_, err := b.Transcribe(t.Context(), "a.ogg", nil)
			_ = classified(t, err, want.class, want.remedy)
		}
	})
}

func TestIdentity(t *testing.T) {
	const url = "http://127.0.0.1/v1"
	client := New(Options{BaseURL: url, Name: "m", APIKey: key})
	for name, test := range map[string]struct {
		other *Client
		same  bool
	}{
		"other settings": {New(Options{BaseURL: url + "/", Name: "m", APIKey: key, MaxTokens: 7, Timeout: time.Second}), true},
		"a sibling":      {New(Options{BaseURL: url, APIKey: key}).Sibling("m").(*Client), true},
		"another URL":    {New(Options{BaseURL: url + "2", Name: "m", APIKey: key}), false},
		"another name":   {New(Options{BaseURL: url, Name: "n", APIKey: key}), false},
		"another key":    {New(Options{BaseURL: url, Name: "m"}), false},
		"the same bytes": {New(Options{BaseURL: url, Name: "m" + key}), false},
	} {
		if got := test.other.Identity(); (got == client.Identity()) != test.same || strings.Contains(got, key) {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
