package llm

import (
	"slices"
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/bot/failure"
	fake "lull/internal/testkit/fakemodel"
)

var (
	lamp      = contract.ToolSpec{Name: "lamp", Description: "Switches the lamp.", Parameters: `{"type":"object","properties":{"state":{"type":"string"}}}`}
	lampOn    = contract.ToolCall{ID: "call_1", Name: "lamp", Arguments: `{"state":"on"}`, Result: "done"}
	afterLamp = contract.Prompt{System: hello.System, Turns: []contract.Turn{
		hello.Turns[0], using(lampOn), {Assistant: true, Text: "It is on."}, {Text: "thanks"},
	}}
)

func using(calls ...contract.ToolCall) contract.Turn {
	return contract.Turn{Assistant: true, Calls: calls}
}

func (b *bench) mustUse(t *testing.T, prompt contract.Prompt, tools ...contract.ToolSpec) (contract.Answer, []contract.ToolCall) {
	t.Helper()
	answer, err := b.Generate(t.Context(), offering(prompt, tools))
	calls := answer.Calls
	if err != nil {
		t.Fatal(err)
	}
	return answer, calls
}

// fragments streams each piece of a call in an event of its own. Single quotes stand for double ones.
func fragments(finish string, pieces ...string) (reply fake.Reply) {
	for _, piece := range pieces {
		reply.Events = append(reply.Events, deltaOf(`"tool_calls":[{`+strings.ReplaceAll(piece, "'", `"`)+`}]`))
	}
	reply.Events = append(reply.Events, finish)
	return reply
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
			_, calls := b.mustUse(t, hello, lamp)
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

func TestNoCallsFromAFailedResponse(t *testing.T) {
	const call = `'id':'1','function':{'name':'lamp','arguments':'{}'}`
	refuse := func(status int, message string) fake.Reply {
		return fake.Fail(status, "invalid_request_error", message)
	}
	groq := fake.Fail(400, "tool_use_failed", "Failed to call a function: image schema prompt is too long")
	for name, test := range map[string]struct {
		reply    fake.Reply
		remedy   failure.Remedy
		requests int
	}{
		"cut stream":       {fragments("", call), failure.NoRemedy, 1},
		"error":            {fragments(fake.Finish("error"), call), failure.NoRemedy, 1},
		"length":           {fragments(fake.Finish("length"), call), failure.NoRemedy, 2},
		"endless calls":    {fragments(fake.Finish("stop"), slices.Repeat([]string{call}, maxCalls+1)...), failure.NoRemedy, 1},
		"Ollama's blank":   {events(fake.Finish("stop")), failure.NoRemedy, 1},
		"Groq's 400":       {groq, failure.NoRemedy, 2},
		"Groq, mid-stream": {fragments("data: "+groq.Body, call), failure.NoRemedy, 2},
		"Groq, no tools":   {refuse(400, "`tool calling` is not supported with this model"), failure.DropTools, 1},
		"Ollama":           {refuse(400, "gemma3 does not support tools"), failure.DropTools, 1},
		"OpenRouter":       {refuse(404, "No endpoints found that support tool use"), failure.DropTools, 1},
		"vLLM":             {refuse(400, `"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set`), failure.DropTools, 1},
		"llama.cpp":        {refuse(500, "tools param requires --jinja flag"), failure.DropTools, 1},
		"an unknown field": {refuse(400, "Unrecognized request argument supplied: tools"), failure.DropTools, 1},
	} {
		run(t, name, func(t *testing.T, b *bench) {
			b.server.Respond(func(fake.Call) fake.Reply { return test.reply })
			answer, err := b.Generate(t.Context(), offering(hello, []contract.ToolSpec{lamp}))
			calls := answer.Calls
			class := map[failure.Remedy]failure.Class{failure.NoRemedy: failure.Retryable, failure.DropTools: failure.Adjust}[test.remedy]
			if got := classified(t, err, class, test.remedy); calls != nil || len(b.server.Calls()) != test.requests {
				t.Errorf("got %v and %v after %d requests", calls, got, len(b.server.Calls()))
			}
		})
	}
	run(t, "nor without tools", func(t *testing.T, b *bench) {
		b.server.Script(fake.Reply{Text: "hi", Calls: []fake.ToolCall{{Name: "lamp"}}})
		if answer, calls := b.mustUse(t, hello); answer.Text != "hi" || calls != nil || strings.Contains(b.server.Await(0).Body, "tool") {
			t.Errorf("got %+v, %v", answer, calls)
		}
	})
}

func TestCallsShowProgressAndCost(t *testing.T) {
	run(t, "by estimate", func(t *testing.T, b *bench) {
		long := strings.Repeat("x", 3000)
		b.server.Script(fragments(fake.Finish("stop"), `'id':'1','function':{'name':'a'}`, `'function':{'arguments':'`+long+`'}`))
		var shown []string
		prompt := contract.Prompt{
			Turns:    []contract.Turn{{Text: "hi"}, using(contract.ToolCall{Name: "a", Arguments: `{"a":"` + long + `"}`, Result: long})},
			Progress: func(soFar string) { shown = append(shown, soFar) },
		}
		answer, _ := b.mustUse(t, prompt, contract.ToolSpec{Name: "a", Description: long})
		if answer.Tokens/1000 != 4 || !slices.Equal(shown, []string{"", ""}) {
			t.Errorf("%d tokens, showing %q", answer.Tokens, shown)
		}
	})
}

// The fake server itself refuses orphans, bad IDs, broken arguments and a user's message after a result.
func TestReplay(t *testing.T) {
	run(t, "of an awkward history", func(t *testing.T, b *bench) {
		awkward := contract.ToolCall{Name: "1 a.b", Arguments: `["no object"]`}
		b.mustUse(t, contract.Prompt{Turns: []contract.Turn{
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
			"user:a", "assistant:", on, on, "tool:done", "tool:done", "assistant:Also:", "_1_a_b{}", "b{}", "tool:" + noResult, "tool:" + noResult,
			"assistant:" + noReply, "user:b", "assistant:", on, "tool:done",
		}
		if !slices.Equal(got, want) {
			t.Errorf("sent %q", got)
		}
	})
	run(t, "extends the earlier request", func(t *testing.T, b *bench) {
		b.mustUse(t, contract.Prompt{System: hello.System, Turns: afterLamp.Turns[:2]}, lamp)
		b.mustUse(t, afterLamp, lamp)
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
	plain, long := deltaOf(call+"}]"), strings.Repeat("x", maxEcho)
	for name, test := range map[string]struct {
		events []string
		want   string
	}{
		"Gemini":     {[]string{deltaOf(call + `,"extra_content":{"google":{"thought_signature":"S"}}}]`)}, `"extra_content":{"google":{"thought_signature":"S"}}`},
		"DeepSeek":   {[]string{deltaOf(`"reasoning_content":"h"`), deltaOf(`"reasoning_content":"m"`), plain}, `"reasoning_content":"hm"`},
		"too long":   {[]string{deltaOf(`"reasoning_content":"` + long + `"`), plain}, `"reasoning_content":"` + long[:maxEcho/2] + `"`},
		"OpenRouter": {[]string{detail(`"text":"h"`), detail(`"text":"m"`), detail(`"signature":"S"`), plain}, `"reasoning_details":[{"type":"reasoning.text","index":0,"text":"hm","signature":"S"}]`},
	} {
		run(t, name, func(t *testing.T, b *bench) {
			b.server.Script(events(append(test.events, fake.Finish("stop"))...))
			_, calls := b.mustUse(t, hello, lamp)
			prompt := contract.Prompt{Turns: []contract.Turn{{Text: "hello"}, using(calls...)}}
			b.mustUse(t, prompt, lamp)
			if _, err := b.Sibling("other").Generate(t.Context(), prompt); err != nil {
				t.Fatal(err)
			}
			b.server.Script(fake.Fail(400, "", "property 'reasoning_content' is unsupported"))
			b.mustUse(t, prompt, lamp)
			b.mustUse(t, prompt, lamp)
			for i, want := range []bool{false, true, false, true, false, false} {
				if body := b.server.Await(i).Body; strings.Contains(body, test.want) != want || len(calls[0].Echo) > maxEcho {
					t.Errorf("request %d: %.900s", i, body)
				}
			}
		})
	}
	run(t, "Groq's reasoning is not echoed", func(t *testing.T, b *bench) {
		b.server.Script(events(deltaOf(`"reasoning":"hm"`), plain, fake.Finish("stop")))
		if _, calls := b.mustUse(t, hello, lamp); calls[0].Echo != "" {
			t.Error(calls)
		}
	})
}

func offering(prompt contract.Prompt, tools []contract.ToolSpec) contract.Prompt {
	prompt.Tools = tools
	return prompt
}
