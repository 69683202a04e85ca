package fakemodel

import "testing"

func TestOrphansAreRefused(t *testing.T) {
	user, result := Message{Role: "user"}, Message{Role: "tool", CallID: "abcdefghi"}
	call := Message{Role: "assistant", Calls: []ToolCall{{ID: result.CallID, Name: "lamp", Arguments: "{}"}}}
	if err := checkToolCalls([]Message{user, call, result, {Role: "assistant"}, user}); err != nil {
		t.Error(err)
	}
	for name, messages := range map[string][]Message{
		"no result":           {user, call},
		"no call":             {user, result},
		"late result":         {user, call, user, result},
		"two results":         {user, call, result, result},
		"repeated ID":         {user, call, result, call, result},
		"user after a result": {user, call, result, user},
	} {
		if checkToolCalls(messages) == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}
