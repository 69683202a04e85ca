package responses

import (
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/internal/llm"
	fake "lull/internal/testkit/fakemodel"
)

// The tests that hold for every wire are in package llm.

var (
	hello = contract.Prompt{System: "Be kind.", Turns: []contract.PromptTurn{{Text: "hello"}}, Tools: []contract.ToolSpec{{Name: "lamp"}}}

	completed = fake.Event("response.completed", `"response":{"status":"completed"}`)
	lampCall  = item("done", `2,"item":{"type":"function_call","call_id":"c","name":"lamp","arguments":"{}"}`)
)

func item(stage, rest string) string {
	return fake.Event("response.output_item."+stage, `"output_index":`+rest)
}

func delta(kind, place, text string) string {
	return fake.Event("response."+kind+".delta", `"output_index":`+place+`,"delta":`+text)
}

func start(t *testing.T) (*llm.Client, *fake.Server) {
	server := fake.Start(t)
	client := llm.New(llm.Options{BaseURL: server.URL, Format: Format, Name: "m", ReasoningEffort: "low"})
	t.Cleanup(client.Close)
	return client, server
}

func TestAnswers(t *testing.T) {
	const message = `{"type":"message","content":[{"type":"output_text","text":"Hi"}]}`
	stream := func(events ...string) fake.Reply { return fake.Reply{Events: append(events, completed)} }
	for want, replies := range map[string][]fake.Reply{
		"Hi": {
			stream(delta("output_text", "0", `"H"`), delta("novelty", "0", `{"a":1}`), delta("output_text", "0", `"i"`), item("done", `0,"item":`+message)),
			stream(delta("refusal", "0", `"Hi"`)),
			stream(item("done", `0,"item":`+message)),
			{Events: []string{fake.Event("response.completed", `"response":{"output":[`+message+`]}`), "data: [DONE]"}},
			{Status: 200, Body: `{"status":"completed","error":null,"output":[` + message + `]}`},
		},
		"Hi\n\nHo": {stream(delta("output_text", "0", `"Hi"`), delta("output_text", "1", `"Ho"`))},
		"":         {stream(delta("output_text", "0", `"Hi"`), fake.Event("error", `"code":"server_error","message":"Oh."`))},
	} {
		client, server := start(t)
		server.Script(replies...)
		for i := range replies {
			if got, err := client.Generate(t.Context(), hello); got.Text != want || (err != nil) != (want == "") {
				t.Errorf("reply %d: got %q and %v, want %q", i, got.Text, err, want)
			}
		}
	}
}

func TestReasoningAndCommentaryGoBackUnseen(t *testing.T) {
	client, server := start(t)
	server.Script(fake.Reply{Events: []string{
		item("added", `0,"item":{"type":"reasoning","id":"rs_1","encrypted_content":"sea"}`),
		item("done", `0,"item":{"type":"reasoning","id":"rs_1","encrypted_content":"sealed","content":[{"type":"reasoning_text","text":"hm"}]}`),
		item("added", `1,"item":{"type":"message","phase":"commentary"}`),
		delta("output_text", "1", `"Looking."`),
		item("done", `1,"item":{"type":"message","phase":"commentary","content":[{"type":"output_text","text":"Looking."}]}`),
		lampCall, completed,
	}})
	answer, err := client.Generate(t.Context(), hello)
	if err != nil || answer.Text != "" {
		t.Fatal(answer, err)
	}
	next := hello
	next.Turns = []contract.PromptTurn{hello.Turns[0], {Assistant: true, Calls: answer.Calls}}
	if _, err := client.Generate(t.Context(), next); err != nil {
		t.Fatal(err)
	}
	sent := server.Await(1)
	want := `{"tools":[{"type":"function","name":"lamp","parameters":{"type":"object","properties":{}},"strict":false}],` +
		`"model":"m","max_output_tokens":8192,"stream":true,"store":false,"reasoning":{"effort":"low"},"include":["reasoning.encrypted_content"],` +
		`"instructions":"Be kind.","input":[{"type":"message","role":"user","content":[{"type":"input_text","text":"hello"}]},` +
		`{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"sealed"},` +
		`{"type":"message","role":"assistant","phase":"commentary","content":[{"type":"output_text","text":"Looking."}]},` +
		`{"type":"function_call","call_id":"ID","name":"lamp","arguments":"{}"},{"type":"function_call_output","call_id":"ID","output":"(no output)"}]}`
	if got := strings.ReplaceAll(sent.Body, sent.Messages[2].Calls[0].ID, "ID"); got != want {
		t.Errorf("sent %s\nwant %s", got, want)
	}
}

func TestReasoningThatIsTooLongToKeepCostsNoCall(t *testing.T) {
	client, server := start(t)
	server.Script(fake.Reply{Thought: strings.Repeat("x", llm.MaxEcho+1), Calls: []fake.ToolCall{{Name: "lamp"}}})
	answer, err := client.Generate(t.Context(), hello)
	if err != nil || len(answer.Calls) != 1 || answer.Calls[0].Echo != "" {
		t.Errorf("got %.200v and %v", answer, err)
	}
}
