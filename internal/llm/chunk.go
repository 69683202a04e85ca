package llm

import "encoding/json"

// chunk is one event of a stream, or the whole body from a server that does not stream.
type chunk struct {
	envelope
	Groq    envelope `json:"x_groq"`
	Choices []struct {
		envelope
		Delta, Message delta
		FinishReason   string `json:"finish_reason"`
	}
	Usage struct {
		Prompt     int64 `json:"prompt_tokens"`
		Completion int64 `json:"completion_tokens"`
		Total      int64 `json:"total_tokens"`
	}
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
	return d.Content.text == "" && d.Refusal == "" && d.reasoningSize() == 0 && len(d.Calls) == 0 && !present(d.Details)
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
		Arguments arguments
	}
	Extra callExtra `json:"extra_content"`
}

// arguments is JSON inside a string, or from some servers the JSON itself.
type arguments string

func (a *arguments) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(a)) != nil {
		*a = arguments(data)
	}
	return nil
}
