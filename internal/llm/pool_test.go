package llm

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	fake "lull/internal/testkit/fakemodel"
)

// reload replaces the bench's client with one of the next configuration.
func (b *bench) reload(change func(*Options)) {
	options := b.options
	change(&options)
	b.Client = b.pool.Renew(options)[0]
	b.transport.DialContext = b.dial
}

func TestAReloadKeepsTheLessonsThatStillHold(t *testing.T) {
	lessons := map[string]struct {
		refusal string
		learnt  func(body string) bool
	}{
		"usage":  {"Unknown field stream_options", func(body string) bool { return !strings.Contains(body, "stream_options") }},
		"effort": {"Unknown field reasoning_effort", func(body string) bool { return !strings.Contains(body, "reasoning_effort") }},
		"cap":    {"max_tokens is too large", func(body string) bool { return strings.Contains(body, `"max_tokens":4096`) }},
	}
	for name, test := range map[string]struct {
		change     func(*Options)
		kept, sent string
	}{
		"nothing":     {func(*Options) {}, "usage effort cap", ""},
		"timeouts":    {func(o *Options) { o.Timeout, o.Deadline = time.Second, time.Hour }, "usage effort cap", ""},
		"temperature": {func(o *Options) { o.Temperature = new(0.5) }, "usage effort cap", `"temperature":0.5`},
		"max_tokens":  {func(o *Options) { o.MaxTokens = 5000 }, "usage effort", `"max_tokens":5000`},
		"effort":      {func(o *Options) { o.ReasoningEffort = "high" }, "usage", `"reasoning_effort":"high"`},
		"extra":       {func(o *Options) { o.Extra = map[string]json.RawMessage{"top_p": []byte("1")} }, "", `"top_p":1`},
		"name":        {func(o *Options) { o.Name = "other" }, "", `"model":"other"`},
		"key":         {func(o *Options) { o.APIKey = "other" }, "", ""},
		"base URL":    {func(o *Options) { o.BaseURL = "http://127.0.0.1:81/v1" }, "", ""},
	} {
		run(t, name, func(t *testing.T, b *bench) {
			b.options.MaxTokens, b.options.ReasoningEffort = 0, "low"
			for _, lesson := range lessons {
				b.server.Script(fake.Fail(400, "", lesson.refusal))
			}
			b.mustAnswer(t, hello)
			b.reload(test.change)
			b.mustAnswer(t, hello)
			body := b.server.Await(len(lessons) + 1).Body
			for name, lesson := range lessons {
				if lesson.learnt(body) != strings.Contains(test.kept, name) || !strings.Contains(body, test.sent) {
					t.Errorf("the lesson on %s: sent %s", name, body)
				}
			}
		})
	}
}

func TestReload(t *testing.T) {
	run(t, "keeps the chosen model, a sibling's lessons and the connection", func(t *testing.T, b *bench) {
		b.options.Name = ""
		b.server.SetModels("first")
		b.server.Script(fake.Reply{}, fake.Fail(400, "", "image input is not supported"))
		for range 2 {
			b.mustAnswer(t, hello)
			synctest.Wait()
			if _, err := b.Sibling("blind").Generate(t.Context(), photo); err == nil {
				t.Error("the blind model took a photo")
			}
			synctest.Wait()
			b.server.SetModels("newer", "first")
			b.reload(func(*Options) {})
		}
		b.expectModels(t, "first", "blind", "first")
		if b.dials != 1 {
			t.Errorf("%d connections", b.dials)
		}
	})
	run(t, "leaves a running call its settings, and takes no cap from it", func(t *testing.T, b *bench) {
		refusal := fake.Fail(400, "", "Unknown field stream_options")
		release := make(chan struct{})
		refusal.Hold = release
		b.server.Script(refusal)
		old := b.Client
		go func() { _, _ = old.Generate(t.Context(), hello) }()
		synctest.Wait()
		b.reload(func(o *Options) { o.MaxTokens = 200 })
		close(release)
		synctest.Wait()
		b.mustAnswer(t, hello)
		retry, next := b.server.Await(1), b.server.Await(2)
		if capOf(retry) != 100 || capOf(next) != 200 || strings.Contains(next.Body, "stream_options") {
			t.Errorf("sent %s\nthen %s", retry.Body, next.Body)
		}
	})
}

func TestManyReloadsLeaveNothingBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pool Pool
		for i := range 100 {
			name := fmt.Sprint(i)
			client := pool.Renew(Options{Name: name}, Options{APIKey: name})[0]
			client.remember(name, dialect{})
			if len(pool.servers) != 2 || len(client.lessons) > 2 {
				t.Fatalf("reload %d keeps %d servers and %d lessons", i, len(pool.servers), len(client.lessons))
			}
			time.Sleep(lessonLife / 2)
		}
	})
}
