package fakemodel

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

type responsesItem struct {
	Type, Role, ID, Name, Arguments, Output string

	CallID  string `json:"call_id"`
	Sealed  string `json:"encrypted_content"`
	Summary json.RawMessage
	Content []struct {
		Type, Text string
		Image      string `json:"image_url"`
	}
}

// readResponses reads a request to the Responses API as the messages of a chat. It refuses what OpenAI would refuse or keep.
func readResponses(r *http.Request) (Call, error) {
	var request struct {
		Model, Instructions string
		Store               *bool
		Input               []responsesItem
		Tools               []struct {
			Name   string
			Strict *bool
		}
	}
	body, err := io.ReadAll(r.Body)
	if err := errors.Join(err, json.Unmarshal(body, &request)); err != nil {
		return Call{}, err
	}
	if request.Store == nil || *request.Store {
		return Call{}, errors.New("the conversation would be stored")
	}
	call := Call{Model: request.Model, Body: string(body), Responses: true}
	for _, tool := range request.Tools {
		if tool.Strict == nil {
			return Call{}, errors.New("a tool would become strict")
		}
		call.Tools = append(call.Tools, tool.Name)
	}
	if request.Instructions != "" {
		call.Messages = []Message{{Role: "system", Text: request.Instructions}}
	}
	for _, item := range request.Input {
		if call.Messages, err = item.addTo(call.Messages); err != nil {
			return Call{}, err
		}
	}
	return call, checkToolCalls(call.Messages)
}

func (item responsesItem) addTo(messages []Message) ([]Message, error) {
	switch item.Type {
	case "reasoning":
		if item.ID == "" || item.Sealed == "" || item.Summary == nil || item.Content != nil {
			return nil, errors.New("a reasoning item is not as it was sent")
		}
		return messages, nil
	case "function_call_output":
		return append(messages, Message{Role: "tool", CallID: item.CallID, Text: item.Output}), nil
	case "function_call":
		if messages[len(messages)-1].Role != "assistant" {
			messages = append(messages, Message{Role: "assistant"})
		}
		last := &messages[len(messages)-1]
		last.Calls = append(last.Calls, ToolCall{item.CallID, item.Name, item.Arguments})
		return messages, nil
	}
	message := Message{Role: item.Role}
	for _, part := range item.Content {
		if (part.Type == "output_text") != (item.Role == "assistant") {
			return nil, fmt.Errorf("a message of the %s cannot hold %s", item.Role, part.Type)
		}
		message.Text += part.Text
		if part.Image != "" {
			message.Images = append(message.Images, part.Image)
		}
	}
	return append(messages, message), nil
}

// Event is an event of the Responses API, with these further fields.
func Event(kind, fields string) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\":%[1]q,%s}", kind, fields)
}

func (reply Reply) responseEvents() (events []string) {
	places := 0
	done := func(item string) {
		events = append(events, Event("response.output_item.done", fmt.Sprintf(`"output_index":%d,"item":{%s}`, places, item)))
		places++
	}
	if reply.Thought != "" {
		done(`"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":` + quote(reply.Thought))
	}
	if reply.Text != "" {
		events = append(events, Event("response.output_text.delta", fmt.Sprintf(`"output_index":%d,"delta":%s`, places, quote(reply.Text))))
		done(`"type":"message","role":"assistant","content":[{"type":"output_text","text":` + quote(reply.Text) + `}]`)
	}
	for _, c := range reply.Calls {
		id := cmp.Or(c.ID, "call_"+rand.Text())
		done(fmt.Sprintf(`"type":"function_call","id":"fc_1","call_id":%s,"name":%s,"arguments":%s`, quote(id), quote(c.Name), quote(c.Arguments)))
	}
	kind, fields := "response.failed", `"error":{"code":`+quote(reply.End)+`,"message":""}`
	switch reply.End {
	case "none":
		return events
	case "":
		kind, fields = "response.completed", `"error":null`
	case "length":
		kind, fields = "response.incomplete", `"incomplete_details":{"reason":"max_output_tokens"}`
	case "content_filter":
		kind, fields = "response.incomplete", `"incomplete_details":{"reason":"content_filter"}`
	}
	return append(events, Event(kind, fmt.Sprintf(`"response":{%s,"usage":{"input_tokens":%d,"output_tokens":%d}}`, fields, reply.PromptTokens, Tokens)))
}
