package answer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// maxArguments lets a question show all of them.
const maxArguments = 12 << 10

const noArguments = "{}"

// canonical sorts the keys and drops the spaces, so that the same arguments are the same text. With an error it returns no arguments.
func canonical(arguments string, limit int) (string, error) {
	if len(arguments) > limit {
		return noArguments, fmt.Errorf("the arguments are longer than %d bytes", limit)
	}
	var object map[string]any
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(strings.TrimSpace(arguments), noArguments)))
	decoder.UseNumber()
	if decoder.Decode(&object) != nil || decoder.More() {
		return noArguments, errors.New("the arguments are not one JSON object")
	}
	if len(object) == 0 {
		return noArguments, nil
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(object)
	return strings.TrimSpace(text.String()), err
}
