package llm

import (
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	fake "lull/internal/testkit/fakemodel"
)

const (
	noneLoaded = `{"models":[]}`
	loaded     = `{"models":[{"name":"m:latest","context_length":32768}]}`
)

func TestEachServerTellsItsContext(t *testing.T) {
	list := func(fields string) string {
		return `{"data":[{"id":"other","max_model_len":7},{"id":"m",` + fields + `}]}`
	}
	for name, test := range map[string]struct {
		path, body string
		want       int
	}{
		"OpenRouter":          {"/v1/models", list(`"context_length":9000,"top_provider":{"context_length":8000}`), 8000},
		"OpenRouter, a null":  {"/v1/models", list(`"context_length":9000,"top_provider":{"context_length":null}`), 9000},
		"Groq":                {"/v1/models", list(`"context_window":8000`), 8000},
		"vLLM":                {"/v1/models", list(`"max_model_len":8000`), 8000},
		"llama.cpp, any name": {"/v1/models", `{"data":[{"id":"a.gguf","meta":{"n_ctx":8000,"n_ctx_train":99999}}]}`, 8000},
		"llama.cpp's props":   {"/props", `{"default_generation_settings":{"n_ctx":8000}}`, 8000},
		"LM Studio":           {"/api/v1/models", `{"models":[{"key":"m","max_context_length":99999,"loaded_instances":[{"config":{"context_length":8000}}]}]}`, 8000},
		"Ollama":              {"/api/ps", loaded, 32768},
		"Ollama, not loaded":  {"/api/ps", noneLoaded, 4096},
		"an odd field":        {"/v1/models", list(`"context_length":"large"`), 0},
	} {
		run(t, name, func(t *testing.T, b *bench) {
			b.server.Serve(test.path, test.body)
			if got := b.ContextTokens(t.Context()); got != test.want {
				t.Error(got)
			}
		})
	}
	for address, test := range map[string]struct{ path, body string }{
		"http://api.anthropic.com/v1":                            {"/v1/models/m", `{"max_input_tokens":8000}`},
		"http://generativelanguage.googleapis.com/v1beta/openai": {"/v1beta/models/m", `{"inputTokenLimit":8000}`},
	} {
		run(t, address, func(t *testing.T, b *bench) {
			b.options.BaseURL, b.transport.Proxy = address, nil // every connection leads to the fake
			b.server.Serve(test.path, test.body)
			if got := b.ContextTokens(t.Context()); got != 8000 {
				t.Error(got)
			}
		})
	}
}

func TestOllama(t *testing.T) {
	run(t, "is asked again after its first answer, and not believed once it has unloaded the model", func(t *testing.T, b *bench) {
		b.server.Serve("/api/ps", noneLoaded)
		b.server.Serve("/api/show", `{"parameters":"num_ctx    2048\nstop  \"x\"","model_info":{"llama.context_length":131072}}`)
		got := [3]int{b.ContextTokens(t.Context())}
		b.server.Serve("/api/ps", loaded)
		b.mustAnswer(t, hello)
		got[1] = b.ContextTokens(t.Context())
		b.server.Serve("/api/ps", noneLoaded)
		time.Sleep(2 * profileLife)
		if got[2] = b.ContextTokens(t.Context()); got != [3]int{2048, 32768, 32768} {
			t.Error(got)
		}
	})
	run(t, "gets the model's own sampling, and no picture that the model cannot see", func(t *testing.T, b *bench) {
		b.server.Serve("/api/ps", loaded)
		b.server.Serve("/api/show", `{"parameters":"temperature    0.6","capabilities":["completion"]}`)
		b.Context(t.Context())
		if b.mustAnswer(t, hello); !strings.Contains(b.server.Await(0).Body, `"temperature":0.6,"top_p":0.9`) {
			t.Error(b.server.Await(0).Body)
		}
		_, err := b.Generate(t.Context(), photo)
		_ = classified(t, err, failure.Adjust, failure.DropImages)
	})
	run(t, "has no model chosen that only stands for one elsewhere", func(t *testing.T, b *bench) {
		b.options.Name = ""
		b.server.Serve("/api/ps", noneLoaded)
		b.server.Serve("/api/show", `{"remote_host":"https://ollama.com"}`)
		_, err := b.Generate(t.Context(), hello)
		_ = classified(t, err, failure.Permanent, failure.OtherModel)
		if names, _ := b.ChatModels(t.Context()); len(names)+len(b.server.Calls()) > 0 {
			t.Error(names, b.server.Calls())
		}
	})
}

func TestAServerIsAskedAgainAfterAFailure(t *testing.T) {
	run(t, "since it may have been restarted", func(t *testing.T, b *bench) {
		b.server.Serve("/props", `{"default_generation_settings":{"n_ctx":8000}}`)
		b.Context(t.Context())
		b.server.Serve("/props", `{"default_generation_settings":{"n_ctx":2000}}`)
		time.Sleep(time.Minute)
		before := b.ContextTokens(t.Context())
		b.server.Script(fake.Fail(400, "exceed_context_size_error", ""))
		_, _ = b.Generate(t.Context(), hello)
		if after := b.ContextTokens(t.Context()); before != 8000 || after != 2000 {
			t.Error(before, after)
		}
	})
}

func TestATemplateWithoutToolsIsNoSecret(t *testing.T) {
	run(t, "on llama.cpp", func(t *testing.T, b *bench) {
		b.server.Serve("/props", `{"chat_template_caps":{"supports_tools":false,"supports_tool_calls":false}}`)
		b.Context(t.Context())
		_, err := b.Generate(t.Context(), offering(hello, []contract.ToolSpec{lamp}))
		_ = classified(t, err, failure.Adjust, failure.DropTools)
	})
}
