package llm

import (
	"encoding/json"
	"slices"
	"strings"
)

const (
	maxSchemaDepth = 32
	schemaOverhead = 32 // about what a schema costs beside its texts
)

// reducer writes out references and leaves out the keywords that a schema has no field for.
type reducer struct {
	budget   int  // the bytes that are left, since references can multiply a schema's size
	oldDraft bool // draft 7 or earlier
}

// reduce rewrites one schema of a document. The path holds the $ref, or "", of each enclosing schema.
func (r *reducer) reduce(in, document keywords, path []string) schema {
	if r.budget < 0 || len(path) > maxSchemaDepth {
		return schema{}
	}
	ref := in.text("$ref")
	if ref != "" && r.oldDraft { // these drafts ignore the rules beside a reference
		in = in.only("description", "default", "nullable")
	}
	if in.isDocument() {
		document = in
	}
	below := append(slices.Clip(path), ref)
	reduceChild := func(child any) schema { return r.reduce(asKeywords(child), document, below) }

	out := ownRules(in)
	r.budget -= out.ownSize()
	r.addProperties(&out, in, reduceChild)
	out.Items = r.items(in, reduceChild)
	for _, alternative := range slices.Concat(in.list("anyOf"), in.list("oneOf")) {
		out.AnyOf = append(out.AnyOf, reduceChild(alternative))
	}
	for _, part := range in.list("allOf") {
		out.absorb(reduceChild(part))
	}
	if ref != "" {
		target, home := document.at(ref)
		if slices.Contains(path, ref) { // the schema is recursive
			target = outline(target)
		}
		out.absorb(r.reduce(target, home, below))
	}
	if nullable, _ := in["nullable"].(bool); nullable {
		out.allowNull()
	}
	return out
}

// outline keeps only the type, which a reference beside it may overrule.
func outline(in keywords) keywords {
	if in.text("$ref") != "" {
		return nil
	}
	return in.only("type", "nullable")
}

// ownRules reads the keywords that hold no further schema.
func ownRules(in keywords) schema {
	out := schema{
		types:       in.types(),
		Description: in.text("description"),
		Required:    in.texts("required"),
		Format:      in.text("format"),
		Minimum:     in.number("minimum"),
		Maximum:     in.number("maximum"),
		MinLength:   in.count("minLength"),
		MaxLength:   in.count("maxLength"),
		MinItems:    in.count("minItems"),
		MaxItems:    in.count("maxItems"),
	}
	values := in.list("enum")
	if value, present := in["const"]; present {
		values = []any{value}
	}
	for _, value := range values {
		encoded, _ := Marshal(value) // what was read from JSON always encodes
		out.Enum = append(out.Enum, encoded)
	}
	if value, present := in["default"]; present {
		out.Default, _ = Marshal(value)
	}
	// llama.cpp makes a grammar of a pattern, which must be anchored and simple.
	pattern := in.text("pattern")
	if strings.HasPrefix(pattern, "^") && strings.HasSuffix(pattern, "$") && !containsAny(pattern, `\`, "(?") {
		out.Pattern = pattern
	}
	return out
}

func (s *schema) ownSize() int {
	size := schemaOverhead + len(s.Description) + len(s.Pattern) + len(s.Default) + len(s.Format) + len(s.Minimum) + len(s.Maximum)
	for _, value := range s.Enum {
		size += len(value)
	}
	for _, name := range s.Required {
		size += len(name) + 1
	}
	return size
}

func (r *reducer) addProperties(out *schema, in keywords, reduceChild func(any) schema) {
	for name, property := range asKeywords(in["properties"]) {
		r.budget -= len(name)
		out.setProperty(name, reduceChild(property))
	}
	if in["patternProperties"] != nil { // without the patterns, additionalProperties would rule over their names too
		return
	}
	out.closed = in.forbids("additionalProperties")
	if values := in["additionalProperties"]; values != nil && !out.closed && out.Properties == nil {
		out.Values = new(reduceChild(values))
	}
}

// items returns one schema for all of an array's items. For a tuple, it allows what any place does.
func (r *reducer) items(in keywords, reduceChild func(any) schema) *schema {
	places, rest := in.list("items"), "additionalItems"
	if places == nil {
		rest = "items"
	}
	if places == nil && !r.oldDraft {
		places = in.list("prefixItems")
	}
	if len(places) == 0 && in[rest] == nil {
		return nil
	}
	var choices []schema
	for _, place := range places {
		choices = append(choices, reduceChild(place))
	}
	most := in.count("maxItems")
	if !in.forbids(rest) && (most == 0 || most > len(places)) {
		choices = append(choices, reduceChild(in[rest]))
	}
	return new(eitherOf(choices))
}

// allowNull does what OpenAPI's "nullable" asks for.
func (s *schema) allowNull() {
	if s.types != nil && !slices.Contains(s.types, "null") {
		s.types = append(s.types, "null")
	}
	if s.Enum != nil {
		s.Enum = append(s.Enum, json.RawMessage("null"))
	}
	if s.AnyOf != nil {
		s.AnyOf = append(s.AnyOf, schema{types: []string{"null"}})
	}
}
