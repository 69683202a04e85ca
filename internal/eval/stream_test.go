//go:build eval

package eval

import (
	"cmp"
	"encoding/json"
	"strings"
)

// tokens is what a server says that it has read and written. Prompt includes cached.
type tokens struct{ prompt, cached, written int }

// streamEvent has the fields of both wire formats.
type streamEvent struct {
	Type     string
	Delta    string
	Choices  []struct{ Delta struct{ Content string } }
	Usage    *usage
	Response struct{ Usage *usage }
}

type usage struct {
	Prompt        int          `json:"prompt_tokens"`
	Completion    int          `json:"completion_tokens"`
	PromptDetails usageDetails `json:"prompt_tokens_details"`
	Input         int          `json:"input_tokens"`
	Output        int          `json:"output_tokens"`
	InputDetails  usageDetails `json:"input_tokens_details"`
}

type usageDetails struct {
	Cached int `json:"cached_tokens"`
}

func readStream(stream string) (text string, used tokens) {
	var written strings.Builder
	for line := range strings.Lines(stream) {
		var event streamEvent
		if json.Unmarshal([]byte(strings.TrimPrefix(line, "data:")), &event) != nil {
			continue
		}
		if event.Type == "response.output_text.delta" {
			written.WriteString(event.Delta)
		}
		for _, choice := range event.Choices {
			written.WriteString(choice.Delta.Content)
		}
		if u := cmp.Or(event.Usage, event.Response.Usage); u != nil {
			used = tokens{u.Prompt + u.Input, u.PromptDetails.Cached + u.InputDetails.Cached, u.Completion + u.Output}
		}
	}
	return written.String(), used
}
