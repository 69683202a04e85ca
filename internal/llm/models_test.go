package llm

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot/failure"
	fake "lull/internal/testkit/fakemodel"
)

var noSuchModel = fake.Fail(404, "model_not_found", "")

func (b *bench) expectModels(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, call := range b.server.Calls() {
		got = append(got, call.Model)
	}
	if !slices.Equal(got, want) {
		t.Errorf("asked %q, want %q", got, want)
	}
}

type choices map[string]string

func (c choices) Chosen(server string) string { return c[server] }
func (c choices) Choose(server, model string) { c[server] = model }

func TestChoosingAModel(t *testing.T) {
	choosing := func(name string, preferred []string, test func(*testing.T, *bench)) {
		run(t, name, func(t *testing.T, b *bench) {
			b.options.Name, b.options.Preferred = "", preferred
			test(t, b)
			if b.Name() != "default" {
				t.Errorf("the name became %s", b.Name())
			}
		})
	}
	abc := []string{"a", "b", "c"}
	choosing("none", nil, func(t *testing.T, b *bench) {
		b.server.SetModels()
		_, err := b.Generate(t.Context(), hello)
		if got := classified(t, err, failure.Permanent, failure.OtherModel); !strings.Contains(got.Summary, "ollama pull") {
			t.Error(got)
		}
	})
	choosing("the only one, whatever its name", nil, func(t *testing.T, b *bench) {
		b.server.SetModels("/home/watts/vanguard.gguf")
		b.mustAnswer(t, hello)
		b.expectModels(t, "/home/watts/vanguard.gguf")
	})
	choosing("the first that chats, until it is removed", nil, func(t *testing.T, b *bench) {
		b.server.SetModels("nomic-embed-text:latest", "big:120b-cloud", "glm:cloud", "a:latest", "b")
		b.mustAnswer(t, hello)
		b.server.SetModels("only-embed", "c")
		b.server.Script(noSuchModel)
		b.mustAnswer(t, hello)
		b.expectModels(t, "a:latest", "a:latest", "c")
	})
	choosing("the same after a failure and a restart, whatever was pulled since", nil, func(t *testing.T, b *bench) {
		b.options.Choices = choices{}
		b.server.SetModels("old")
		b.mustAnswer(t, hello)
		b.server.SetModels("new", "old")
		b.server.Script(fake.Fail(401, "", ""))
		_, _ = b.Generate(t.Context(), hello)
		b.mustAnswer(t, hello)
		b.chosen, b.kept = Listing{}, ""
		b.mustAnswer(t, hello)
		b.expectModels(t, "old", "old", "old", "old")
	})
	choosing("past any that are listed but gone", nil, func(t *testing.T, b *bench) {
		b.server.SetModels(abc...)
		b.server.Script(noSuchModel, noSuchModel)
		b.mustAnswer(t, hello)
		b.expectModels(t, abc...)
	})
	choosing("no dear one in place of the preferred", abc, func(t *testing.T, b *bench) {
		b.server.SetModels("gpt-9-pro", "gpt-9-codex-mini", "gpt-9-mini-tts")
		_, err := b.Generate(t.Context(), hello)
		_ = classified(t, err, failure.Permanent, failure.OtherModel)
		b.server.SetModels("gpt-9-pro", "gpt-9-luna")
		b.mustAnswer(t, hello)
		b.expectModels(t, "gpt-9-luna")
	})
	choosing("the first preferred, until its shutdown", abc, func(t *testing.T, b *bench) {
		b.server.SetModels("other", "c", "b")
		b.server.SetShutdown("b", time.Now().AddDate(0, 0, 2).Format(time.DateOnly))
		b.mustAnswer(t, hello)
		time.Sleep(72 * time.Hour)
		b.mustAnswer(t, hello)
		b.expectModels(t, "b", "c")
	})
	choosing("past one that is listed but gone", abc, func(t *testing.T, b *bench) {
		b.server.SetModels(abc...)
		b.server.Script(noSuchModel)
		b.mustAnswer(t, hello)
		b.mustAnswer(t, hello)
		b.expectModels(t, "a", "b", "b")
	})
	choosing("all are gone", abc, func(t *testing.T, b *bench) {
		b.server.SetModels(abc...)
		b.server.Script(noSuchModel, noSuchModel, noSuchModel)
		_, err := b.Generate(t.Context(), hello)
		_ = classified(t, err, failure.Permanent, failure.OtherModel)
		b.mustAnswer(t, hello)
		b.expectModels(t, "a", "b", "c", "a")
	})
	choosing("speech without a preferred one", abc, func(t *testing.T, b *bench) {
		b.server.SetModels("chat", "whisper-9")
		if _, err := b.Transcribe(t.Context(), "a.ogg", []byte("a")); err != nil {
			t.Error(err)
		}
		b.expectModels(t, "whisper-9")
	})
}

func TestKeyThatMayNotList(t *testing.T) {
	b := &bench{server: &fake.Server{}}
	routes := http.NewServeMux()
	routes.Handle("POST /", b.server)
	routes.HandleFunc("GET /", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	server := httptest.NewServer(routes)
	defer server.Close()
	b.Client = New(Options{BaseURL: server.URL + "/v1", Format: TestedFormat, Preferred: []string{"a", "b"}})
	defer b.Close()
	b.server.Script(noSuchModel)
	b.mustAnswer(t, hello)
	b.expectModels(t, "a", "b")
}

func TestSibling(t *testing.T) {
	run(t, "shares the server and keeps its lessons", func(t *testing.T, b *bench) {
		b.server.Script(fake.Fail(500, "", "image input is not supported"))
		for range 2 {
			_, err := b.Sibling("blind").Generate(t.Context(), photo)
			_ = classified(t, err, failure.Adjust, failure.DropImages)
		}
		b.mustAnswer(t, photo)
		b.expectModels(t, "blind", "m")
	})
}

func TestShutdownDates(t *testing.T) {
	day := time.Date(2027, 1, 14, 0, 0, 0, 0, time.UTC)
	for value, want := range map[string]time.Time{
		`"2027-01-14"`: day, `"2027-01-14T00:00:00Z"`: day, "1799884800": day, "null": {}, "0": {}, "": {}, `"soon"`: {},
	} {
		if got := readDate([]byte(value)); !got.Equal(want) {
			t.Errorf("%s is %v", value, got)
		}
	}
}
