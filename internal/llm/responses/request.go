// Package responses is the wire format of OpenAI's Responses API. The server is asked to store nothing,
// so each request carries the whole conversation, with the model's reasoning in sealed form.
package responses

import (
	"encoding/json"

	"lull/bot/contract"
	"lull/internal/llm"
)

type exchange struct {
	request *llm.Request

	messages  map[int]*progress // by their place in the output
	itemsDone int
	wroteText bool
	ahead     echo // what has come since the last call
	calls     []contract.ToolCall
}

// Format is this wire format.
var Format = llm.Format{Name: "responses", Open: func(request *llm.Request) llm.Exchange {
	return &exchange{request: request, messages: map[int]*progress{}}
}}

type body struct {
	Tools        []tool    `json:"tools,omitzero"`
	Model        string    `json:"model"`
	MaxTokens    int       `json:"max_output_tokens,omitzero"`
	Stream       bool      `json:"stream"`
	Store        bool      `json:"store"`
	Temperature  *float64  `json:"temperature,omitzero"`
	TopP         *float64  `json:"top_p,omitzero"`
	Reasoning    reasoning `json:"reasoning,omitzero"`
	Include      []string  `json:"include,omitzero"`
	Instructions string    `json:"instructions,omitzero"`
	Input        []input   `json:"input"`
}

type reasoning struct {
	Effort string `json:"effort"`
}

type tool struct {
	Type        string          `json:"type"`
	Name        string          `json:"name"`
	Description string          `json:"description,omitzero"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      bool            `json:"strict"` // unless it is false, the server makes every argument required
}

func (x *exchange) Encode() (route string, fields any) {
	r := x.request
	b := body{
		Model:       r.Model,
		MaxTokens:   r.MaxTokens,
		Stream:      true,
		Temperature: r.Temperature,
		TopP:        r.TopP,
		Reasoning:   reasoning{r.Effort},
	}
	b.Instructions, b.Input = inputs(r)
	for _, t := range r.Tools {
		b.Tools = append(b.Tools, tool{Type: "function", Name: t.Name, Description: t.Description, Parameters: t.Schema})
	}
	if len(r.Tools) > 0 && !r.Cures[llm.OmitEcho] {
		b.Include = []string{"reasoning.encrypted_content"}
	}
	return "/responses", b
}
