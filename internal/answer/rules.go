package answer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"lull/bot/contract"
	"lull/internal/tool"
)

// These rules decide whether a call runs, waits for a yes, or gets an earlier result.

// maxArguments lets a question show all of them.
const maxArguments = 12 << 10

// canonical sorts the keys and drops the spaces, so that the same arguments are the same text. With an error it returns no arguments.
func canonical(arguments string) (string, error) {
	const none = "{}"
	if len(arguments) > maxArguments {
		return none, fmt.Errorf("the arguments are longer than %d bytes", maxArguments)
	}
	var object map[string]any
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(strings.TrimSpace(arguments), none)))
	decoder.UseNumber()
	if decoder.Decode(&object) != nil || decoder.More() {
		return none, errors.New("the arguments are not one JSON object")
	}
	if len(object) == 0 {
		return none, nil
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(object)
	return strings.TrimSpace(text.String()), err
}

// standingResult finds the same call earlier in the burst. Its result is used again, unless another effect
// came between: on, off, on is three calls. A call that was declined, or whose outcome is unknown, is never run again.
func (w *work) standingResult(c contract.Call) (_ contract.Call, stands bool) {
	effectSince := false
	for _, earlier := range slices.Backward(w.Calls) {
		same := earlier.Tool == c.Tool && earlier.Arguments == c.Arguments
		switch {
		case earlier.State == contract.CallDropped: // it never ran
		case !same:
			effectSince = effectSince || earlier.Effect && earlier.State != contract.CallFailed
		case earlier.IsUnsure(), earlier.State == contract.CallDeclined:
			return earlier, true
		case earlier.State == contract.CallFailed && !earlier.Effect: // it was a read, or was refused before it ran
		default:
			return earlier, !effectSince
		}
	}
	return contract.Call{}, false
}

func (w *work) needsYes(t tool.Tool, c contract.Call) bool {
	outside := t.Effect && !t.Local
	return t.Confirm == tool.Always ||
		t.Confirm == tool.AfterUntrusted && w.HoldsForeignText() ||
		t.Confirm == tool.AfterUntrusted && !outside && inventsAddress(c.Arguments, w.Given()) ||
		outside && slices.ContainsFunc(w.Calls, contract.Call.IsUnsure)
}

// address matches one from its host on.
var address = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(([\pL\d-]+\.)+\pL{2,}|(\d+\.){3}\d+|\[[\da-f]*:[\da-f:]+\])[^\s"]*`)
})

// inventsAddress reports whether a text holds an address that nobody gave. Once stored in a fact, it would count as given.
func inventsAddress(text string, given []string) bool {
	for _, found := range address().FindAllString(strings.ToLower(text), -1) {
		found = strings.TrimRightFunc(found, unicode.IsPunct)
		if !slices.ContainsFunc(given, func(source string) bool { return strings.Contains(strings.ToLower(source), found) }) {
			return true
		}
	}
	return false
}
