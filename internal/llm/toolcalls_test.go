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
	afterLamp = contract.Prompt{System: hello.System, Turns: []contract.PromptTurn{
		hello.Turns[0], using(lampOn), {Assistant: true, Text: "It is on."}, {Text: "thanks"},
	}}
)

func using(calls ...contract.ToolCall) contract.PromptTurn {
	return contract.PromptTurn{Assistant: true, Calls: calls}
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
		"endless calls":    {fragments(fake.Finish("stop"), slices.Repeat([]string{call}, MaxCalls+1)...), failure.NoRemedy, 1},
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
			Turns:    []contract.PromptTurn{{Text: "hi"}, using(contract.ToolCall{Name: "a", Arguments: `{"a":"` + long + `"}`, Result: long})},
			Progress: func(soFar string) { shown = append(shown, soFar) },
		}
		answer, _ := b.mustUse(t, prompt, contract.ToolSpec{Name: "a", Description: long})
		if answer.Tokens/1000 != 4 || !slices.Equal(shown, []string{"", ""}) {
			t.Errorf("%d tokens, showing %q", answer.Tokens, shown)
		}
	})
}

func offering(prompt contract.Prompt, tools []contract.ToolSpec) contract.Prompt {
	prompt.Tools = tools
	return prompt
}
