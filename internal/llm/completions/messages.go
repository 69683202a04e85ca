package completions

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"strings"

	"lull/bot/contract"
	"lull/internal/llm"
	"lull/internal/toolname"
)

const (
	callIDLength = 9 // Mistral takes no other length

	// These replace empty content, which some servers refuse.
	noReply  = "(no reply)"
	noResult = "(no output)"
)

type message struct {
	Role    string     `json:"role"`
	Content any        `json:"content"` // a string, a []contentPart or nil
	Calls   []pastCall `json:"tool_calls,omitzero"`
	CallID  string     `json:"tool_call_id,omitzero"`

	Reasoning string            `json:"reasoning_content,omitzero"`
	Details   []reasoningDetail `json:"reasoning_details,omitzero"`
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
	ids, afterResult := callIDs{}, false
	for _, turn := range r.Turns {
		if turn.Assistant || len(turn.Calls) > 0 {
			all = append(all, assistantMessages(r, turn, ids)...)
		} else {
			if afterResult { // Mistral refuses a user's message right after a tool's result
				all = append(all, assistantMessages(r, contract.PromptTurn{Text: noReply}, ids)...)
			}
			all = append(all, userMessage(r, folded+turn.Preface+turn.Text, turn.Images))
			folded = ""
		}
		afterResult = len(turn.Calls) > 0
	}
	return all
}

// userMessage has a plain string unless there are images, because servers for text models take nothing else.
func userMessage(r *llm.Request, text string, images []contract.Image) message {
	if len(images) == 0 {
		return message{Role: "user", Content: text}
	}
	var parts []contentPart
	if text != "" { // some servers refuse an empty part
		parts = append(parts, contentPart{Type: "text", Text: text})
	}
	for _, image := range images {
		parts = append(parts, contentPart{Type: "image_url", Image: imageURL{r.ImageURL(image)}})
	}
	return message{Role: "user", Content: parts}
}

// assistantMessages returns the assistant's message, and one more for the result of each of its calls.
func assistantMessages(r *llm.Request, turn contract.PromptTurn, ids callIDs) []message {
	m := message{Role: "assistant"}
	if turn.Text != "" || len(turn.Calls) == 0 {
		m.Content = turn.Text
	}
	var results []message
	for _, call := range turn.Calls {
		past := pastCall{ID: ids.next(call), Type: "function"}
		past.Function.Name = toolname.Safe(call.Name) // the model may have called any name
		past.Function.Arguments = validArguments(call.Arguments)
		if !r.Cures[llm.OmitEcho] {
			readEcho(call.Echo, r.EchoOwner).giveBack(&m, &past)
		}
		if r.Cures[llm.AddSignatures] {
			past.Extra.Google.Signature = cmp.Or(past.Extra.Google.Signature, standInSignature)
		}
		m.Calls = append(m.Calls, past)
		results = append(results, message{Role: "tool", CallID: past.ID, Content: cmp.Or(call.Result, noResult)})
	}
	if r.Cures[llm.AddReasoning] {
		m.Reasoning = cmp.Or(m.Reasoning, standInReasoning)
	}
	return append([]message{m}, results...)
}

// validArguments replaces anything but a JSON object, because servers parse the arguments of earlier calls.
func validArguments(written string) string {
	if strings.HasPrefix(strings.TrimSpace(written), "{") && json.Valid([]byte(written)) {
		return written
	}
	return "{}"
}

// callIDs holds the IDs that a request has used. They come from a call's
// content and not its place, so that they stay the same in later prompts.
type callIDs map[string]bool

func (used callIDs) next(call contract.ToolCall) string {
	sum := sha256.Sum256([]byte(call.ID + "\n" + call.Name + "\n" + call.Arguments))
	for {
		id := base32.StdEncoding.EncodeToString(sum[:])[:callIDLength]
		if !used[id] {
			used[id] = true
			return id
		}
		sum = sha256.Sum256(sum[:])
	}
}
