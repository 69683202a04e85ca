package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

const extraKey = "model.extra"

// extra reads model.extra, the further fields of a request's body.
func (l *loader) extra(node *yaml.Node) error {
	return l.pairs(node, "{top_p: 0.9}", func(field string, value *yaml.Node) error {
		if err := checkExtraField(field); err != nil {
			return err
		}
		encoded, err := asJSON(value)
		if err != nil {
			return err
		}
		if l.Model.Extra == nil {
			l.Model.Extra = map[string]json.RawMessage{}
		}
		l.Model.Extra[field] = encoded
		return nil
	})
}

func checkExtraField(field string) error {
	switch field {
	case "messages", "input", "instructions", "stream", "n", "tools", "tool_choice", "functions", "function_call":
		return fmt.Errorf("lull decides the field %s itself, and could not work with another value; remove it", field)
	case "model":
		return errors.New("the field model has its own key; set model.name")
	case "max_tokens", "max_completion_tokens", "max_output_tokens":
		return fmt.Errorf("the field %s has its own key; set model.max_tokens", field)
	case "temperature", "reasoning_effort":
		return fmt.Errorf("the field %s has its own key; set model.%[1]s", field)
	}
	if hint := typingHint(field); hint != "" {
		return errors.New(hint)
	}
	return nil
}

// extraNeedsChat reports whether model.extra has a field that OpenAI takes only in chat completions.
func (m Model) extraNeedsChat() bool {
	chatOnly := []string{
		"seed", "stop", "response_format", "frequency_penalty", "presence_penalty", "logit_bias", "logprobs",
		"verbosity", "prediction", "modalities", "audio", "web_search_options",
	}
	return slices.ContainsFunc(chatOnly, func(field string) bool { return m.Extra[field] != nil })
}

// checkReasoning refuses a model.extra that would take the place of model.reasoning_effort without a word.
func (l *loader) checkReasoning() error {
	m := l.Model
	endpoints := slices.Concat([]Endpoint{m.Endpoint}, m.Fallback, m.Choices)
	if m.ReasoningEffort == "" || m.Extra["reasoning"] == nil || !slices.ContainsFunc(endpoints, m.UsesResponses) {
		return nil
	}
	return l.errorFor("model.reasoning_effort", "would be replaced by reasoning in model.extra; move it there, as effort")
}

func asJSON(node *yaml.Node) (json.RawMessage, error) {
	errNoJSON := errors.New("this value cannot be sent as JSON; use text, numbers, true, false, null, lists and `name: value` pairs")
	retagAsText(node)
	var decoded any
	if node.Decode(&decoded) != nil {
		return nil, errNoJSON
	}
	encoded, err := json.Marshal(decoded)
	if err != nil {
		return nil, errNoJSON
	}
	return encoded, nil
}

// retagAsText keeps dates and the names in mappings as they were typed, since JSON has only text for them.
func retagAsText(node *yaml.Node) {
	if node.ShortTag() == "!!timestamp" {
		node.Tag = "!!str"
	}
	for i, child := range node.Content {
		isName := node.Kind == yaml.MappingNode && i%2 == 0
		if isName && child.Kind == yaml.ScalarNode && child.ShortTag() != "!!merge" {
			child.Tag = "!!str"
		}
		retagAsText(child)
	}
}
