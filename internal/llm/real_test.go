package llm

import (
	"encoding/json"
	"os"
	"testing"

	"lull/bot/contract"
)

// realToolModel is llama.cpp with a tiny model that calls lamp after a user's turn, and talks after a result.
func realToolModel(t *testing.T) *bench {
	url := os.Getenv("LULL_TEST_TOOL_MODEL_URL")
	if url == "" {
		const reason = "this test needs a real model server that calls a tool: set LULL_TEST_TOOL_MODEL_URL"
		if os.Getenv("LULL_TEST_REQUIRE_TOOLS") != "" {
			t.Fatal(reason)
		}
		t.Skip(reason)
	}
	b := &bench{Client: New(Options{BaseURL: url, Format: TestedFormat})}
	t.Cleanup(b.Close)
	return b
}

func TestRealModelCallsATool(t *testing.T) {
	b := realToolModel(t)
	// llama.cpp refuses each of these properties as it is written.
	awkward := contract.ToolSpec{Name: "awkward", Parameters: `{"properties":{"a":true,"b":{"type":"string","pattern":"x+"},"c":{"$ref":"#/gone"}}}`}
	answer, calls := b.mustUse(t, hello, lamp, awkward)
	var arguments struct{ State string }
	if len(calls) != 1 || calls[0].Name != "lamp" || json.Unmarshal([]byte(calls[0].Arguments), &arguments) != nil || arguments.State != "on" {
		t.Fatalf("got %+v and %+v", answer, calls)
	}
	if bad := b.recall(b.chosen.Name).badTools; bad != nil {
		t.Errorf("the server refused %v", bad)
	}
	calls[0].Result = "done"
	broken := contract.ToolCall{Name: "lamp", Arguments: `{"sta`, Result: "broken arguments"}
	answer, calls = b.mustUse(t, contract.Prompt{Turns: []contract.PromptTurn{hello.Turns[0], using(broken), using(calls...)}}, lamp, awkward)
	if answer.Text == "" || answer.Tokens == 0 || calls != nil {
		t.Errorf("after the result, got %+v and %+v", answer, calls)
	}
}

func TestRealServerRefusesOneSchema(t *testing.T) {
	b := realToolModel(t)
	unbalanced := contract.ToolSpec{Name: "unbalanced", Parameters: `{"properties":{"a":{"type":"string","pattern":"^[a$"}}}`}
	_, calls := b.mustUse(t, hello, unbalanced, lamp)
	if bad := b.recall(b.chosen.Name).badTools; len(calls) != 1 || len(bad) != 1 || bad[0].spec != unbalanced {
		t.Errorf("got %+v, leaving out %v", calls, bad)
	}
}
