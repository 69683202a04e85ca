package completions

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/internal/llm"
	fake "lull/internal/testkit/fakemodel"
)

const key = "sk-S3CRET"

var hello = contract.Prompt{System: "Be kind.", Turns: []contract.PromptTurn{{Text: "hello"}}}

var (
	lamp      = contract.ToolSpec{Name: "lamp", Description: "Switches the lamp.", Parameters: `{"type":"object","properties":{"state":{"type":"string"}}}`}
	lampOn    = contract.ToolCall{ID: "call_1", Name: "lamp", Arguments: `{"state":"on"}`, Result: "done"}
	afterLamp = contract.Prompt{System: hello.System, Turns: []contract.PromptTurn{
		hello.Turns[0], using(lampOn), {Assistant: true, Text: "It is on."}, {Text: "thanks"},
	}}
)

func using(calls ...contract.ToolCall) contract.PromptTurn {
	return contract.PromptTurn{Assistant: true, Calls: calls}
}

type bench struct {
	*llm.Client
	server  *fake.Server
	options llm.Options
}

// run gives the test a client and its server.
func run(t *testing.T, name string, test func(*testing.T, *bench)) {
	t.Run(name, func(t *testing.T) {
		b := &bench{server: fake.Start(t)}
		b.options = llm.Options{BaseURL: b.server.URL, Format: Format, Name: "m", APIKey: key, MaxTokens: 100}
		b.Client = llm.New(b.options)
		t.Cleanup(func() { b.Close() })
		test(t, b)
	})
}

func (b *bench) mustAnswer(t *testing.T, prompt contract.Prompt, tools ...contract.ToolSpec) contract.Answer {
	t.Helper()
	prompt.Tools = tools
	answer, err := b.Generate(t.Context(), prompt)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func events(lines ...string) fake.Reply { return fake.Reply{Events: lines} }

// deltaOf is the event for a delta with these fields.
func deltaOf(fields string) string { return `data: {"choices":[{"delta":{` + fields + `}}]}` }

// fragments streams each piece of a call in an event of its own. Single quotes stand for double ones.
func fragments(finish string, pieces ...string) (reply fake.Reply) {
	for _, piece := range pieces {
		reply.Events = append(reply.Events, deltaOf(`"tool_calls":[{`+strings.ReplaceAll(piece, "'", `"`)+`}]`))
	}
	reply.Events = append(reply.Events, finish)
	return reply
}

func TestRequest(t *testing.T) {
	run(t, "plain", func(t *testing.T, b *bench) {
		answer, call := b.mustAnswer(t, hello), b.server.Await(0)
		want := `{"model":"m","max_tokens":100,"stream":true,"stream_options":{"include_usage":true},` +
			`"messages":[{"role":"system","content":"Be kind."},{"role":"user","content":"hello"}]}`
		if call.Body != want || call.Header.Get("Authorization") != "Bearer "+key || !reflect.DeepEqual(answer, contract.Answer{Text: "echo: hello", Tokens: fake.Tokens}) {
			t.Errorf("sent %+v, got %+v", call, answer)
		}
	})
	run(t, "history, images and temperature", func(t *testing.T, b *bench) {
		b.options.Temperature = new(0.0)
		b.Client = llm.New(b.options)
		image, url := contract.Image{MediaType: "image/png", Data: []byte("png")}, "data:image/png;base64,cG5n"
		b.mustAnswer(t, contract.Prompt{Turns: []contract.PromptTurn{
			{Images: []contract.Image{image}}, {Assistant: true, Text: "\"a\"\n\x00\xff"}, {Text: "b", Images: []contract.Image{image, image}},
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
}

func TestAnswers(t *testing.T) {
	hi, stop := fake.Delta("hi"), fake.Finish("stop")
	for name, reply := range map[string]fake.Reply{
		"null content and error": events(`data: {"error":null,"choices":[{"delta":{"content":null},"finish_reason":null}]}`, hi, stop),
		"no finish_reason":       events(hi, "data: [DONE]"),
		"typed parts":            events(deltaOf(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]}]`), deltaOf(`"content":[{"type":"text","text":"hi"}]`), stop),
		"refusal":                events(`data: {"choices":[{"delta":{"refusal":"hi"},"finish_reason":"stop"}]}`),
		"reasoning beside it":    events(`data: {"choices":[{"delta":{"reasoning":"a","reasoning_content":"a"}}]}`, hi, stop),
	} {
		run(t, name, func(t *testing.T, b *bench) {
			b.server.Script(reply)
			if answer := b.mustAnswer(t, hello); answer.Text != "hi" || answer.Tokens == 0 || answer.Cut {
				t.Errorf("got %+v", answer)
			}
		})
	}
}

func TestCallsOnTheWire(t *testing.T) {
	const (
		a, b     = `'function':{'name':'a','arguments':'{}'}`, `'function':{'name':'b','arguments':'{}'}`
		open     = `'function':{'name':'a','arguments':'{'}`
		closing  = `'function':{'arguments':'}'}`
		whole    = `{"choices":[{"message":{"content":null,"tool_calls":[{"id":"1","function":{"name":"a","arguments":"{}"}},{"id":"2","function":{"name":"b"}}]}}]}`
		one, two = "a{}", "a{} b{}"
	)
	done := fake.Finish("tool_calls")
	for name, test := range map[string]struct {
		reply fake.Reply
		want  string
	}{
		"in fragments":          {fake.Use("lamp", `{"é":1}`), `lamp{"é":1}`},
		"interleaved":           {fragments(done, `'index':0,'id':'1',`+open, `'index':1,'id':'2','function':{'name':'b','arguments':'{'}`, `'index':0,`+closing, `'index':1,`+closing), two},
		"first index above 0":   {fragments(done, `'index':1,'id':'1',`+open, `'index':1,`+closing), one},
		"no index":              {fragments(done, `'id':'1',`+open, closing, `'id':'2',`+b), two},
		"stuck index":           {fragments(done, `'index':0,'id':'1',`+a, `'index':0,'id':'2',`+a), "a{} a{}"},
		"stuck index, no ID":    {fragments(fake.Finish("stop"), `'index':0,'id':'',`+a, `'index':0,'id':'',`+a, `'index':0,'id':'',`+b), "a{} a{} b{}"},
		"one ID for all":        {fragments(done, `'index':0,'id':'1',`+a, `'index':1,'id':'1',`+b), two},
		"ID and name repeated":  {fragments(done, `'index':0,'id':'1',`+open, `'index':0,'id':'1','function':{'name':'a','arguments':'}'}`), one},
		"arguments as object":   {fragments(done, `'id':'1','function':{'name':'a','arguments':{'x':1}}`), `a{"x":1}`},
		"empty arguments":       {fragments(done, `'id':'1','function':{'name':'a','arguments':''}`, `'id':'2','function':{'name':'b','arguments':null}`), two},
		"broken arguments":      {fragments(done, `'id':'1',`+open), "a{"},
		"no finish_reason":      {fragments("data: [DONE]", `'id':'1',`+a), one},
		"not streamed":          {fake.Reply{Status: 200, Body: whole}, two},
		"cut by the cap":        {events(fake.Delta("Wait."), fragments("", `'id':'1',`+a).Events[0], fake.Finish("length")), ""},
		"an empty list of them": {events(deltaOf(`"content":"hi","tool_calls":[]`), done), ""},
	} {
		run(t, name, func(t *testing.T, b *bench) {
			b.server.Script(test.reply)
			calls := b.mustAnswer(t, hello, lamp).Calls
			got, ids := []string{}, map[string]bool{"": true}
			for _, call := range calls {
				got, ids[call.ID] = append(got, call.Name+call.Arguments), true
			}
			if strings.Join(got, " ") != test.want || len(ids) != len(calls)+1 {
				t.Errorf("got %+v", calls)
			}
		})
	}
}

// The fake server itself refuses orphans, bad IDs, broken arguments and a user's message after a result.
func TestReplay(t *testing.T) {
	run(t, "of an awkward history", func(t *testing.T, b *bench) {
		awkward := contract.ToolCall{Name: "1 a.b", Arguments: `["no object"]`}
		b.mustAnswer(t, contract.Prompt{Turns: []contract.PromptTurn{
			{Text: "a"}, using(lampOn, lampOn), {Assistant: true, Text: "Also:", Calls: []contract.ToolCall{awkward, {Name: "b", Arguments: "{"}}},
			{Text: "b"}, using(lampOn),
		}}, lamp)
		call := b.server.Await(0)
		var got []string
		for _, m := range call.Messages {
			got = append(got, m.Role+":"+m.Text)
			for _, past := range m.Calls {
				got = append(got, past.Name+past.Arguments)
			}
		}
		const on = `lamp{"state":"on"}`
		want := []string{
			"user:a", "assistant:", on, on, "tool:done", "tool:done", "assistant:Also:", "_1_a_b{}", "b{}", "tool:(no output)", "tool:(no output)",
			"assistant:" + noReply, "user:b", "assistant:", on, "tool:done",
		}
		if !slices.Equal(got, want) {
			t.Errorf("sent %q", got)
		}
	})
	run(t, "extends the earlier request", func(t *testing.T, b *bench) {
		b.mustAnswer(t, contract.Prompt{System: hello.System, Turns: afterLamp.Turns[:2]}, lamp)
		b.mustAnswer(t, afterLamp, lamp)
		if first, second := b.server.Await(0).Body, b.server.Await(1).Body; !strings.HasPrefix(second, strings.TrimSuffix(first, "]}")) {
			t.Errorf("sent %s\nthen %s", first, second)
		}
	})
}

func TestEcho(t *testing.T) {
	const call = `"tool_calls":[{"id":"1","function":{"name":"lamp","arguments":"{}"}`
	detail := func(fields string) string {
		return deltaOf(`"reasoning_details":[{"type":"reasoning.text","index":0,` + fields + `}]`)
	}
	plain, long := deltaOf(call+"}]"), strings.Repeat("x", llm.MaxEcho)
	for name, test := range map[string]struct {
		events []string
		want   string
	}{
		"Gemini":     {[]string{deltaOf(call + `,"extra_content":{"google":{"thought_signature":"S"}}}]`)}, `"extra_content":{"google":{"thought_signature":"S"}}`},
		"DeepSeek":   {[]string{deltaOf(`"reasoning_content":"h"`), deltaOf(`"reasoning_content":"m"`), plain}, `"reasoning_content":"hm"`},
		"too long":   {[]string{deltaOf(`"reasoning_content":"` + long + `"`), plain}, `"reasoning_content":"` + long[:llm.MaxEcho/2] + `"`},
		"OpenRouter": {[]string{detail(`"text":"h"`), detail(`"text":"m"`), detail(`"signature":"S"`), plain}, `"reasoning_details":[{"type":"reasoning.text","index":0,"text":"hm","signature":"S"}]`},
	} {
		run(t, name, func(t *testing.T, b *bench) {
			b.server.Script(events(append(test.events, fake.Finish("stop"))...))
			calls := b.mustAnswer(t, hello, lamp).Calls
			prompt := contract.Prompt{Turns: []contract.PromptTurn{{Text: "hello"}, using(calls...)}}
			b.mustAnswer(t, prompt, lamp)
			if _, err := b.Sibling("other").Generate(t.Context(), prompt); err != nil {
				t.Fatal(err)
			}
			b.server.Script(fake.Fail(400, "", "property 'reasoning_content' is unsupported"))
			b.mustAnswer(t, prompt, lamp)
			b.mustAnswer(t, prompt, lamp)
			for i, want := range []bool{false, true, false, true, false, false} {
				if body := b.server.Await(i).Body; strings.Contains(body, test.want) != want || len(calls[0].Echo) > llm.MaxEcho {
					t.Errorf("request %d: %.900s", i, body)
				}
			}
		})
	}
	run(t, "a signature keeps its call's ID", func(t *testing.T, b *bench) {
		b.server.Script(events(deltaOf(`"reasoning_details":[{"type":"reasoning.encrypted","id":"1","data":"D"}]`), plain, fake.Finish("stop")))
		b.mustAnswer(t, contract.Prompt{Turns: []contract.PromptTurn{{Text: "hello"}, using(b.mustAnswer(t, hello, lamp).Calls...)}}, lamp)
		sent := b.server.Await(1)
		if !strings.Contains(sent.Body, `"reasoning.encrypted","id":"`+sent.Messages[1].Calls[0].ID+`"`) {
			t.Error(sent.Body)
		}
	})
	run(t, "Ollama gets its reasoning back", func(t *testing.T, b *bench) {
		b.server.Serve("/api/ps", `{"models":[]}`)
		b.Context(t.Context())
		b.server.Script(events(deltaOf(`"reasoning":"hm"`), plain, fake.Finish("stop")))
		b.mustAnswer(t, contract.Prompt{Turns: []contract.PromptTurn{{Text: "hello"}, using(b.mustAnswer(t, hello, lamp).Calls...)}}, lamp)
		if body := b.server.Await(1).Body; !strings.Contains(body, `"reasoning":"hm"`) {
			t.Error(body)
		}
	})
	run(t, "Groq's reasoning is not echoed", func(t *testing.T, b *bench) {
		b.server.Script(events(deltaOf(`"reasoning":"hm"`), plain, fake.Finish("stop")))
		if calls := b.mustAnswer(t, hello, lamp).Calls; calls[0].Echo != "" {
			t.Error(calls)
		}
	})
}

func TestReasoningIsKeptOnlyAsFarAsAnEchoHolds(t *testing.T) {
	piece := strings.Repeat("hm ", 1000)
	for name, d := range map[string]delta{
		"field":   {ReasoningContent: piece},
		"details": {Details: []byte(`[{"type":"reasoning.text","text":"` + piece + `"}]`)},
	} {
		var kept thoughts
		for range 10 * llm.MaxEcho / len(piece) {
			kept.add(&d, false)
		}
		if len(kept.reasoning) > 2*llm.MaxEcho || kept.details != nil {
			t.Errorf("%s: %d bytes and %d blocks are held", name, len(kept.reasoning), len(kept.details))
		}
	}
}
