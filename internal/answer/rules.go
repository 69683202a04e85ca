package answer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lull/internal/tool"
	"lull/store"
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

// standingResult finds the same call earlier in the burst. Its result stands
// unless that is known and another effect came between: on, off, on is three calls.
func (w *work) standingResult(c store.Call) (_ store.Call, stands bool) {
	effectSince := false
	for _, earlier := range slices.Backward(w.Calls) {
		same := earlier.Tool == c.Tool && earlier.Arguments == c.Arguments
		switch {
		case earlier.State == store.CallDropped: // it never ran
		case !same:
			effectSince = effectSince || earlier.Effect && earlier.State != store.CallFailed
		case isUnknown(earlier), earlier.State == store.CallDeclined:
			return earlier, true
		case earlier.State == store.CallFailed && !earlier.Effect: // it was a read, or was refused before it ran
		default:
			return earlier, !effectSince
		}
	}
	return store.Call{}, false
}

func isUnknown(c store.Call) bool {
	return c.State == store.CallUnknown || c.State == store.CallStarted
}

func (w *work) needsYes(t tool.Tool, c store.Call) bool {
	outside := t.Effect && t.Change == nil
	return t.Confirm == tool.Always ||
		t.Confirm == tool.AfterUntrusted && w.holdsUntrusted() ||
		t.Confirm == tool.AfterUntrusted && !outside && w.inventsAddress(c.Arguments) ||
		outside && slices.ContainsFunc(w.Calls, isUnknown)
}

// isPage reports whether a call has brought strangers' text, as a page or a search does.
func isPage(c store.Call) bool { return c.Untrusted && c.State == store.CallDone }

// holdsUntrusted reports whether the prompt has a page, a search result or a document in it.
func (w *work) holdsUntrusted() bool {
	isDocument := func(m store.Message) bool { return strings.Contains(m.FileText, documentMark) }
	return slices.ContainsFunc(slices.Concat(w.Memory.Calls, w.Calls), isPage) ||
		slices.ContainsFunc(slices.Concat(w.Memory.History, w.Messages), isDocument)
}
