package mcp

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
)

// endBytes is how much is decoded at each end of a long value. An escape takes six bytes for one.
const endBytes = 6 * maxResultBytes / 2

// longString is a JSON string that loses its middle before it is decoded, if that would be cut anyway.
type longString string

func (s *longString) UnmarshalJSON(encoded []byte) error {
	if len(encoded) > 2*endBytes && encoded[0] == '"' {
		encoded = slices.Concat(encoded[:outsideEscape(encoded, endBytes)], encoded[outsideEscape(encoded, len(encoded)-endBytes):])
	}
	return json.Unmarshal(encoded, (*string)(s))
}

// outsideEscape returns the first place from least on at which a valid JSON string can be cut.
func outsideEscape(encoded []byte, least int) (at int) {
	for at < least {
		switch {
		case encoded[at] != '\\':
			at++
		case encoded[at+1] == 'u':
			at += len(`\u0000`)
		default:
			at += len(`\n`)
		}
	}
	return at
}

// structure is any JSON value as text, which likewise loses its middle.
type structure string

func (s *structure) UnmarshalJSON(encoded []byte) error {
	var short bytes.Buffer
	if len(encoded) > 2*endBytes {
		short.Write(slices.Concat(encoded[:endBytes], []byte("[…]"), encoded[len(encoded)-endBytes:]))
	} else if err := json.Compact(&short, encoded); err != nil {
		return err
	}
	*s = structure(escapes.ReplaceAllStringFunc(short.String(), respell))
	return nil
}

var escapes = regexp.MustCompile(`(\\u[[:xdigit:]]{4}|\\[^u]|[<>&])+`)

// respell spells characters as Go's JSON does, which is how secrets are looked for. It undoes Python's escapes for letters beyond ASCII.
func respell(escaped string) string {
	var text string
	if json.Unmarshal([]byte(`"`+escaped+`"`), &text) != nil {
		return escaped
	}
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted[1 : len(quoted)-1])
}
