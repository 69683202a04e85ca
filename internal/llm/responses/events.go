package responses

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"lull/bot/contract"
	"lull/internal/llm"
)

// event is one event of a stream, or the whole body from a server that does not stream.
type event struct {
	Type     string
	Place    int `json:"output_index"`
	Delta    string
	Item     output
	Response response
	response
}

type response struct {
	Status     string
	Error      json.RawMessage
	Incomplete struct{ Reason string } `json:"incomplete_details"`
	Output     []output
	Usage      struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	}
}

// output is one item that the model wrote.
type output struct {
	Type, ID, Phase, Name string
	CallID                string `json:"call_id"`
	Arguments             llm.Arguments
	Content, Summary      []part
	Sealed                string `json:"encrypted_content"`
}

func (o output) text() string {
	var text strings.Builder
	for _, p := range o.Content {
		text.WriteString(p.Text + p.Refusal)
	}
	return text.String()
}

// progress is what is known of a message that is being written.
type progress struct{ isCommentary, hasBegun bool }

var errNoResponse = errors.New("neither an event nor a response")

func (x *exchange) Decode(data []byte) (got llm.Event, _ error) {
	var e event
	err := json.Unmarshal(data, &e)
	if _, oddField := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !oddField { // an event that lull skips may have any shape
		return got, err
	}
	switch e.Type {
	case "error":
		return llm.Event{Error: data}, nil
	case "response.output_item.added":
		x.message(e.Place).isCommentary = e.Item.Phase == commentary
	case "response.output_text.delta", "response.refusal.delta":
		x.write(x.message(e.Place), e.Delta, &got)
	case "response.reasoning_text.delta", "response.reasoning_summary_text.delta":
		got.ReasoningBytes = len(e.Delta)
	case "response.function_call_arguments.delta": // a sign of life; the whole call comes later
	case "response.output_item.done":
		x.finish(e.Place, e.Item, &got)
	case "response.completed", "response.incomplete", "response.failed":
		e.Response.Status = strings.TrimPrefix(e.Type, "response.")
		x.end(e.Response, &got)
	case "":
		if e.Status == "" && !llm.Present(e.Error) {
			return got, errNoResponse
		}
		x.end(e.response, &got)
	default:
		return got, nil
	}
	got.Started, got.Wrote, got.CallsSoFar = got.Error == nil, true, len(x.calls)
	return got, nil
}

func (x *exchange) message(place int) *progress {
	place = min(max(place, 0), 2*llm.MaxCalls) // so that a broken server cannot fill the memory
	if x.messages[place] == nil {
		x.messages[place] = &progress{}
	}
	return x.messages[place]
}

// write counts commentary as reasoning, since it is no part of the answer.
func (x *exchange) write(m *progress, text string, got *llm.Event) {
	switch {
	case text == "":
		return
	case m.isCommentary:
		got.ReasoningBytes += len(text)
	case x.wroteText && !m.hasBegun:
		got.Text += "\n\n" + text
	default:
		got.Text += text
	}
	m.hasBegun = true
	x.wroteText = x.wroteText || !m.isCommentary
}

// finish takes a whole item. Only then are its sealed reasoning and its arguments sure to be complete.
func (x *exchange) finish(place int, item output, got *llm.Event) {
	x.itemsDone++
	switch item.Type {
	case "message":
		m, text := x.message(place), item.text()
		if !m.hasBegun {
			m.isCommentary = item.Phase == commentary
			x.write(m, text, got)
		}
		if m.isCommentary && text != "" {
			x.ahead.add(assistantMessage(text, commentary), len(text))
		}
	case "reasoning":
		got.ReasoningBytes++   // it shows that the model reasons, however little of that is sent
		if item.Sealed != "" { // the server has stored nothing, so the ID alone would be refused
			x.ahead.add(input{Type: item.Type, ID: item.ID, Summary: []part{}, Sealed: item.Sealed}, len(item.Sealed))
		}
	case "function_call":
		call := contract.ToolCall{ID: item.CallID, Name: item.Name, Arguments: string(item.Arguments), Echo: x.ahead.encode(x.request.EchoOwner)}
		x.calls, x.ahead = append(x.calls, call), echo{}
		got.CallBytes += len(call.Name) + len(call.Arguments) + len(call.Echo)
	}
}

func (x *exchange) end(r response, got *llm.Event) {
	got.Tokens, got.PromptTokens = r.Usage.Input+r.Usage.Output, int(r.Usage.Input)
	if llm.Present(r.Error) {
		got.Error = r.Error
		return
	}
	if x.itemsDone == 0 {
		for place, item := range r.Output {
			x.finish(place, item, got)
		}
	}
	switch cmp.Or(r.Incomplete.Reason, r.Status) {
	case "completed":
		got.End = llm.Finished
	case "max_output_tokens":
		got.End = llm.ReachedCap
	case "content_filter":
		got.End = llm.Filtered
	default:
		got.End = llm.Failed
	}
}

func (x *exchange) Calls() []contract.ToolCall { return x.calls }
