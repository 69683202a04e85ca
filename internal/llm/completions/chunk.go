package completions

import (
	"encoding/json"
	"strings"

	"lull/internal/llm"
)

// chunk is one event of a stream, or the whole body from a server that does not stream.
type chunk struct {
	Error   json.RawMessage
	Groq    struct{ Error json.RawMessage } `json:"x_groq"`
	Choices []struct {
		Error          json.RawMessage
		Delta, Message delta
		FinishReason   string `json:"finish_reason"`
	}
	Usage struct {
		Prompt     int64 `json:"prompt_tokens"`
		Completion int64 `json:"completion_tokens"`
		Total      int64 `json:"total_tokens"`
	}
}

func (x *exchange) Decode(data []byte) (llm.Event, error) {
	if string(data) == "[DONE]" { // some servers give no other sign of the end
		return llm.Event{End: llm.Finished}, nil
	}
	var c chunk
	if err := json.Unmarshal(data, &c); err != nil {
		return llm.Event{}, err
	}
	event := llm.Event{Error: c.complaint(), Tokens: max(c.Usage.Total, c.Usage.Prompt+c.Usage.Completion), PromptTokens: int(c.Usage.Prompt)}
	if event.Error != nil || len(c.Choices) == 0 {
		return event, nil
	}
	choice := &c.Choices[0]
	event.Started = true
	event.End = ending(choice.FinishReason)
	if !choice.Delta.empty() {
		x.take(&choice.Delta, &event)
	} else if !choice.Message.empty() {
		x.take(&choice.Message, &event)
	}
	return event, nil
}

func (c *chunk) complaint() json.RawMessage {
	switch {
	case llm.Present(c.Error):
		return c.Error
	case llm.Present(c.Groq.Error):
		return c.Groq.Error
	case len(c.Choices) > 0 && llm.Present(c.Choices[0].Error):
		return c.Choices[0].Error
	}
	return nil
}

func ending(reason string) llm.Ending {
	switch {
	case reason == "":
		return llm.NotEnded
	case reason == "length", reason == "model_length", reason == "max_tokens":
		return llm.ReachedCap
	case strings.HasPrefix(reason, "content_filter"):
		return llm.Filtered
	case reason == "error":
		return llm.Failed
	}
	return llm.Finished
}

func (x *exchange) take(d *delta, event *llm.Event) {
	event.Wrote = true
	event.Text = d.Content.text + d.Refusal
	event.ReasoningBytes = d.reasoningSize()
	if len(x.request.Tools) > 0 { // only a call carries an echo
		x.thoughts.add(d, x.request.Ollama)
	}
	for _, fragment := range d.Calls {
		if len(x.calls) > llm.MaxCalls {
			break
		}
		x.calls.add(fragment)
		event.CallBytes += len(fragment.Function.Name) + len(fragment.Function.Arguments) + len(fragment.Extra.Google.Signature)
	}
	event.CallsSoFar = len(x.calls)
}

type delta struct {
	Content          writing
	Refusal          string
	Reasoning        string
	ReasoningContent string          `json:"reasoning_content"`
	Details          json.RawMessage `json:"reasoning_details"`
	Calls            []callFragment  `json:"tool_calls"`
}

// reasoningSize counts the reasoning once, although some servers send it in two fields.
func (d *delta) reasoningSize() int {
	return max(len(d.Reasoning), len(d.ReasoningContent), d.Content.reasoningSize)
}

func (d *delta) empty() bool {
	return d.Content.text == "" && d.Refusal == "" && d.reasoningSize() == 0 && len(d.Calls) == 0 && !llm.Present(d.Details)
}

// writing is a string, or from Mistral a list of typed parts with the reasoning among them.
type writing struct {
	text          string
	reasoningSize int
}

func (w *writing) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &w.text)
	}
	var parts []struct {
		Type, Text string
		Thinking   writing
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		if part.Type == "text" || part.Type == "output_text" || part.Type == "" {
			w.text += part.Text
		} else {
			w.reasoningSize += len(part.Text) + len(part.Thinking.text)
		}
	}
	return err
}

// callFragment is a piece of a tool call, or all of one.
type callFragment struct {
	Index    *int
	ID       string
	Function struct {
		Name      string
		Arguments llm.Arguments
	}
	Extra callExtra `json:"extra_content"`
}
