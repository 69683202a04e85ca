package fakemodel

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// ToolCall is a request to run a tool, in a reply or in a prompt.
type ToolCall struct {
	ID              string // in a reply, empty makes a new one each time, as a real model does
	Name, Arguments string
}

// Use is a reply that asks for one tool.
func Use(tool, arguments string) Reply {
	return Reply{Calls: []ToolCall{{Name: tool, Arguments: arguments}}}
}

// Events streams the call, at this index of its response, with its arguments in two pieces.
func (c ToolCall) Events(index int) []string {
	const event = `data: {"choices":[{"delta":{"tool_calls":[{"index":%d,%s}]}}]}`
	arguments := []rune(c.Arguments)
	first, second := string(arguments[:len(arguments)/2]), string(arguments[len(arguments)/2:])
	id := cmp.Or(c.ID, "call_"+rand.Text())
	return []string{
		fmt.Sprintf(event, index, fmt.Sprintf(`"id":%s,"type":"function","function":{"name":%s,"arguments":%s}`, quote(id), quote(c.Name), quote(first))),
		fmt.Sprintf(event, index, fmt.Sprintf(`"function":{"arguments":%s}`, quote(second))),
	}
}

// Results returns the tools' results since the user's last message.
func (c Call) Results() (results []string) {
	for _, message := range c.Messages {
		switch message.Role {
		case "user":
			results = nil
		case "tool":
			results = append(results, message.Text)
		}
	}
	return results
}

type wireCall struct {
	ID       string
	Function struct{ Name, Arguments string }
}

// checkToolCalls refuses what any of the real servers refuses.
func checkToolCalls(messages []Message) error {
	const idLength = 9
	var open []string
	used := map[string]bool{}
	for i, message := range messages {
		answered := slices.Index(open, message.CallID)
		switch {
		case message.Role == "tool" && answered < 0:
			return errors.New("a result answers no call")
		case message.Role == "tool":
			open = slices.Delete(open, answered, answered+1)
		case len(open) > 0:
			return errors.New("a message stands between a call and its result")
		case message.Role == "user" && i > 0 && messages[i-1].Role == "tool":
			return errors.New("unexpected role 'user' after role 'tool'")
		}
		for _, call := range message.Calls {
			if len(call.ID) != idLength || used[call.ID] || !json.Valid([]byte(call.Arguments)) {
				return fmt.Errorf("call %q has a bad or repeated ID, or broken arguments", call.ID)
			}
			open, used[call.ID] = append(open, call.ID), true
		}
	}
	if len(open) > 0 {
		return errors.New("a call has no result")
	}
	return nil
}
