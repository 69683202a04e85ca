package completions

import (
	"encoding/json"

	"lull/internal/clip"
	"lull/internal/llm"
)

const (
	maxEcho = 64 << 10 // for each call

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
		func() { e.Reasoning = clip.End(e.Reasoning, maxEcho/2) },
		func() { e.Details = nil },
		func() { e.Reasoning = "" },
	} {
		shed()
		if e.Signature == "" && e.Reasoning == "" && len(e.Details) == 0 {
			break
		}
		if encoded, err := llm.Marshal(e); err == nil && len(encoded) <= maxEcho {
			return string(encoded)
		}
	}
	return ""
}

func readEcho(stored, owner string) echo {
	var e echo
	if json.Unmarshal([]byte(stored), &e) != nil || e.Owner != owner {
		return echo{}
	}
	return e
}

func (e echo) giveBack(m *message, call *pastCall) {
	call.Extra.Google.Signature = e.Signature
	m.Reasoning += e.Reasoning
	m.Details = append(m.Details, e.Details...)
}

// thoughts gathers the reasoning that streams in, up to what an echo can hold.
type thoughts struct {
	reasoning   []byte
	details     []reasoningDetail
	detailBytes int
}

func (t *thoughts) add(d *delta) {
	if len(t.reasoning) < maxEcho {
		t.reasoning = append(t.reasoning, d.ReasoningContent...)
	}
	var fragments []reasoningDetail
	if len(d.Details) == 0 || t.detailBytes > maxEcho || json.Unmarshal(d.Details, &fragments) != nil {
		return
	}
	for _, fragment := range fragments {
		t.addDetail(fragment)
	}
	if t.detailBytes > maxEcho {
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
