package llm

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"lull/bot/contract"
)

func (g *generation) request(prompt contract.Prompt, tools []Tool) *Request {
	owner := sha256.Sum256([]byte(g.client.options.BaseURL + "\n" + g.model)) // the address may hold a secret
	r := &Request{
		Model:     g.model,
		System:    prompt.System,
		Turns:     prompt.Turns,
		Tools:     tools,
		MaxTokens: g.dialect.cap,
		TopP:      g.profile.topP,
		Effort:    g.effort(len(tools) > 0),
		EchoOwner: hex.EncodeToString(owner[:8]),
		Cures:     g.dialect.cures,
		Ollama:    g.profile.isOllama,
		imageMark: rand.Text(),
	}
	if !r.Cures[omitTemperature] {
		r.Temperature = cmp.Or(g.client.options.Temperature, g.profile.temperature)
	}
	r.Cures[OmitEcho] = r.Cures[OmitEcho] || g.tried[omitStaleEcho]
	return r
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
	bulk := contract.BulkOf(r.System)
	for _, tool := range r.Tools {
		bulk = bulk.Plus(contract.BulkOf(tool.Name, tool.Description, string(tool.Schema)))
	}
	for _, turn := range r.Turns {
		bulk = bulk.Plus(contract.BulkOf(turn.Preface, turn.Text))
		for _, call := range turn.Calls {
			bulk = bulk.Plus(contract.BulkOf(call.Name, call.Arguments, call.Echo, call.Result))
		}
	}
	bulk[contract.Pictures] = len(r.images) * contract.PictureSize
	return contract.EstimateTokens(contract.Rates{}.Size(bulk))
}
