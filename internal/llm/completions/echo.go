package completions

import (
	"encoding/json"

	"lull/internal/clip"
	"lull/internal/llm"
)

const (
	// These take the place of an echo that is lost, or that belongs to another model.
	standInSignature = "skip_thought_signature_validator"
	standInReasoning = " " // Kimi refuses an empty one
)

// echo is what a model wants given back with a call of its own. It is stored
// as JSON in ToolCall.Echo. The first call of a response carries the reasoning.
type echo struct {
	Owner     string            `json:"owner"`
	Signature string            `json:"signature,omitzero"`
	Reasoning string            `json:"reasoning,omitzero"`
	Details   []reasoningDetail `json:"details,omitzero"`
}

// callExtra is where Gemini puts a call's signature.
type callExtra struct {
	Google struct {
		Signature string `json:"thought_signature"`
	} `json:"google"`
}

// reasoningDetail is one block of OpenRouter's reasoning_details, or a fragment of one.
type reasoningDetail struct {
	Type      string      `json:"type"`
	ID        string      `json:"id,omitzero"`
	Format    string      `json:"format,omitzero"`
	Index     int         `json:"index"`
	Text      growingText `json:"text,omitzero"`
	Summary   growingText `json:"summary,omitzero"`
	Data      string      `json:"data,omitzero"`
	Signature string      `json:"signature,omitzero"`
}

// growingText is a JSON string that is cheap to append to.
type growingText []byte

func (t growingText) MarshalText() ([]byte, error) { return t, nil }

func (t *growingText) UnmarshalText(text []byte) error {
	*t = append(growingText{}, text...)
	return nil
}

// encode leaves out what does not fit. It drops signed blocks whole, because a cut would break their signatures.
func (e echo) encode() string {
	for _, shed := range [...]func(){
		func() {},
		func() { e.Reasoning = clip.End(e.Reasoning, llm.MaxEcho/2) },
		func() { e.Details = nil },
		func() { e.Reasoning = "" },
	} {
		shed()
		if e.Signature == "" && e.Reasoning == "" && len(e.Details) == 0 {
			break
		}
		if encoded, err := llm.Marshal(e); err == nil && len(encoded) <= llm.MaxEcho {
			return string(encoded)
		}
	}
	return ""
}

func readEcho(stored string) (e echo) {
	_ = json.Unmarshal([]byte(stored), &e) // a call may have none
	return e
}

// giveBack uses the field that the reasoning came in: Ollama has its own.
func (e echo) giveBack(m *message, call *pastCall, toOllama bool) {
	call.Extra.Google.Signature = e.Signature
	m.Details = append(m.Details, e.Details...)
	if toOllama {
		m.OllamaReasoning += e.Reasoning
	} else {
		m.Reasoning += e.Reasoning
	}
}

// thoughts gathers the reasoning that streams in, up to what an echo can hold.
type thoughts struct {
	reasoning   []byte
	details     []reasoningDetail
	detailBytes int
}

func (t *thoughts) add(d *delta, fromOllama bool) {
	reasoning := d.ReasoningContent
	if fromOllama { // others that write this field refuse to get it back
		reasoning = d.Reasoning
	}
	if len(t.reasoning) < llm.MaxEcho {
		t.reasoning = append(t.reasoning, reasoning...)
	}
	var fragments []reasoningDetail
	if len(d.Details) == 0 || t.detailBytes > llm.MaxEcho || json.Unmarshal(d.Details, &fragments) != nil {
		return
	}
	for _, fragment := range fragments {
		t.addDetail(fragment)
	}
	if t.detailBytes > llm.MaxEcho {
		t.details = nil
	}
}

// addDetail joins a block's fragments, because the signature covers the whole block.
func (t *thoughts) addDetail(fragment reasoningDetail) {
	t.detailBytes += len(fragment.Text) + len(fragment.Summary) + len(fragment.Data) + len(fragment.Signature)
	if n := len(t.details); n > 0 {
		last := &t.details[n-1]
		if last.Type == fragment.Type && last.Index == fragment.Index && last.Signature == "" && fragment.Data == "" {
			last.Text = append(last.Text, fragment.Text...)
			last.Summary = append(last.Summary, fragment.Summary...)
			last.Signature = fragment.Signature
			return
		}
	}
	t.detailBytes += len(`{"type":"","index":0}`) + len(fragment.Type) + len(fragment.ID) + len(fragment.Format)
	t.details = append(t.details, fragment)
}
