package completions

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"lull/bot/contract"
)

// callStream joins the fragments of a response's tool calls.
type callStream []*growingCall

type growingCall struct {
	index               *int
	id, name, signature string
	arguments           []byte
}

func (s *callStream) add(fragment callFragment) {
	call := s.addressed(fragment)
	if call == nil || call.endsBefore(fragment) {
		call = &growingCall{index: fragment.Index, id: fragment.ID}
		*s = append(*s, call)
	}
	call.name = cmp.Or(call.name, fragment.Function.Name)
	call.signature = cmp.Or(call.signature, fragment.Extra.Google.Signature)
	call.arguments = append(call.arguments, fragment.Function.Arguments...)
}

// addressed returns the latest call that matches the fragment's ID and index. A missing ID or index matches any.
func (s *callStream) addressed(fragment callFragment) *growingCall {
	for _, call := range slices.Backward(*s) {
		sameID := fragment.ID == "" || fragment.ID == call.id
		sameIndex := fragment.Index == nil || call.index == nil || *fragment.Index == *call.index
		if sameID && sameIndex {
			return call
		}
	}
	return nil
}

// endsBefore reports whether the fragment begins a new call. Gemini's calls have no ID or index
// to show that, and a name alone does not, because other servers repeat it in every fragment.
func (c *growingCall) endsBefore(fragment callFragment) bool {
	name := fragment.Function.Name
	if name == "" || c.name == "" {
		return false
	}
	return name != c.name || strings.HasPrefix(string(fragment.Function.Arguments), "{") && json.Valid(c.arguments)
}

func (x *exchange) Calls() (calls []contract.ToolCall) {
	for _, call := range x.calls {
		if call.name == "" && len(call.arguments) == 0 {
			continue
		}
		e := echo{Owner: x.request.EchoOwner, Signature: call.signature}
		if len(calls) == 0 {
			e.Reasoning, e.Details = string(x.thoughts.reasoning), x.thoughts.details
		}
		calls = append(calls, contract.ToolCall{ID: call.id, Name: call.name, Arguments: string(call.arguments), Echo: e.encode()})
	}
	return calls
}
