package llm

import (
	"cmp"
	"slices"
)

func (s *schema) setProperty(name string, property schema) {
	if s.Properties == nil {
		s.Properties = map[string]schema{}
	}
	s.Properties[name] = property
}

// absorb adds what another schema demands of the same value. Where both set a field, s wins.
func (s *schema) absorb(other schema) {
	s.Description = cmp.Or(s.Description, other.Description)
	s.Required = slices.Concat(s.Required, other.Required)
	s.Values = cmp.Or(s.Values, other.Values)
	s.Items = cmp.Or(s.Items, other.Items)
	s.AnyOf = slices.Concat(s.AnyOf, other.AnyOf)
	s.Pattern = cmp.Or(s.Pattern, other.Pattern)
	s.Format = cmp.Or(s.Format, other.Format)
	s.Minimum = cmp.Or(s.Minimum, other.Minimum)
	s.Maximum = cmp.Or(s.Maximum, other.Maximum)
	s.MinLength = cmp.Or(s.MinLength, other.MinLength)
	s.MaxLength = cmp.Or(s.MaxLength, other.MaxLength)
	s.MinItems = cmp.Or(s.MinItems, other.MinItems)
	s.MaxItems = cmp.Or(s.MaxItems, other.MaxItems)
	s.closed = s.closed || other.closed
	if s.types == nil {
		s.types = other.types
	}
	if s.Enum == nil {
		s.Enum = other.Enum
	}
	if s.Default == nil {
		s.Default = other.Default
	}
	for name, property := range other.Properties {
		if _, own := s.Properties[name]; !own {
			s.setProperty(name, property)
		}
	}
}

// eitherOf allows what any of the choices does.
func eitherOf(choices []schema) schema {
	if len(choices) == 1 {
		return choices[0]
	}
	return schema{AnyOf: choices}
}

// asPlainObject replaces alternatives, which servers refuse at the top, with their properties.
func (s *schema) asPlainObject() *schema {
	plain := &schema{types: []string{"object"}, Description: s.Description, Required: s.Required, Values: s.Values, closed: s.closed}
	choices := map[string][]schema{}
	var open []*schema
	for _, alternative := range s.AnyOf {
		if alternative.types != nil && !slices.Contains(alternative.types, "object") {
			continue
		}
		object := alternative.asPlainObject()
		for name, property := range object.Properties {
			choices[name] = append(choices[name], property)
		}
		if !object.closed {
			open = append(open, object)
		}
	}
	for name, named := range choices {
		if slices.ContainsFunc(open, func(object *schema) bool { return !object.names(name) }) {
			named = append(named, schema{}) // that alternative takes any value under this name
		}
		plain.setProperty(name, eitherOf(named))
	}
	for name, property := range s.Properties {
		plain.setProperty(name, property)
	}
	return plain
}

func (s *schema) names(property string) bool {
	_, named := s.Properties[property]
	return named
}
