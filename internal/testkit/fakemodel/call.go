package fakemodel

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
)

// Call is one request for a chat answer or a transcript.
type Call struct {
	Model    string
	Header   http.Header
	Body     string // the JSON, or the recording
	Messages []Message
	Tools    []string // the names offered
	File     string   // the recording's name; empty for a chat

	Responses bool // it came through that API

	end *ending
}

type ending struct {
	done      chan struct{}
	cancelled bool
}

// Message is one message of a prompt.
type Message struct {
	Role, Text string
	Images     []string   // data URLs
	Calls      []ToolCall // what an assistant asked for
	CallID     string     // the call that a tool's message answers
}

// Last is the text of the prompt's last message.
func (c Call) Last() string {
	if len(c.Messages) == 0 {
		return ""
	}
	return c.Messages[len(c.Messages)-1].Text
}

// Cancelled waits for the call to end, and reports whether the client hung up while the reply was held or paced.
func (c Call) Cancelled() bool {
	<-c.end.done
	return c.end.cancelled
}

func readChat(r *http.Request) (Call, error) {
	var request struct {
		Model    string
		Messages []struct {
			Role    string
			Content json.RawMessage
			Calls   []wireCall `json:"tool_calls"`
			CallID  string     `json:"tool_call_id"`
		}
		Tools []struct{ Function struct{ Name string } }
	}
	body, err := io.ReadAll(r.Body)
	if err := errors.Join(err, json.Unmarshal(body, &request)); err != nil {
		return Call{}, err
	}
	call := Call{Model: request.Model, Body: string(body)}
	for _, tool := range request.Tools {
		call.Tools = append(call.Tools, tool.Function.Name)
	}
	for _, sent := range request.Messages {
		message := Message{Role: sent.Role, CallID: sent.CallID}
		for _, c := range sent.Calls {
			message.Calls = append(message.Calls, ToolCall{ID: c.ID, Name: c.Function.Name, Arguments: c.Function.Arguments})
		}
		var parts []struct {
			Text  string
			Image *struct{ URL string } `json:"image_url"`
		}
		if json.Unmarshal(sent.Content, &parts) != nil {
			if err := json.Unmarshal(sent.Content, &message.Text); err != nil {
				return Call{}, err
			}
		}
		for _, part := range parts {
			message.Text += part.Text
			if part.Image != nil {
				message.Images = append(message.Images, part.Image.URL)
			}
		}
		call.Messages = append(call.Messages, message)
	}
	return call, checkToolCalls(call.Messages)
}

func readRecording(r *http.Request) (Call, error) {
	file, header, err := r.FormFile("file")
	if err != nil {
		return Call{}, err
	}
	audio, err := io.ReadAll(file)
	return Call{Model: r.FormValue("model"), Body: string(audio), File: header.Filename}, errors.Join(err, file.Close())
}
