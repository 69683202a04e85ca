package llm

import (
	"encoding/json"
	"slices"
)

// finished is the schema in the form that servers insist on. A list of types becomes alternatives,
// as Gemini takes no list. An alternative that names no type has those of the schema around it.
func (s *schema) finished(around []string) schema {
	types := s.types
	if types == nil {
		types = around
	}
	var out schema
	switch {
	case len(types) == 1:
		out = s.ofType(types[0])
		out.AnyOf = s.finishedAlternatives(types)
	case s.Properties == nil && s.Values == nil && s.Items == nil && (types == nil || s.AnyOf != nil):
		out = *s
		out.Required = nil
		out.AnyOf = s.finishedAlternatives(types)
	default:
		out.AnyOf = s.splitByType(types)
	}
	out.Description = s.Description
	out.Default = s.Default
	if len(out.AnyOf) == 1 && out.Type == "" { // such as a tuple whose places are alike
		only := out.AnyOf[0]
		out.AnyOf = nil
		out.Type = only.Type
		out.absorb(only)
		out.addWhatServersInsistOn()
	}
	return out
}

// finishedAlternatives leaves out repeats.
func (s *schema) finishedAlternatives(types []string) (alternatives []schema) {
	seen := map[string]bool{}
	for _, alternative := range s.AnyOf {
		alternative = alternative.finished(types)
		encoded, _ := Marshal(alternative) // what was read from JSON always encodes
		if !seen[string(encoded)] {
			alternatives = append(alternatives, alternative)
		}
		seen[string(encoded)] = true
	}
	return alternatives
}

func (s *schema) splitByType(types []string) (alternatives []schema) {
	if types == nil { // properties and items only guide the model then, since a value of another type is valid too
		if s.Properties != nil || s.Values != nil {
			alternatives = append(alternatives, s.ofType("object"))
		}
		if s.Items != nil {
			alternatives = append(alternatives, s.ofType("array"))
		}
		return append(alternatives, schema{})
	}
	for _, name := range types {
		alternative := s.ofType(name)
		if s.Enum == nil || alternative.Enum != nil || name == "null" {
			alternatives = append(alternatives, alternative)
		}
	}
	return alternatives
}

// ofType keeps the rules that concern values of one type.
func (s *schema) ofType(name string) schema {
	out := schema{Type: name}
	for _, value := range s.Enum {
		if canBe(name, value) {
			out.Enum = append(out.Enum, value)
		}
	}
	switch name {
	case "object":
		s.copyPropertiesTo(&out)
	case "array":
		out.Items = finishedOrNil(s.Items)
		out.MinItems, out.MaxItems = s.MinItems, s.MaxItems
	case "string":
		out.Pattern, out.Format = s.Pattern, s.Format
		out.MinLength, out.MaxLength = s.MinLength, s.MaxLength
	case "number", "integer":
		out.Format = s.Format
		out.Minimum, out.Maximum = s.Minimum, s.Maximum
	}
	out.addWhatServersInsistOn()
	return out
}

// copyPropertiesTo drops requirements that name no property.
func (s *schema) copyPropertiesTo(out *schema) {
	for name, property := range s.Properties {
		out.setProperty(name, property.finished(nil))
	}
	for _, name := range s.Required {
		if s.names(name) && !slices.Contains(out.Required, name) {
			out.Required = append(out.Required, name)
		}
	}
	out.Values = finishedOrNil(s.Values)
}

func (s *schema) addWhatServersInsistOn() {
	if s.Type == "object" && s.Properties == nil {
		s.Properties = map[string]schema{}
	}
	if s.Type == "array" && s.Items == nil {
		s.Items = &schema{}
	}
}

func finishedOrNil(s *schema) *schema {
	if s == nil {
		return nil
	}
	return new(s.finished(nil))
}

// canBe judges a value by its first character. The type null needs no list of its one value.
func canBe(typeName string, value json.RawMessage) bool {
	switch value[0] {
	case '{':
		return typeName == "object"
	case '[':
		return typeName == "array"
	case '"':
		return typeName == "string"
	case 't', 'f':
		return typeName == "boolean"
	case 'n':
		return false
	}
	return typeName == "number" || typeName == "integer"
}
