package llm

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"strings"

	"lull/bot/contract"
)

const (
	callIDLength = 9 // Mistral takes no other

	// These fill places that some servers do not let be empty.
	noReply  = "(no reply)"
	noResult = "(no output)"
)

type message struct {
	Role    string     `json:"role"`
	Content content    `json:"content"`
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

// content is a plain string unless it has images, as servers for text models take nothing else.
type content struct {
	text      string
	imageURLs []string
	null      bool
}

type contentPart struct {
	Type  string   `json:"type"`
	Text  string   `json:"text,omitzero"`
	Image imageURL `json:"image_url,omitzero"`
}

type imageURL struct {
	URL string `json:"url"`
}

func (c content) MarshalJSON() ([]byte, error) {
	if c.null {
		return []byte("null"), nil
	}
	if len(c.imageURLs) == 0 {
		return marshal(c.text)
	}
	var parts []contentPart
	if c.text != "" { // some servers refuse an empty part
		parts = append(parts, contentPart{Type: "text", Text: c.text})
	}
	for _, url := range c.imageURLs {
		parts = append(parts, contentPart{Type: "image_url", Image: imageURL{url}})
	}
	return marshal(parts)
}

func (r *chatRequest) addMessages(prompt contract.Prompt, d dialect, echoOwner string) {
	var folded string
	switch {
	case prompt.System == "":
	case d.foldSystem:
		folded = prompt.System + "\n\n"
	default:
		r.Messages = append(r.Messages, message{Role: "system", Content: content{text: prompt.System}})
	}
	ids, afterResult := callIDs{}, false
	for _, turn := range prompt.Turns {
		if turn.Assistant || len(turn.Calls) > 0 {
			r.addAssistant(turn, ids, d, echoOwner)
		} else {
			if afterResult { // Mistral refuses a user's message there
				r.addAssistant(contract.Turn{Text: noReply}, ids, d, echoOwner)
			}
			r.addUser(folded+turn.Preface+turn.Text, turn.Images)
			folded = ""
		}
		afterResult = len(turn.Calls) > 0
	}
}

func (r *chatRequest) addUser(text string, images []contract.Image) {
	said := content{text: text}
	for _, image := range images {
		said.imageURLs = append(said.imageURLs, "data:"+image.MediaType+";base64,"+r.imageMark)
	}
	r.images = append(r.images, images...)
	r.Messages = append(r.Messages, message{Role: "user", Content: said})
}

// addAssistant adds the assistant's message, and one more for the result of each of its calls.
func (r *chatRequest) addAssistant(turn contract.Turn, ids callIDs, d dialect, echoOwner string) {
	m := message{Role: "assistant", Content: content{text: turn.Text, null: turn.Text == "" && len(turn.Calls) > 0}}
	var results []message
	for _, call := range turn.Calls {
		past := pastCall{ID: ids.next(call), Type: "function"}
		past.Function.Name = safeName(call.Name)
		past.Function.Arguments = validArguments(call.Arguments)
		if !d.noEcho {
			readEcho(call.Echo, echoOwner).giveBack(&m, &past)
		}
		if d.needsSignatures {
			past.Extra.Google.Signature = cmp.Or(past.Extra.Google.Signature, standInSignature)
		}
		m.Calls = append(m.Calls, past)
		results = append(results, message{Role: "tool", CallID: past.ID, Content: content{text: cmp.Or(call.Result, noResult)}})
	}
	if d.needsReasoning {
		m.Reasoning = cmp.Or(m.Reasoning, standInReasoning)
	}
	r.Messages = append(r.Messages, m)
	r.Messages = append(r.Messages, results...)
}

// validArguments replaces what is no JSON object, as servers parse the arguments of earlier calls.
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
