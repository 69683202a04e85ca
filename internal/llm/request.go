package llm

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"lull/bot/contract"
)

const imageTokens = 800 // about what one chat photo costs

func (g *generation) request(prompt contract.Prompt, tools []Tool) *Request {
	owner := sha256.Sum256([]byte(g.client.options.BaseURL + "\n" + g.model)) // the address may hold a secret
	return &Request{
		Model:       g.model,
		System:      prompt.System,
		Turns:       prompt.Turns,
		Tools:       tools,
		MaxTokens:   g.dialect.cap,
		Temperature: g.client.options.Temperature,
		Effort:      g.effort(len(tools) > 0),
		EchoOwner:   hex.EncodeToString(owner[:8]),
		Cures:       g.dialect.cures,
		imageMark:   rand.Text(),
	}
}

func (g *generation) effort(withTools bool) string {
	switch cures := g.dialect.cures; {
	case cures[omitEffort]:
		return ""
	case cures[noReasoning], cures[toolsWithoutReasoning] && withTools:
		return "none"
	}
	return g.client.options.ReasoningEffort
}

func (r *Request) body(fields any, extra map[string]json.RawMessage) (body, error) {
	encoded, err := Marshal(fields)
	if err == nil && len(extra) > 0 {
		encoded, err = withFields(encoded, extra)
	}
	if err != nil {
		return body{}, err
	}
	content := body{mediaType: "application/json"}
	for i, text := range bytes.Split(encoded, []byte(r.imageMark)) {
		if i > 0 {
			content.segments = append(content.segments, segment{data: r.images[i-1].Data, base64: true})
		}
		content.segments = append(content.segments, segment{data: text})
	}
	return content, nil
}

// withFields lays the owner's fields over those of a request.
func withFields(request []byte, extra map[string]json.RawMessage) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(request, &fields); err != nil {
		return nil, err
	}
	for name, value := range extra {
		if string(value) == "null" {
			delete(fields, name)
		} else {
			fields[name] = value
		}
	}
	return Marshal(fields)
}

// Marshal is json.Marshal, but it does not spend six bytes on each <, > and &.
func Marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

func (r *Request) estimateTokens() int64 {
	size := len(r.System)
	for _, tool := range r.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	for _, turn := range r.Turns {
		size += len(turn.Preface) + len(turn.Text)
		for _, call := range turn.Calls {
			size += len(call.Name) + len(call.Arguments) + len(call.Echo) + len(call.Result)
		}
	}
	return contract.EstimateTokens(size) + int64(len(r.images))*imageTokens
}
