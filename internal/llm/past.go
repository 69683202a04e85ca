package llm

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"strings"

	"lull/bot/contract"
	"lull/internal/toolname"
)

const (
	// MaxEcho is the most that is stored with one call, in bytes.
	MaxEcho = 64 << 10

	callIDLength = 9             // Mistral takes no other length
	noResult     = "(no output)" // some servers refuse an empty one
)

// PastCall returns an earlier call in the form that every server takes. Its new ID comes from
// its content and not its place, so that it stays the same in later prompts.
func (r *Request) PastCall(call contract.ToolCall) contract.ToolCall {
	past := contract.ToolCall{
		ID:        r.unusedID(call),
		Name:      toolname.Safe(call.Name), // the model may have called any name
		Arguments: validArguments(call.Arguments),
		Result:    cmp.Or(call.Result, noResult),
	}
	var echo struct{ Owner string }
	if !r.Cures[OmitEcho] && json.Unmarshal([]byte(call.Echo), &echo) == nil && echo.Owner == r.EchoOwner {
		past.Echo = call.Echo
	}
	return past
}

func (r *Request) unusedID(call contract.ToolCall) string {
	if r.usedIDs == nil {
		r.usedIDs = map[string]bool{}
	}
	sum := sha256.Sum256([]byte(call.ID + "\n" + call.Name + "\n" + call.Arguments))
	for {
		id := base32.StdEncoding.EncodeToString(sum[:])[:callIDLength]
		if !r.usedIDs[id] {
			r.usedIDs[id] = true
			return id
		}
		sum = sha256.Sum256(sum[:])
	}
}

// validArguments replaces anything but a JSON object, because servers parse the arguments of earlier calls.
func validArguments(written string) string {
	if strings.HasPrefix(strings.TrimSpace(written), "{") && json.Valid([]byte(written)) {
		return written
	}
	return "{}"
}
