package llm

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"slices"

	"lull/bot/contract"
)

const imageTokens = 800 // about what one chat photo costs

type chatRequest struct {
	Model               string        `json:"model"`
	MaxTokens           int           `json:"max_tokens,omitzero"`
	MaxCompletionTokens int           `json:"max_completion_tokens,omitzero"`
	Stream              bool          `json:"stream"`
	StreamOptions       streamOptions `json:"stream_options,omitzero"`
	Temperature         *float64      `json:"temperature,omitzero"`
	ReasoningEffort     string        `json:"reasoning_effort,omitzero"`
	Messages            []message     `json:"messages"`

	// The tools are most of a short request and the same in each, so they are encoded only once.
	tools []tool

	// The messages hold imageMark in place of each image's data, which is encoded only as it is sent.
	images    []contract.Image
	imageMark string
}

type streamOptions struct {
	IncludeUsage bool `json:"include_usage"`
}

func (g *generation) request(prompt contract.Prompt, tools []tool) chatRequest {
	request := chatRequest{
		Model:           g.model,
		Stream:          true,
		StreamOptions:   streamOptions{IncludeUsage: !g.dialect.noUsage},
		Temperature:     g.client.options.Temperature,
		ReasoningEffort: g.effort(len(tools) > 0),
		tools:           tools,
		imageMark:       rand.Text(),
	}
	request.setCap(g.dialect.cap, g.dialect.newCapName)
	request.addMessages(prompt, g.dialect, g.echoOwner())
	return request
}

func (r *chatRequest) setCap(limit int, newName bool) {
	if newName {
		r.MaxCompletionTokens = limit
	} else {
		r.MaxTokens = limit
	}
}

func (g *generation) effort(withTools bool) string {
	switch d := g.dialect; {
	case d.noEffort:
		return ""
	case d.noReasoning, d.noReasoningWithTools && withTools:
		return "none"
	}
	return g.client.options.ReasoningEffort
}

func (r *chatRequest) body(extra map[string]json.RawMessage) (body, error) {
	encoded, err := marshal(r)
	if err == nil && len(extra) > 0 {
		encoded, err = withFields(encoded, extra)
	}
	if err != nil {
		return body{}, err
	}
	encoded = withTools(encoded, r.tools)
	content := body{mediaType: "application/json"}
	for i, text := range bytes.Split(encoded, []byte(r.imageMark)) {
		if i > 0 {
			content.segments = append(content.segments, segment{data: r.images[i-1].Data, base64: true})
		}
		content.segments = append(content.segments, segment{data: text})
	}
	return content, nil
}

// withTools puts the field "tools" at the start of an encoded request, unless there are none.
func withTools(request []byte, tools []tool) []byte {
	if len(tools) == 0 {
		return request
	}
	var pieces [][]byte
	before := []byte(`{"tools":[`)
	for _, offered := range tools {
		pieces = append(pieces, before, offered.encoded)
		before = []byte(",")
	}
	pieces = append(pieces, []byte("],"), bytes.TrimPrefix(request, []byte("{")))
	return slices.Concat(pieces...)
}

// withFields lays the owner's fields over those of a request.
func withFields(request []byte, extra map[string]json.RawMessage) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(request, &fields); err != nil {
		return nil, err
	}
	if present(extra["max_tokens"]) || present(extra["max_completion_tokens"]) { // some servers refuse the two together
		delete(fields, "max_tokens")
		delete(fields, "max_completion_tokens")
	}
	for name, value := range extra {
		switch {
		case name == "model", name == "messages", name == "tools", name == "stream":
		case string(value) == "null":
			delete(fields, name)
		default:
			fields[name] = value
		}
	}
	return marshal(fields)
}

// marshal leaves <, > and & as they are, which json.Marshal would write with six bytes each.
func marshal[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

func (r *chatRequest) estimateTokens() int64 {
	size := 0
	for _, offered := range r.tools {
		size += len(offered.Function.Name) + len(offered.Function.Description) + len(offered.Function.Parameters)
	}
	for _, m := range r.Messages {
		size += len(m.Content.text) + len(m.Reasoning)
		for _, call := range m.Calls {
			size += len(call.Function.Name) + len(call.Function.Arguments)
		}
	}
	return contract.EstimateTokens(size) + int64(len(r.images))*imageTokens
}
