package completions

import (
	"cmp"

	"lull/bot/contract"
	"lull/internal/llm"
)

// noReply replaces empty content, which some servers refuse.
const noReply = "(no reply)"

type message struct {
	Role    string     `json:"role"`
	Content any        `json:"content"` // a string, a []contentPart or nil
	Calls   []pastCall `json:"tool_calls,omitzero"`
	CallID  string     `json:"tool_call_id,omitzero"`

	Reasoning       string            `json:"reasoning_content,omitzero"`
	OllamaReasoning string            `json:"reasoning,omitzero"`
	Details         []reasoningDetail `json:"reasoning_details,omitzero"`
}

type pastCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	Extra callExtra `json:"extra_content,omitzero"`
}

type contentPart struct {
	Type  string   `json:"type"`
	Text  string   `json:"text,omitzero"`
	Image imageURL `json:"image_url,omitzero"`
}

type imageURL struct {
	URL string `json:"url"`
}

func messages(r *llm.Request) (all []message) {
	var folded string
	switch {
	case r.System == "":
	case r.Cures[llm.FoldSystem]:
		folded = r.System + "\n\n"
	default:
		all = append(all, message{Role: "system", Content: r.System})
	}
	afterResult := false
	for _, turn := range r.Turns {
		if turn.Assistant || len(turn.Calls) > 0 {
			all = append(all, assistantMessages(r, turn)...)
		} else {
			if afterResult { // Mistral refuses a user's message right after a tool's result
				all = append(all, assistantMessages(r, contract.PromptTurn{Text: noReply})...)
			}
			all = append(all, userMessage(r, folded+turn.Preface+turn.Text, turn.Images))
			folded = ""
		}
		afterResult = len(turn.Calls) > 0
	}
	return all
}

// userMessage has a plain string unless there are images, because servers for text models take nothing else.
// The text comes last, because Ollama drops the earliest parts of a prompt that is too long.
func userMessage(r *llm.Request, text string, images []contract.Image) message {
	if len(images) == 0 {
		return message{Role: "user", Content: text}
	}
	var parts []contentPart
	for _, image := range images {
		parts = append(parts, contentPart{Type: "image_url", Image: imageURL{r.ImageURL(image)}})
	}
	if text != "" { // some servers refuse an empty part
		parts = append(parts, contentPart{Type: "text", Text: text})
	}
	return message{Role: "user", Content: parts}
}

// assistantMessages returns the assistant's message, and one more for the result of each of its calls.
func assistantMessages(r *llm.Request, turn contract.PromptTurn) []message {
	m := message{Role: "assistant"}
	if turn.Text != "" || len(turn.Calls) == 0 {
		m.Content = turn.Text
	}
	var results []message
	newIDs := map[string]string{}
	for _, written := range turn.Calls {
		call := r.PastCall(written)
		newIDs[written.ID] = call.ID
		past := pastCall{ID: call.ID, Type: "function"}
		past.Function.Name, past.Function.Arguments = call.Name, call.Arguments
		readEcho(call.Echo).giveBack(&m, &past, r.Ollama)
		if r.Cures[llm.AddSignatures] {
			past.Extra.Google.Signature = cmp.Or(past.Extra.Google.Signature, standInSignature)
		}
		m.Calls = append(m.Calls, past)
		results = append(results, message{Role: "tool", CallID: call.ID, Content: call.Result})
	}
	for i, detail := range m.Details { // Gemini finds a call's signature by the call's ID
		if id, ofCall := newIDs[detail.ID]; ofCall && detail.ID != "" {
			m.Details[i].ID = id
		}
	}
	if r.Cures[llm.AddReasoning] {
		m.Reasoning = cmp.Or(m.Reasoning, standInReasoning)
	}
	return append([]message{m}, results...)
}
