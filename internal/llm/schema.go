package llm

import (
	"encoding/json"
	"errors"
	"strings"
)

const maxSchema = 128 << 10 // in bytes, also with its references written out

// schema is the part of JSON Schema that model servers agree on. A reduction to it may only
// loosen: a tool checks its own arguments, but a server may keep the model from writing any others.
type schema struct {
	Type        string            `json:"type,omitzero"`
	Description string            `json:"description,omitzero"`
	Properties  map[string]schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
	Values      *schema           `json:"additionalProperties,omitzero"`
	Items       *schema           `json:"items,omitzero"`
	AnyOf       []schema          `json:"anyOf,omitempty"`
	Pattern     string            `json:"pattern,omitzero"`
	Enum        []json.RawMessage `json:"enum,omitempty"`
	Default     json.RawMessage   `json:"default,omitzero"`
	Format      string            `json:"format,omitzero"`
	Minimum     json.Number       `json:"minimum,omitzero"`
	Maximum     json.Number       `json:"maximum,omitzero"`
	MinLength   int               `json:"minLength,omitzero"`
	MaxLength   int               `json:"maxLength,omitzero"`
	MinItems    int               `json:"minItems,omitzero"`
	MaxItems    int               `json:"maxItems,omitzero"`

	types  []string // all that are allowed, or none for any; finishing turns them into Type or AnyOf
	closed bool     // an object has no properties but the named ones
}

var (
	errNoSchema  = errors.New("its schema is no JSON object")
	errBigSchema = errors.New("its schema is too large")
)

// acceptableSchema rewrites a tool's parameters so that every server takes them.
func acceptableSchema(written string) (json.RawMessage, error) {
	written = strings.TrimSpace(written)
	if written == "" || written == "null" {
		written = "{}"
	}
	if len(written) > maxSchema {
		return nil, errBigSchema
	}
	root, err := readKeywords(written)
	if err != nil {
		return nil, err
	}
	r := reducer{budget: maxSchema, oldDraft: strings.Contains(root.text("$schema"), "/draft-0")}
	top := r.reduce(root, root, nil)
	if r.budget < 0 {
		return nil, errBigSchema
	}
	return Marshal(top.asPlainObject().finished(nil))
}
