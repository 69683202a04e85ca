package llm

import (
	"encoding/json"

	"lull/bot/contract"
)

// MaxCalls is the most tool calls that one response may hold.
const MaxCalls = 128

// Format is a wire format. Each package below this one provides one.
type Format struct {
	Name string // as in model.api
	Open func(*Request) Exchange
}

// Exchange writes one request, and reads its response.
type Exchange interface {
	// Encode returns the route below the base URL, and the value to send there as JSON.
	Encode() (route string, fields any)

	// Decode reads the data of one event, or the whole body from a server that does not stream.
	Decode(data []byte) (Event, error)

	// Calls returns the tool calls, once the response has ended. They need no ID or arguments.
	Calls() []contract.ToolCall
}

// Request is what a Format must ask of the model.
type Request struct {
	Model       string
	System      string
	Turns       []contract.PromptTurn
	Tools       []Tool
	MaxTokens   int
	Temperature *float64 // nil leaves it to the server
	TopP        *float64
	Effort      string // empty leaves it to the server
	EchoOwner   string // names this model and server, so that no other is given their echoes. An echo is a JSON object with this as its owner
	Cures       Cures
	Ollama      bool // the server is one

	images    []contract.Image
	imageMark string
	usedIDs   map[string]bool
}

// ImageURL returns a data URL with a mark in place of the data, which is encoded only as it is sent.
// The URLs must stand in the body in the order of the calls.
func (r *Request) ImageURL(image contract.Image) string {
	r.images = append(r.images, image)
	return "data:" + image.MediaType + ";base64," + r.imageMark
}

// Tool is a tool that can be offered.
type Tool struct {
	contract.ToolSpec
	Schema json.RawMessage // the Parameters, rewritten so that every server takes them
}

// Event is what one piece of a response adds to the answer.
type Event struct {
	Error        json.RawMessage // the server's complaint, if it sent one
	Tokens       int64           // the whole request's cost so far, if the server has counted it
	PromptTokens int             // the prompt's part of that
	Started      bool            // the server has accepted the request
	Wrote        bool            // the model wrote something, even if the fields below do not show it
	End          Ending

	Text           string
	ReasoningBytes int
	CallBytes      int
	CallsSoFar     int
}

// Ending is why a model stopped writing.
type Ending int

// The endings.
const (
	NotEnded Ending = iota
	Finished
	ReachedCap
	Filtered
	Failed
)

// Arguments is JSON inside a string, or from some servers the JSON itself.
type Arguments string

// UnmarshalJSON implements json.Unmarshaler.
func (a *Arguments) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(a)) != nil {
		*a = Arguments(data)
	}
	return nil
}
