package responses

import (
	"encoding/json"

	"lull/bot/contract"
	"lull/internal/llm"
)

// commentary is the phase of a message in which the model only says what it is about to do.
const commentary = "commentary"

// input is one item of a conversation: a message, reasoning, a call or a call's result.
type input struct {
	Type string `json:"type"`

	Role    string `json:"role,omitzero"`
	Phase   string `json:"phase,omitzero"`
	Content []part `json:"content,omitzero"`

	CallID    string `json:"call_id,omitzero"`
	Name      string `json:"name,omitzero"`
	Arguments string `json:"arguments,omitzero"`
	Output    string `json:"output,omitzero"`

	ID      string `json:"id,omitzero"`
	Summary []part `json:"summary,omitzero"`
	Sealed  string `json:"encrypted_content,omitzero"`
}

type part struct {
	Type    string `json:"type"`
	Text    string `json:"text,omitzero"`
	Refusal string `json:"refusal,omitzero"`
	Image   string `json:"image_url,omitzero"`
}

// echo is what came before a call and was not shown: reasoning and commentary. It is stored as JSON in ToolCall.Echo.
type echo struct {
	Owner string  `json:"owner"`
	Items []input `json:"items"`
	size  int
}

// add gives up all the items once they do not fit, because sealed reasoning cannot be cut.
func (e *echo) add(item input, size int) {
	e.size += size
	e.Items = append(e.Items, item)
	if e.size > llm.MaxEcho {
		e.Items = nil
	}
}

func (e *echo) encode(owner string) string {
	e.Owner = owner
	encoded, err := llm.Marshal(e)
	if err != nil || len(e.Items) == 0 || len(encoded) > llm.MaxEcho {
		return ""
	}
	return string(encoded)
}

func inputs(r *llm.Request) (instructions string, all []input) {
	instructions = r.System
	for _, turn := range r.Turns {
		if turn.Assistant || len(turn.Calls) > 0 {
			all = append(all, assistantInputs(r, turn)...)
			continue
		}
		text := turn.Preface + turn.Text
		if r.Cures[llm.FoldSystem] && instructions != "" {
			text, instructions = instructions+"\n\n"+text, ""
		}
		all = append(all, userInput(r, text, turn.Images))
	}
	return instructions, all
}

// userInput has the text last, because Ollama drops the earliest parts of a prompt that is too long.
func userInput(r *llm.Request, text string, images []contract.Image) input {
	m := input{Type: "message", Role: "user"}
	for _, image := range images {
		m.Content = append(m.Content, part{Type: "input_image", Image: r.ImageURL(image)})
	}
	if text != "" {
		m.Content = append(m.Content, part{Type: "input_text", Text: text})
	}
	return m
}

// assistantInputs keeps the order in which the model wrote: its reasoning, its words, its calls. The results follow.
func assistantInputs(r *llm.Request, turn contract.PromptTurn) (all []input) {
	var words, results []input
	if turn.Text != "" {
		words = []input{assistantMessage(turn.Text, "")}
	}
	for _, written := range turn.Calls {
		call := r.PastCall(written)
		var before echo
		_ = json.Unmarshal([]byte(call.Echo), &before) // a call may have none
		all = append(append(all, before.Items...), words...)
		all = append(all, input{Type: "function_call", CallID: call.ID, Name: call.Name, Arguments: call.Arguments})
		results = append(results, input{Type: "function_call_output", CallID: call.ID, Output: call.Result})
		words = nil
	}
	return append(append(all, words...), results...)
}

func assistantMessage(text, phase string) input {
	return input{Type: "message", Role: "assistant", Phase: phase, Content: []part{{Type: "output_text", Text: text}}}
}
