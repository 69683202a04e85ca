// Package completions is the wire format of OpenAI's chat completions, which nearly every model server speaks.
package completions

import (
	"encoding/json"
	"slices"

	"lull/internal/llm"
)

type exchange struct {
	request  *llm.Request
	calls    callStream
	thoughts thoughts
}

// Format is this wire format.
var Format = llm.Format{Name: "chat", Open: func(request *llm.Request) llm.Exchange { return &exchange{request: request} }}

type body struct {
	Tools               []tool        `json:"tools,omitzero"`
	Model               string        `json:"model"`
	MaxTokens           int           `json:"max_tokens,omitzero"`
	MaxCompletionTokens int           `json:"max_completion_tokens,omitzero"`
	Stream              bool          `json:"stream"`
	StreamOptions       streamOptions `json:"stream_options,omitzero"`
	Temperature         *float64      `json:"temperature,omitzero"`
	TopP                *float64      `json:"top_p,omitzero"`
	ReasoningEffort     string        `json:"reasoning_effort,omitzero"`
	Messages            []message     `json:"messages"`
}

type streamOptions struct {
	IncludeUsage bool `json:"include_usage"`
}

type tool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitzero"`
	Parameters  json.RawMessage `json:"parameters"`
}

func (x *exchange) Encode() (route string, fields any) {
	r := x.request
	b := body{
		Model:           r.Model,
		Stream:          true,
		StreamOptions:   streamOptions{IncludeUsage: !r.Cures[llm.OmitUsage]},
		Temperature:     r.Temperature,
		TopP:            r.TopP,
		ReasoningEffort: r.Effort,
		Messages:        messages(r),
	}
	if r.Cures[llm.RenameCap] {
		b.MaxCompletionTokens = r.MaxTokens
	} else {
		b.MaxTokens = r.MaxTokens
	}
	b.Tools = slices.Grow(b.Tools, len(r.Tools))
	for _, t := range r.Tools {
		b.Tools = append(b.Tools, tool{"function", function{t.Name, t.Description, t.Schema}})
	}
	return "/chat/completions", b
}
