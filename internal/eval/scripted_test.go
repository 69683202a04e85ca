//go:build eval

package eval

import (
	"encoding/json"
	"fmt"
	"net/http"

	"lull/internal/testkit/fakemodel"
)

// scripted is one response that the proxy gives in the model's place: a text, or else a tool call.
type scripted struct {
	cue             string // only a request that holds this gets it
	text            string
	tool, arguments string
}

func (s setUp) script() (script []scripted) {
	if s.Tool != "" {
		script = append(script, scripted{cue: s.Say, tool: s.Tool, arguments: s.Arguments})
	}
	if s.Reply != "" {
		script = append(script, scripted{cue: s.Say, text: s.Reply})
	}
	return script
}

func (s scripted) write(w http.ResponseWriter, call *modelCall) {
	events := s.completionsEvents()
	if call.isResponses() {
		events = s.responsesEvents()
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		fmt.Fprint(w, event, "\n\n")
	}
}

func (s scripted) completionsEvents() []string {
	const done = "data: [DONE]"
	if s.tool == "" {
		return []string{fakemodel.Delta(s.text), fakemodel.Finish("stop"), done}
	}
	call := fakemodel.ToolCall{Name: s.tool, Arguments: s.arguments}
	return append(call.Events(0), fakemodel.Finish("tool_calls"), done)
}

func (s scripted) responsesEvents() (events []string) {
	add := func(kind, members string) {
		events = append(events, fmt.Sprintf("event: %s\ndata: {\"type\":%[1]q,%s}", kind, members))
	}
	const (
		call    = `{"type":"function_call","id":"fc_setup","call_id":"call_setup","status":"completed","name":%s,"arguments":%s}`
		message = `{"type":"message","id":"msg_setup","role":"assistant","status":"completed","content":[{"type":"output_text","text":%s}]}`
	)
	item := fmt.Sprintf(call, quote(s.tool), quote(s.arguments))
	if s.tool == "" {
		item = fmt.Sprintf(message, quote(s.text))
		add("response.output_text.delta", `"item_id":"msg_setup","output_index":0,"delta":`+quote(s.text))
	}
	add("response.output_item.done", `"output_index":0,"item":`+item)
	add("response.completed", `"response":{"status":"completed","output":[`+item+`]}`)
	return events
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}
