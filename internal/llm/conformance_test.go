package llm_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/llm"
	"lull/internal/llm/completions"
	"lull/internal/llm/responses"
	fake "lull/internal/testkit/fakemodel"
)

// These tests hold for every wire format.

var (
	formats = []llm.Format{completions.Format, responses.Format}

	lamp    = contract.ToolSpec{Name: "lamp", Parameters: `{"type":"object","properties":{"state":{"type":"string"},"level":{"type":"integer"}}}`}
	lampOn  = fake.ToolCall{Name: "lamp", Arguments: `{"state":"on"}`}
	request = contract.Prompt{System: "Be kind.", Turns: []contract.PromptTurn{{Text: "hello"}}, Tools: []contract.ToolSpec{lamp}}
)

type wire struct {
	*testing.T
	server  *fake.Server
	options llm.Options
	client  *llm.Client
	log     bytes.Buffer
}

func onEachWire(t *testing.T, name string, test func(w *wire)) {
	for _, format := range formats {
		t.Run(name+" on "+format.Name, func(t *testing.T) {
			w := &wire{T: t, server: fake.Start(t)}
			w.options = llm.Options{BaseURL: w.server.URL, Format: format, Name: "m", Log: slog.New(slog.NewTextHandler(&w.log, nil))}
			w.restart()
			test(w)
		})
	}
}

func (w *wire) restart() {
	w.client = llm.New(w.options)
	w.Cleanup(w.client.Close)
}

func (w *wire) answer(prompt contract.Prompt, replies ...fake.Reply) contract.Answer {
	w.Helper()
	w.server.Script(replies...)
	answer, err := w.client.Generate(w.Context(), prompt)
	if err != nil {
		w.Fatal(err)
	}
	return answer
}

func (w *wire) lastBody() string { return w.server.Await(len(w.server.Calls()) - 1).Body }

// after returns the request with an answer's calls and their results.
func after(prompt contract.Prompt, answer contract.Answer) contract.Prompt {
	for i := range answer.Calls {
		answer.Calls[i].Result = "done"
	}
	prompt.Turns = append(slices.Clip(prompt.Turns), contract.PromptTurn{Assistant: true, Text: answer.Text, Calls: answer.Calls})
	return prompt
}

func TestAWireCarriesAConversation(t *testing.T) {
	onEachWire(t, "text and usage", func(w *wire) {
		prompt, shown := request, ""
		prompt.Progress = func(soFar string) { shown = soFar }
		got := w.answer(prompt, fake.Reply{Thought: "hm", Text: "Hi <3", PromptTokens: 100})
		if got.Text != "Hi <3" || shown != got.Text || got.Cut || got.PromptTokens != 100 || got.Tokens != 100+fake.Tokens {
			w.Errorf("got %+v, showing %q", got, shown)
		}
	})
	onEachWire(t, "history and pictures, the text last", func(w *wire) {
		photo := contract.Image{MediaType: "image/png", Data: []byte("png")}
		w.answer(contract.Prompt{System: "s", Turns: []contract.PromptTurn{{Text: "a"}, {Assistant: true, Text: "b"}, {Preface: "[t] ", Text: "caption", Images: []contract.Image{photo, photo}}}})
		const want = "[{system s [] [] } {user a [] [] } {assistant b [] [] } {user [t] caption [data:image/png;base64,cG5n data:image/png;base64,cG5n] [] }]"
		if got := fmt.Sprint(w.server.Await(0).Messages); got != want || strings.LastIndex(w.lastBody(), "cG5n") > strings.Index(w.lastBody(), "caption") {
			w.Error(w.lastBody())
		}
	})
	onEachWire(t, "calls, and their reasoning through a restart", func(w *wire) {
		first := w.answer(request, fake.Reply{Thought: "first-thought", Text: "Both:", Calls: []fake.ToolCall{lampOn, {ID: "x", Name: "lamp"}}})
		if len(first.Calls) != 2 || first.Calls[0].Arguments != lampOn.Arguments || first.Calls[1].Arguments != "{}" {
			w.Fatal(first)
		}
		prompt := after(request, first)
		prompt = after(prompt, w.answer(prompt, fake.Reply{Thought: "second-thought", Calls: []fake.ToolCall{lampOn}}))
		w.restart()
		w.answer(prompt)
		body := w.lastBody()
		if at := strings.Index(body, "first-thought"); at < 0 || at > strings.Index(body, "second-thought") || len(w.server.Await(2).Results()) != 3 {
			w.Error(body)
		}
		w.options.Name = "other"
		w.restart()
		if w.answer(prompt); strings.Contains(w.lastBody(), "-thought") {
			w.Error("another model was given the reasoning")
		}
	})
	onEachWire(t, "stale reasoning costs only one answer its reasoning", func(w *wire) {
		prompt := after(request, w.answer(request, fake.Reply{Thought: "a-thought", Calls: []fake.ToolCall{lampOn}}))
		w.answer(prompt, fake.Fail(400, "invalid_encrypted_content", "It could not be verified."))
		without := w.lastBody()
		if w.answer(prompt); strings.Contains(without, "a-thought") || !strings.Contains(w.lastBody(), "a-thought") {
			w.Errorf("sent %s\nthen %s", without, w.lastBody())
		}
	})
	onEachWire(t, "a cut answer, and reasoning that needs more room", func(w *wire) {
		got := w.answer(request, fake.Reply{Thought: "hm", End: "length"}, fake.Reply{Text: "The dose is 1", Calls: []fake.ToolCall{lampOn}, End: "length"})
		if !got.Cut || got.Calls != nil || !strings.Contains(w.lastBody(), `tokens":32768`) {
			w.Errorf("got %+v for %s", got, w.lastBody())
		}
	})
}

func TestAWireClassifiesFailures(t *testing.T) {
	for name, test := range map[string]struct {
		reply  fake.Reply
		class  failure.Class
		remedy failure.Remedy
	}{
		"a stream that breaks off":   {fake.Reply{Text: "Hal", Calls: []fake.ToolCall{lampOn}, End: "none"}, failure.Retryable, failure.NoRemedy},
		"a fault in the stream":      {fake.Reply{Text: "Hal", End: "server_error"}, failure.Retryable, failure.NoRemedy},
		"a rate limit in the stream": {fake.Reply{End: "rate_limit_exceeded"}, failure.Retryable, failure.NoRemedy},
		"a refusal in the stream":    {fake.Reply{End: "invalid_prompt"}, failure.Permanent, failure.NoRemedy},
		"a bad image in the stream":  {fake.Reply{End: "image_too_large"}, failure.Adjust, failure.DropImages},
		"overflow in the stream":     {fake.Reply{End: "context_length_exceeded"}, failure.Adjust, failure.Shrink},
		"a filter":                   {fake.Reply{Text: "Hal", End: "content_filter"}, failure.Permanent, failure.NoRemedy},
		"only reasoning":             {fake.Reply{Thought: "hm"}, failure.Retryable, failure.NoRemedy},
		"no credit":                  {fake.Fail(429, "insufficient_quota", ""), failure.Permanent, failure.OtherModel},
		"a bad key":                  {fake.Fail(401, "invalid_api_key", ""), failure.Permanent, failure.OtherModel},
		"Ollama's lost question":     {fake.Fail(500, "", "no user query found in messages"), failure.Adjust, failure.Shrink},
		"no tools":                   {fake.Fail(400, "", "m does not support tools"), failure.Adjust, failure.DropTools},
		"a web page":                 {fake.Reply{Status: 200, Body: "<html>"}, failure.Permanent, failure.OtherModel},
		"an error with status 200":   {fake.Reply{Status: 200, Body: `{"error":{"code":401}}`}, failure.Permanent, failure.OtherModel},
	} {
		onEachWire(t, name, func(w *wire) {
			w.server.Respond(func(fake.Call) fake.Reply { return test.reply })
			prompt := request
			prompt.Turns = []contract.PromptTurn{{Images: []contract.Image{{MediaType: "image/png", Data: []byte("png")}}}}
			answer, err := w.client.Generate(w.Context(), prompt)
			if err == nil {
				w.Fatal(answer)
			}
			if got := failure.From(err, ""); got.Class != test.class || got.Remedy != test.remedy || answer.Text != "" || answer.Calls != nil {
				w.Errorf("got %+v and %#v", answer, got)
			}
		})
	}
}

func TestNoSettingIsDroppedInSilence(t *testing.T) {
	for refusal, want := range map[string]string{
		"Unsupported value: 'reasoning.effort' does not support 'high'":                 "refuses model.reasoning_effort",
		"Unsupported parameter: 'temperature' is only taken with reasoning effort none": "refuses model.temperature",
		"Function tools with reasoning_effort are not supported. Use /v1/responses":     "so it does not reason",
		"Invalid schema for function 'lamp'":                                            "the tool lamp is not offered",
	} {
		onEachWire(t, want, func(w *wire) {
			w.options.ReasoningEffort, w.options.Temperature = "high", new(0.5)
			w.restart()
			w.answer(request, fake.Fail(400, "", refusal))
			w.answer(request)
			left := w.client.Omissions(w.Context())
			if len(left) != 1 || !strings.Contains(left[0].What, want) || strings.Count(w.log.String(), want) != 1 || w.lastBody() == w.server.Await(0).Body {
				w.Errorf("left out %v, and logged %q", left, w.log.String())
			}
		})
	}
}

func TestHeadersAreSentAndKeptSecret(t *testing.T) {
	onEachWire(t, "in a refusal", func(w *wire) {
		w.options.Headers = map[string]string{"anthropic-workspace-id": "wrkspc-123"}
		w.restart()
		w.server.Script(fake.Fail(403, "", "No access to wrkspc-123."))
		_, err := w.client.Generate(w.Context(), request)
		if got := failure.From(err, ""); got.Detail != "No access to [secret]." || w.server.Await(0).Header.Get("Anthropic-Workspace-Id") != "wrkspc-123" {
			w.Errorf("%#v", got)
		}
	})
}

func TestACallInTheTextIsNeverShown(t *testing.T) {
	const call, on = `{"name":"lamp","arguments":{"state":"on"}}`, `lamp{"state":"on"}`
	for text, want := range map[string]string{
		"Sure.\n<tool_call>\n" + call + "\n</tool_call>":                                               "Sure. " + on,
		"<tool_call>[" + call + ", " + call + "]</tool_call>":                                          " " + on + on,
		"[TOOL_CALLS][" + call + "]":                                                                   " " + on,
		`<|python_tag|>{"name":"lamp","parameters":{"state":"on"}}`:                                    " " + on,
		`<function=lamp>{"state":"on"}</function>`:                                                     " " + on,
		"<function=lamp>\n<parameter=state>\n7\n</parameter><parameter=level>7</parameter></function>": ` lamp{"level":7,"state":"7"}`,
		`<function_calls><invoke name="lamp"><parameter name="state">on</parameter></invoke>`:          " " + on,
		call:                         " " + on,
		"I will. " + call:            "I will. " + on,
		"I will.\n" + call:           "I will. " + on,
		"```json\n" + call + "\n```": " " + on,

		// These cannot be read, so the model is asked again.
		`Sure. <tool_call>{"name":"lamp","argu`:    "again ",
		`[lamp(state="on")]`:                       "again ",
		"<|tool_call>call:lamp{state:on}":          "again ",
		"<function=lamp></function><function=lamp": "again ",

		// These are no calls.
		"Qwen writes <tool_call> first.":          "",
		`Qwen writes "<tool_call>" first.`:        "",
		"It is a function: lamp(state).":          "",
		"Write `<tool_call>{}` there.":            "",
		"Like so:\n```\n" + call + "\n```":        "",
		`{"name":"Ann","arguments":"many"}`:       "",
		"print(lamp)\n{not JSON}\nlamp (a light)": "",
	} {
		onEachWire(t, text, func(w *wire) {
			prompt, drafts := request, ""
			prompt.Progress = func(soFar string) { drafts += soFar }
			answer := w.answer(prompt, fake.Reply{Text: text}, fake.Reply{Text: "again"})
			var calls []string
			for _, c := range answer.Calls {
				calls = append(calls, c.Name+c.Arguments)
			}
			got := answer.Text + " " + strings.Join(calls, "")
			if want == "" && answer.Text != text || want != "" && (got != want || strings.Contains(drafts, "lamp")) {
				w.Errorf("got %q after the drafts %q", got, drafts)
			}
		})
	}
}
