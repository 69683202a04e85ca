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

	"lull/bot"
	"lull/internal/failure"
	fake "lull/internal/fake/fakemodel"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	_ bot.Model       = (*Client)(nil)
	_ bot.Transcriber = (*Client)(nil)

	hello = bot.Prompt{System: "Be kind.", Turns: []bot.Turn{{Text: "hello"}}}
	photo = bot.Prompt{Turns: []bot.Turn{{Images: []bot.Image{{MediaType: "image/png", Data: []byte("png")}}}}}
)

const key = "sk-S3CRET"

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
	dials  int
}

// run gives the test a client and its server, in a bubble.
func run(t *testing.T, name string, test func(*testing.T, *bench)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			b := &bench{server: &fake.Server{}, Client: New(Options{
				BaseURL: "http://127.0.0.1/v1/", Name: "m", APIKey: key, Timeout: time.Minute, MaxTokens: 100,
			})}
			listener, server := make(pipes), &http.Server{Handler: b.server}
			go func() { _ = server.Serve(listener) }()
			b.transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
				near, far := net.Pipe()
				b.dials++
				listener <- far
				return near, nil
			}
			defer func() {
				synctest.Wait()
				b.Close()
				_ = server.Close()
			}()
			test(t, b)
		})
	})
}

func (b *bench) mustAnswer(t *testing.T, prompt bot.Prompt) bot.Answer {
	t.Helper()
	answer, err := b.Generate(t.Context(), prompt)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func events(lines ...string) fake.Reply { return fake.Reply{Events: lines} }

func classified(t *testing.T, err error, class failure.Class, remedy failure.Remedy) *failure.Error {
	t.Helper()
	got, ok := errors.AsType[*failure.Error](err)
	if !ok || got.Class != class || got.Remedy != remedy {
		t.Fatalf("got %#v, want class %s and remedy %d", err, class, remedy)
	}
	return got
}

func TestRequest(t *testing.T) {
	run(t, "plain", func(t *testing.T, b *bench) {
		answer, call := b.mustAnswer(t, hello), b.server.Await(0)
		want := `{"model":"m","max_tokens":100,"stream":true,"stream_options":{"include_usage":true},` +
			`"messages":[{"role":"system","content":"Be kind."},{"role":"user","content":"hello"}]}`
		if call.Body != want || call.Header.Get("Authorization") != "Bearer "+key || answer != (bot.Answer{Text: "echo: hello", Tokens: fake.Tokens}) {
			t.Errorf("sent %+v, got %+v", call, answer)
		}
	})
	run(t, "history, images and temperature", func(t *testing.T, b *bench) {
		b.options.Temperature = new(0.0)
		image, url := photo.Turns[0].Images[0], "data:image/png;base64,cG5n"
		b.mustAnswer(t, bot.Prompt{Turns: []bot.Turn{
			photo.Turns[0], {Assistant: true, Text: "\"a\"\n\x00\xff"}, {Text: "b", Images: []bot.Image{image, image}},
		}})
		call := b.server.Await(0)
		want := []fake.Message{
			{Role: "user", Images: []string{url}}, {Role: "assistant", Text: "\"a\"\n\x00\ufffd"},
			{Role: "user", Text: "b", Images: []string{url, url}},
		}
		if !reflect.DeepEqual(call.Messages, want) || !strings.Contains(call.Body, `"temperature":0,`) {
			t.Errorf("sent %s", call.Body)
		}
	})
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
	t.Run("OpenAI gets the newer name for the cap", func(t *testing.T) {
		c := New(Options{BaseURL: "https://api.openai.com/v1"})
		if body := string(c.encode("m", hello, tweak(c.dialect.Load()))); !strings.Contains(body, `"max_completion_tokens":1024`) {
			t.Error(body)
		}
	})
}

func TestAnswers(t *testing.T) {
	hi, stop := fake.Delta("hi"), fake.Finish("stop")
	for name, reply := range map[string]fake.Reply{
		"null content and error": events(`data: {"error":null,"choices":[{"delta":{"content":null},"finish_reason":null}]}`, hi, stop),
		"comments and CRLF":      events(": busy", "event: message", strings.Replace(hi, ": ", ":", 1)+"\r", "data:", stop),
		"cut by the cap":         events(hi, fake.Finish("length")),
		"refusal":                events(`data: {"choices":[{"delta":{"refusal":"hi"},"finish_reason":"stop"}]}`),
		"reasoning beside it":    events(`data: {"choices":[{"delta":{"reasoning":"a","reasoning_content":"a"}}]}`, hi, stop),
		"slow but steady":        {Events: []string{hi, fake.Delta(""), fake.Delta(" "), stop}, Pace: 59 * time.Second},
		"left open afterwards":   {Events: []string{hi, stop, "data: [DONE]"}, Stall: true},
		"broken afterwards":      {Events: []string{hi, stop}, Reset: true},
		"not streamed":           {Status: 200, Body: `{"choices":[{"message":{"content":"hi"},"finish_reason":"stop"}]}`},
	} {
		run(t, name, func(t *testing.T, b *bench) {
			b.server.Script(reply)
			if answer := b.mustAnswer(t, hello); answer.Text != "hi" || answer.Tokens == 0 {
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

func TestCancel(t *testing.T) {
	run(t, "while it writes", func(t *testing.T, b *bench) {
		b.server.Script(fake.Reply{Events: []string{fake.Delta("12345")}, Stall: true})
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		answer, err := b.Generate(ctx, hello)
		if !errors.Is(err, context.Canceled) || answer != (bot.Answer{Tokens: 6}) || !b.server.Await(0).Cancelled() {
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

func TestTweaks(t *testing.T) {
	for name, test := range map[string]struct {
		refusal    fake.Reply
		sign       string // of the tweak, in the request
		remembered bool
		class      failure.Class // if the tweak does not help
		remedy     failure.Remedy
	}{
		"cap's name": {fake.Fail(400, "unsupported_parameter", "'max_tokens' is not supported"), `"max_completion_tokens":100,`, true, failure.Permanent, failure.OtherModel},
		"roles":      {fake.Fail(400, "", "Conversation roles must alternate"), `[{"role":"user","content":"Be kind.\n\nhello"}]`, true, failure.Permanent, failure.OtherModel},
		"roles, 500": {fake.Fail(500, "", "Conversation roles must alternate"), `[{"role":"user"`, true, failure.Permanent, failure.OtherModel},
		"usage":      {fake.Fail(422, "", "Unknown field stream_options"), `"stream":true,"messages"`, true, failure.Permanent, failure.OtherModel},
		"reasoning":  {events(fake.Delta("<think>hm"), fake.Finish("length")), `"max_tokens":400,`, false, failure.Retryable, failure.NoRemedy},
	} {
		run(t, name, func(t *testing.T, b *bench) {
			b.server.Script(test.refusal)
			answer := b.mustAnswer(t, hello)
			b.mustAnswer(t, hello)
			for i, want := range []bool{false, true, test.remembered} {
				if body := b.server.Await(i).Body; strings.Contains(body, test.sign) != want {
					t.Errorf("request %d: %s", i, body)
				}
			}
			if paidTwice := answer.Tokens > fake.Tokens; paidTwice != (test.refusal.Status == 0) {
				t.Errorf("%d tokens", answer.Tokens)
			}
		})
		run(t, name+" in vain", func(t *testing.T, b *bench) {
			b.server.Respond(func(fake.Call) fake.Reply { return test.refusal })
			_, err := b.Generate(t.Context(), hello)
			if got := classified(t, err, test.class, test.remedy); len(b.server.Calls()) != 2 || b.dialect.Load() != 0 {
				t.Errorf("%v after %d requests, remembering %b", got, len(b.server.Calls()), b.dialect.Load())
			}
		})
	}
}

func TestFirstModel(t *testing.T) {
	server := fake.Start(t)
	b := &bench{Client: New(Options{BaseURL: server.URL})}
	defer b.Close()
	server.SetModels()
	_, err := b.Generate(t.Context(), hello)
	if got := classified(t, err, failure.Permanent, failure.OtherModel); !strings.Contains(got.Summary, "ollama pull") {
		t.Error(got)
	}
	server.SetModels("nomic-embed-text:latest", "a:latest", "b")
	b.mustAnswer(t, hello)
	server.SetModels("only-embed")
	server.Script(fake.Fail(404, "not_found_error", "model 'a:latest' not found"))
	if _, err := b.Generate(t.Context(), hello); err == nil {
		t.Error("a removed model answered")
	}
	b.mustAnswer(t, hello)
	for i, want := range []string{"a:latest", "a:latest", "only-embed"} {
		if got := server.Await(i).Model; got != want || b.Name() != "default" {
			t.Errorf("call %d went to %s as %s", i, got, b.Name())
		}
	}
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
		for _, want := range []verdict{modelFault(0, ""), rejected, passing} {
			_, err := b.Transcribe(t.Context(), "a.ogg", nil)
			_ = classified(t, err, want.class, want.remedy)
		}
	})
}
