package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	maxSchema      = 128 << 10 // in bytes, also with its references written out
	maxSchemaDepth = 32
	schemaOverhead = 32 // about what a schema costs beside its texts
)

// schema is the part of JSON Schema that model servers agree on. Leaving out
// the rest only loosens a schema, which is safe because a tool checks its own arguments.
type schema struct {
	Type        singleType        `json:"type,omitzero"`
	Description string            `json:"description,omitzero"`
	Properties  map[string]schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
	Values      json.RawMessage   `json:"additionalProperties,omitzero"`
	Items       *schema           `json:"items,omitzero"`
	AnyOf       []schema          `json:"anyOf,omitempty"`
	Pattern     string            `json:"pattern,omitzero"`
	constraints

	// These are read but never sent. They are rewritten as the fields above.
	Const       json.RawMessage   `json:"const,omitzero"`
	OneOf       []schema          `json:"oneOf,omitzero"`
	AllOf       []schema          `json:"allOf,omitzero"`
	Ref         string            `json:"$ref,omitzero"`
	Defs        map[string]schema `json:"$defs,omitzero"`
	Definitions map[string]schema `json:"definitions,omitzero"`
}

// constraints pass unchanged.
type constraints struct {
	Enum      []json.RawMessage `json:"enum,omitempty"`
	Default   json.RawMessage   `json:"default,omitzero"`
	Format    string            `json:"format,omitzero"`
	Minimum   json.RawMessage   `json:"minimum,omitzero"`
	Maximum   json.RawMessage   `json:"maximum,omitzero"`
	MinLength int               `json:"minLength,omitzero"`
	MaxLength int               `json:"maxLength,omitzero"`
	MinItems  int               `json:"minItems,omitzero"`
	MaxItems  int               `json:"maxItems,omitzero"`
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
	if written[0] != '{' || !json.Valid([]byte(written)) {
		return nil, errNoSchema
	}
	m := mender{root: readSchema([]byte(written)), budget: maxSchema}
	top := m.mend(m.root, nil)
	if m.budget < 0 {
		return nil, errBigSchema
	}
	// The top must be a plain object, so it gets the properties of every alternative.
	plain := schema{Type: "object", Description: top.Description, Properties: top.Properties, Required: top.Required, Values: top.Values}
	for _, alternative := range top.AnyOf {
		plain.absorb(schema{Properties: alternative.Properties})
	}
	plain.complete()
	return Marshal(plain)
}

// readSchema skips each value of an unexpected kind, such as true for a schema.
func readSchema(valid []byte) (s schema) {
	_ = json.Unmarshal(valid, &s)
	return s
}

// mender rewrites the schemas below one root.
type mender struct {
	root   schema
	budget int // the bytes that are left, since references can multiply a schema's size
}

// mend rewrites one schema. The path holds the $ref, or "", of each enclosing schema.
func (m *mender) mend(in schema, path []string) schema {
	m.budget -= in.ownSize()
	if m.budget < 0 || len(path) > maxSchemaDepth {
		return schema{}
	}
	below := append(slices.Clip(path), in.Ref)
	out := schema{Type: in.Type, Description: in.Description, Required: slices.Clone(in.Required), constraints: in.constraints}
	if in.Const != nil {
		out.Enum = []json.RawMessage{in.Const}
	}
	// llama.cpp makes a grammar of a pattern, which must be anchored and simple.
	if strings.HasPrefix(in.Pattern, "^") && strings.HasSuffix(in.Pattern, "$") && !containsAny(in.Pattern, `\`, "(?") {
		out.Pattern = in.Pattern
	}
	for name, property := range in.Properties {
		m.budget -= len(name)
		out.setProperty(name, m.mend(property, below))
	}
	if len(in.Properties) == 0 && Present(in.Values) && string(in.Values) != "false" {
		out.Values, _ = Marshal(m.mend(readSchema(in.Values), below)) // a schema that was read from JSON always encodes
	}
	if in.Items != nil {
		out.Items = new(m.mend(*in.Items, below))
	}
	for _, alternative := range slices.Concat(in.AnyOf, in.OneOf) {
		out.AnyOf = append(out.AnyOf, m.mend(alternative, below))
	}
	for _, part := range in.AllOf {
		out.absorb(m.mend(part, below))
	}
	if in.Ref != "" {
		target := m.root.at(in.Ref)
		if slices.Contains(path, in.Ref) { // the schema is recursive
			target = schema{Type: target.Type}
		}
		out.absorb(m.mend(target, below))
	}
	out.complete()
	return out
}

func (s *schema) ownSize() int {
	size := schemaOverhead + len(s.Description) + len(s.Pattern) + len(s.Const) + len(s.Default) + len(s.Values)
	for _, value := range s.Enum {
		size += len(value)
	}
	return size
}

// at follows a reference such as #/$defs/room. One that leads nowhere allows any value.
func (s *schema) at(ref string) schema {
	pointer, local := strings.CutPrefix(ref, "#")
	if !local {
		return schema{}
	}
	steps, here := strings.Split(pointer, "/")[1:], *s
	for len(steps) > 0 {
		if steps[0] == "items" && here.Items != nil {
			here, steps = *here.Items, steps[1:]
			continue
		}
		if len(steps) == 1 {
			return schema{}
		}
		here, steps = here.member(steps[0], steps[1]), steps[2:]
	}
	return here
}

func (s *schema) member(keyword, name string) schema {
	list := map[string][]schema{"anyOf": s.AnyOf, "oneOf": s.OneOf, "allOf": s.AllOf}[keyword]
	if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(list) {
		return list[i]
	}
	return map[string]map[string]schema{"$defs": s.Defs, "definitions": s.Definitions, "properties": s.Properties}[keyword][name]
}

func (s *schema) setProperty(name string, property schema) {
	if s.Properties == nil {
		s.Properties = map[string]schema{}
	}
	s.Properties[name] = property
}

// absorb adds what another schema says of the same value. Where both set a field, s wins.
func (s *schema) absorb(other schema) {
	own := *s
	*s = other
	s.Description = cmp.Or(own.Description, other.Description)
	s.Required = slices.Concat(own.Required, other.Required)
	s.AnyOf = slices.Concat(own.AnyOf, other.AnyOf)
	s.Items = cmp.Or(own.Items, other.Items)
	s.Type = cmp.Or(own.Type, other.Type)
	if own.Enum != nil {
		s.Enum = own.Enum
	}
	if own.Default != nil {
		s.Default = own.Default
	}
	s.Properties = maps.Clone(other.Properties)
	for name, property := range own.Properties {
		s.setProperty(name, property)
	}
}

// complete adds what servers insist on, and drops requirements that name no property.
func (s *schema) complete() {
	if s.Type == "" && s.Properties != nil {
		s.Type = "object"
	}
	switch s.Type {
	case "object":
		if s.Properties == nil {
			s.Properties = map[string]schema{}
		}
	case "array":
		if s.Items == nil || s.Items.Type == "" && s.Items.AnyOf == nil && s.Items.Enum == nil {
			s.Items = &schema{Type: "string"}
		}
	}
	var required []string
	for _, name := range s.Required {
		if _, defined := s.Properties[name]; defined && !slices.Contains(required, name) {
			required = append(required, name)
		}
	}
	s.Required = required
}

// singleType is read from a name or a list of them. It keeps the first real type, as Gemini takes no list.
type singleType string

func (t *singleType) UnmarshalJSON(written []byte) error {
	var names []string
	if json.Unmarshal(written, &names) != nil {
		names = make([]string, 1)
		_ = json.Unmarshal(written, &names[0]) // anything else names no type
	}
	isReal := func(name string) bool {
		return slices.Contains([]string{"object", "array", "string", "number", "integer", "boolean"}, name)
	}
	if i := slices.IndexFunc(names, isReal); i >= 0 {
		*t = singleType(names[i])
	} else if slices.Contains(names, "null") {
		*t = "null"
	}
	return nil
}
