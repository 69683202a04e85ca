package fakemodel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// Tokens is the usage reported with each answer made from Text.
const Tokens = 42

// Reply is what the server does with one call. The zero value echoes at once.
type Reply struct {
	Hold <-chan struct{} // send nothing until this is closed or the client hangs up

	Text  string     // the answer or transcript
	Calls []ToolCall // tools to ask for, after Text if there is any

	// These shape an answer from Text and Calls, on either wire.
	Thought      string // reasoning that comes first, and is wanted back with a call
	End          string // "length", "content_filter", "none" for a stream that breaks off, or an error's code
	PromptTokens int    // the prompt's part of the usage

	// Events replaces Text with these lines of a stream. Nothing is added, so
	// leaving out Finish makes a cut stream.
	Events []string
	Pace   time.Duration // the pause before each event
	Stall  bool          // after the events, stay silent until the client hangs up
	Reset  bool          // after the events, break the connection

	// Status, unless 0, replaces all of that with a plain response.
	Status int
	Body   string
	Header map[string]string
}

// Fail is a refusal in OpenAI's format.
func Fail(status int, code, message string) Reply {
	return Reply{Status: status, Body: fmt.Sprintf(`{"error":{"type":%s,"code":%[1]s,"message":%s}}`, quote(code), quote(message))}
}

// Delta is the event for a piece of text.
func Delta(text string) string {
	return `data: {"choices":[{"delta":{"content":` + quote(text) + `}}]}`
}

// Finish is the event that ends an answer, for a reason such as "stop" or "length".
func Finish(reason string) string {
	return `data: {"choices":[{"delta":{},"finish_reason":` + quote(reason) + `}]}`
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// write reports whether the client stayed.
func (reply Reply) write(w http.ResponseWriter, r *http.Request, call Call) bool {
	gone := r.Context().Done()
	if reply.Hold != nil {
		select {
		case <-reply.Hold:
		case <-gone:
			return false
		}
	}
	if reply.Status == 0 && call.File != "" {
		reply.Status, reply.Body = http.StatusOK, `{"text":`+quote(cmp.Or(reply.Text, call.Body))+`}`
	}
	if reply.Status != 0 {
		for name, value := range reply.Header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(reply.Status)
		fmt.Fprint(w, reply.Body)
		return true
	}
	if reply.Text == "" && len(reply.Calls) == 0 && reply.Thought == "" {
		reply.Text = "echo: " + withoutStamp(call.Last())
	}
	if reply.Events == nil && call.Responses {
		reply.Events = reply.responseEvents()
	} else if reply.Events == nil {
		reply.Events = reply.chatEvents()
	}
	return reply.stream(w, gone)
}

// withoutStamp drops the line with the time that a burst begins with.
func withoutStamp(burst string) string {
	first, rest, _ := strings.Cut(burst, "\n")
	if strings.HasPrefix(first, "[") && (strings.Contains(first, "day 20") || len(first) == len("[15:04]") && first[3] == ':') {
		return rest
	}
	return burst
}

func (reply Reply) chatEvents() (events []string) {
	if reply.Thought != "" {
		events = append(events, `data: {"choices":[{"delta":{"reasoning_content":`+quote(reply.Thought)+`}}]}`)
	}
	events = append(events, Delta(reply.Text))
	reason := "stop"
	for i, toolCall := range reply.Calls {
		events, reason = append(events, toolCall.Events(i)...), "tool_calls"
	}
	switch reply.End {
	case "none":
		return events
	case "", "length", "content_filter":
		usage := fmt.Sprintf(`data: {"choices":[],"usage":{"prompt_tokens":%d,"total_tokens":%d}}`, reply.PromptTokens, reply.PromptTokens+Tokens)
		return append(events, Finish(cmp.Or(reply.End, reason)), usage, "data: [DONE]")
	}
	return append(events, "data: "+Fail(0, reply.End, "").Body)
}

func (reply Reply) stream(w http.ResponseWriter, gone <-chan struct{}) bool {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range reply.Events {
		if reply.Pace > 0 {
			select {
			case <-time.After(reply.Pace):
			case <-gone:
				return false
			}
		}
		fmt.Fprint(w, event, "\n\n")
		_ = http.NewResponseController(w).Flush()
	}
	if reply.Reset {
		panic(http.ErrAbortHandler)
	}
	if reply.Stall {
		<-gone
	}
	return !reply.Stall
}
