package llm

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	fake "lull/internal/testkit/fakemodel"
)

var onlyReasoning = events(fake.Delta("<think>hm"), fake.Finish("length"))

func TestCuresAreRemembered(t *testing.T) {
	refuse := func(message string) fake.Reply { return fake.Fail(400, "invalid_request_error", message) }
	const lasting, brief = failure.Permanent, failure.Retryable
	for name, test := range map[string]struct {
		refusal fake.Reply
		sign    string // of the cure, in the request
		inVain  failure.Class
	}{
		"cap's name":       {refuse("'max_tokens' is not supported"), `"max_completion_tokens":100,`, lasting},
		"roles":            {refuse("Conversation roles must alternate"), `[{"role":"user","content":"Be kind.\n\nhello"}`, lasting},
		"roles, 500":       {fake.Fail(500, "", "Conversation roles must alternate"), `[{"role":"user"`, lasting},
		"usage":            {fake.Fail(422, "", "Unknown field stream_options"), `"stream":true,"messages"`, lasting},
		"a configured cap": {onlyReasoning, `"max_tokens":100,"stream":true,"stream_options":{"include_usage":true},"reasoning_effort":"none"`, brief},
		"OpenAI's tools":   {refuse("Function tools with reasoning_effort are not supported for gpt-5.6"), `"reasoning_effort":"none"`, failure.Adjust},
		"Gemini":           {refuse("Function call is missing a thought_signature in functionCall parts"), `"extra_content":{"google":{"thought_signature":"skip_thought_signature_validator"}}`, lasting},
		"DeepSeek":         {refuse("The reasoning_content in the thinking mode must be passed back to the API"), `"content":"It is on.","reasoning_content":" "`, lasting},
		"Kimi":             {refuse("thinking is enabled but reasoning_content is missing in assistant tool call message"), `}}],"reasoning_content":" "`, lasting},
	} {
		run(t, name, func(t *testing.T, b *bench) {
			b.server.Script(test.refusal)
			answer, _ := b.mustUse(t, afterLamp, lamp)
			b.mustUse(t, afterLamp, lamp)
			time.Sleep(lessonLife)
			b.mustUse(t, afterLamp, lamp)
			for i, want := range []bool{false, true, true, false} {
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
			_, err := b.Generate(t.Context(), offering(afterLamp, []contract.ToolSpec{lamp}))
			if got := failure.From(err, ""); got.Class != test.inVain || len(b.server.Calls()) != 2 {
				t.Errorf("%#v after %d requests", got, len(b.server.Calls()))
			}
			if accepted := test.refusal.Status == 0; b.lessons["m"].expired() == accepted {
				t.Errorf("remembering %+v", b.lessons)
			}
		})
	}
}

func capOf(call fake.Call) int {
	var request struct {
		Cap int `json:"max_tokens"`
	}
	_ = json.Unmarshal([]byte(call.Body), &request) // the server has read it
	return request.Cap
}

func TestDefaultCapAdapts(t *testing.T) {
	type server func(limit int) fake.Reply
	below := func(need int, reply fake.Reply) server {
		return func(limit int) fake.Reply { return map[bool]fake.Reply{true: reply}[limit < need] }
	}
	above := func(most, status int, message string) server {
		return func(limit int) fake.Reply {
			return map[bool]fake.Reply{true: fake.Fail(status, "", message)}[limit > most]
		}
	}
	raised, lowered := []int{8192, 32768, 32768}, []int{8192, 4096, 1024, 1024}
	for name, test := range map[string]struct {
		server server
		caps   []int // over two answers
	}{
		"enough":            {below(5000, onlyReasoning), []int{8192, 8192}},
		"only reasoning":    {below(9000, onlyReasoning), raised},
		"OpenAI's 400":      {below(9000, fake.Fail(400, "", "Could not finish the message because max_tokens or model output limit was reached")), raised},
		"cut by reasoning":  {below(9000, events(deltaOf(`"reasoning":"hm"`), fake.Delta("hi"), fake.Finish("length"))), []int{8192, 32768}},
		"cut by rambling":   {below(9000, events(fake.Delta("hi"), fake.Finish("length"))), []int{8192, 8192}},
		"a small window":    {above(4000, 400, "This model's maximum context length is 4096 tokens (9 in the messages, 8192 in the completion)"), lowered},
		"tokens per minute": {above(4000, 413, "Request too large for model on tokens per minute"), lowered},
		"little credit":     {above(4000, 402, "This request requires more credits, or fewer max_tokens"), lowered},
		"a model's own cap": {above(4096, 400, "max_tokens is too large: 8192"), []int{8192, 4096, 4096}},
	} {
		run(t, name, func(t *testing.T, b *bench) {
			b.options.MaxTokens = 0
			b.server.Respond(func(call fake.Call) fake.Reply { return test.server(capOf(call)) })
			b.mustAnswer(t, afterLamp)
			b.mustAnswer(t, afterLamp)
			var got []int
			for _, call := range b.server.Calls() {
				got = append(got, capOf(call))
			}
			if !slices.Equal(got, test.caps) {
				t.Errorf("asked with %v", got)
			}
		})
	}
	run(t, "a prompt that is too long anyway teaches nothing", func(t *testing.T, b *bench) {
		b.options.MaxTokens = 0
		b.server.Script(slices.Repeat([]fake.Reply{fake.Fail(400, "context_length_exceeded", "")}, 3)...)
		_, err := b.Generate(t.Context(), hello)
		_ = classified(t, err, failure.Adjust, failure.Shrink)
		if b.mustAnswer(t, hello); capOf(b.server.Await(3)) != defaultCap {
			t.Error(b.server.Await(3).Body)
		}
	})
	run(t, "a cap that can be neither raised nor kept ends the call", func(t *testing.T, b *bench) {
		b.options.MaxTokens = 0
		b.server.Respond(func(call fake.Call) fake.Reply {
			if capOf(call) > defaultCap {
				return fake.Fail(400, "", "max_tokens is too large")
			}
			return onlyReasoning
		})
		_, err := b.Generate(t.Context(), hello)
		if got := classified(t, err, failure.Retryable, failure.NoRemedy); !strings.Contains(got.Summary, "model.max_tokens") {
			t.Error(got)
		}
	})
}

func TestCutAnswerIsMarked(t *testing.T) {
	run(t, "and a configured cap holds", func(t *testing.T, b *bench) {
		b.server.Script(events(fake.Delta("<think>hm</think>The dose is 1"), fake.Finish("length")))
		cut, whole := b.mustAnswer(t, hello), b.mustAnswer(t, hello)
		if !cut.Cut || cut.Text != "The dose is 1" || whole.Cut || capOf(b.server.Await(1)) != 100 {
			t.Errorf("got %+v, then %+v", cut, whole)
		}
	})
}

func TestRefusedEffortIsLeftOut(t *testing.T) {
	for _, message := range []string{`"llama3.2" does not support thinking`, "Unrecognized request argument supplied: reasoning_effort"} {
		run(t, message, func(t *testing.T, b *bench) {
			b.options.ReasoningEffort = "low"
			b.server.Script(fake.Fail(400, "", message))
			b.mustAnswer(t, hello)
			b.mustAnswer(t, hello)
			for i, want := range []bool{true, false, false} {
				if body := b.server.Await(i).Body; strings.Contains(body, `"reasoning_effort":"low"`) != want {
					t.Errorf("request %d: %s", i, body)
				}
			}
		})
	}
}

func TestOnlyABlindModelIsSparedImages(t *testing.T) {
	for message, requests := range map[string]int{"image input is not supported": 1, "Invalid image data": 2} {
		run(t, fmt.Sprint(requests), func(t *testing.T, b *bench) {
			b.server.Script(fake.Fail(400, "", message), fake.Fail(400, "", message))
			for range 2 {
				_, err := b.Generate(t.Context(), photo)
				_ = classified(t, err, failure.Adjust, failure.DropImages)
			}
			if got := len(b.server.Calls()); got != requests {
				t.Errorf("%d requests", got)
			}
		})
	}
}
