package cli

import (
	"context"
	"slices"
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/config"
	"lull/internal/llm"
	"lull/internal/testkit/fakemodel"
	"lull/internal/tool"
)

func TestDoctorWarnsOfAShutdown(t *testing.T) {
	server := fakemodel.Start(t)
	server.SetModels("old", "new")
	server.SetShutdown("old", "2999-01-14")
	for name, fix := range map[string]string{"old": "set model.name to another", "": "lull will then choose", "new": ""} {
		got := checkModel(t.Context(), &config.Config{}, "model", config.Endpoint{BaseURL: server.URL, Name: name})
		warned := strings.HasPrefix(got.Detail, "old at ") && strings.HasSuffix(got.Detail, "its shutdown date is 2999-01-14")
		if got.Failed || warned != (fix != "") || !strings.HasPrefix(got.Fix, fix) {
			t.Errorf("%q: %+v", name, got)
		}
	}
}

func TestDoctorExplainsALocalName(t *testing.T) {
	fault := &failure.Error{Class: failure.Retryable, Summary: "lookup desktop.local: no such host; " + llm.LocalNameHint}
	if fix := modelFix("model", fault, false); !strings.Contains(fix, "IP address in model.base_url") {
		t.Error(fix)
	}
}

func TestDoctorTriesToolsAndShowsTheContext(t *testing.T) {
	callsLamp := fakemodel.Use(lampTool.Name, `{"state":"on"}`)
	callsLamp.PromptTokens = 700
	for name, test := range map[string]struct {
		model     config.Model
		withTools fakemodel.Reply
		want      []string
	}{
		"a fit model": {withTools: callsLamp, want: []string{
			"ok      model tools: it called a tool", "ok      model context: 8192 tokens, from llama.cpp's settings; the instructions and 2 tools take about ",
		}},
		"one that only talks": {
			withTools: fakemodel.Reply{Events: []string{fakemodel.Delta("It"), fakemodel.Delta(" is on."), fakemodel.Finish("stop")}},
			want:      []string{"advice  model tools: it was offered a tool and asked to use it, and did not", "ok      model speed: it reads about "},
		},
		"one that refuses tools": {withTools: fakemodel.Fail(400, "", "Function tools with reasoning_effort are not supported"), want: []string{"advice  model tools: ", "set model.api: responses"}},
		"too large a setting":    {config.Model{ContextTokens: 32768}, callsLamp, []string{"advice  model context: 32768 tokens, from model.context_tokens", "the server has only 8192"}},
		"a refused setting":      {config.Model{Temperature: new(0.5)}, callsLamp, []string{"advice  model settings: the model refuses model.temperature"}},
	} {
		server := fakemodel.Start(t)
		server.Serve("/props", `{"default_generation_settings":{"n_ctx":8192}}`)
		server.Respond(func(call fakemodel.Call) fakemodel.Reply {
			switch {
			case strings.Contains(call.Body, `"temperature"`):
				return fakemodel.Fail(400, "", "Unsupported parameter: 'temperature'")
			case len(call.Tools) > 0:
				return test.withTools
			}
			return fakemodel.Reply{}
		})
		test.model.BaseURL = server.URL
		offer := func(context.Context) []tool.Tool {
			return []tool.Tool{{ToolSpec: contract.ToolSpec{Name: "a"}}, {ToolSpec: contract.ToolSpec{Name: "b"}}}
		}
		var out strings.Builder
		for _, finding := range modelChecks(&config.Config{Model: test.model}, offer)[0](t.Context()) {
			new(app).judge(finding).print(&out)
		}
		for _, want := range test.want {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s: no %q in\n%s", name, want, &out)
			}
		}
	}
}

func TestInitOffersOnlyChatModels(t *testing.T) {
	server := fakemodel.Start(t)
	server.SetModels("nomic-embed-text", "whisper-1", "qwen3:4b", "gpt-oss:120b-cloud", "gpt-image-2")
	if got := listModels(t.Context(), config.Endpoint{BaseURL: server.URL}); !slices.Equal(got, []string{"qwen3:4b"}) {
		t.Error(got)
	}
}
