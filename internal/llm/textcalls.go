package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"lull/bot/contract"
)

// A server that does not know a model's way of calling tools leaves the call in the text.
// lull runs such a call if it can read it, and never shows it.

// callOpeners are the tags with which models begin a call. All the text from one on counts as calls.
var callOpeners = [...]string{
	"<tool_call>", "<tool_calls>", "<toolcall>", "<TOOLCALL>", "<function=", "<function_call>", "<function_calls>", "<invoke name=",
	"[TOOL_CALLS]", "[TOOL_REQUEST]", "<|tool_call", "<|python_tag|>", "<start_function_call>", "<｜tool▁call", "<minimax:tool_call>",
}

var (
	functionTag  = lazyPattern(`(?s)<(?:function=|invoke name=")([\w.-]+)"?>(.*?)</(?:function|invoke)>`)
	parameterTag = lazyPattern(`(?s)<parameter(?:=| name=")([\w.-]+)"?>(.*?)</parameter>`)

	// bareStart matches a line that may begin a call without a tag: JSON, or a function in Python's form.
	// A block of code counts only if the answer begins with it. JSON counts after a sentence too.
	bareStart = lazyPattern("(?m)(?:\\A```\\w*\\s*|^|(\\b[.:!?] ))(\\[?\\s*\\{|\\[?(\\w+)\\()")
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// toolbox is the tools that a model may have in mind: those on offer, and those that it has called before.
type toolbox []contract.ToolSpec

func toolsInMind(prompt contract.Prompt) toolbox {
	tools := slices.Clip(prompt.Tools)
	for _, turn := range prompt.Turns {
		for _, call := range turn.Calls {
			tools = append(tools, contract.ToolSpec{Name: call.Name})
		}
	}
	return tools
}

func (tools toolbox) find(name string) (_ contract.ToolSpec, found bool) {
	i := slices.IndexFunc(tools, func(t contract.ToolSpec) bool { return t.Name == name })
	if i < 0 {
		return contract.ToolSpec{}, false
	}
	return tools[i], true
}

// bareCallAt returns where a call without a tag begins, or the length of the text if there is none.
// In a text that is not whole, any JSON may yet turn out to be one.
func (tools toolbox) bareCallAt(text string, whole bool) int {
	const mostTries = 16
	if len(tools) == 0 || !strings.ContainsAny(text, "{(") {
		return len(text)
	}
	for _, at := range bareStart().FindAllStringSubmatchIndex(text, mostTries) {
		line, value, followsSentence, isFunction := max(at[0], at[3]), at[4], at[2] >= 0, at[6] >= 0
		if inCode := strings.Count(text[:line], "```")%2 == 1; inCode || followsSentence && isFunction {
			continue
		}
		var name string
		if isFunction {
			name = text[at[6]:at[7]]
		} else if calls, _, complete := jsonCalls(text[value:]); len(calls) > 0 {
			name = calls[0].Name
		} else if !whole && !complete {
			return line
		}
		if _, found := tools.find(name); found {
			return line
		}
	}
	return len(text)
}

// readCalls returns no call unless it can read all that the text holds.
func (tools toolbox) readCalls(text string) (calls []contract.ToolCall) {
	if tagged := functionTag().FindAllStringSubmatch(text, MaxCalls); tagged != nil {
		for _, match := range tagged {
			calls = append(calls, contract.ToolCall{Name: match[1], Arguments: tools.taggedArguments(match[1], match[2])})
		}
		if len(calls) < strings.Count(text, "<function=")+strings.Count(text, "<invoke name=") {
			return nil
		}
		return calls
	}
	for len(calls) < MaxCalls {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		more, length, _ := jsonCalls(text[start:])
		if len(more) == 0 {
			return nil
		}
		calls, text = append(calls, more...), text[start+length:]
	}
	return calls
}

// jsonCalls reads the JSON value that a text begins with, as one call or a list of them.
func jsonCalls(text string) (calls []contract.ToolCall, length int, complete bool) {
	var value json.RawMessage
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.Decode(&value) != nil {
		return nil, 0, false
	}
	if value[0] != '[' {
		value = slices.Concat([]byte("["), value, []byte("]"))
	}
	type function struct {
		Name                  string
		Arguments, Parameters Arguments
	}
	var written []struct {
		function
		Function function
	}
	_ = json.Unmarshal(value, &written) // a value of another shape has no name
	for _, w := range written {
		f := cmp.Or(w.Function, w.function)
		if f.Name == "" {
			return nil, 0, true
		}
		calls = append(calls, contract.ToolCall{Name: f.Name, Arguments: string(cmp.Or(f.Arguments, f.Parameters))})
	}
	return calls, int(decoder.InputOffset()), true
}

// taggedArguments makes JSON of a call's parameter tags. Their values have no quotes, so the tool's schema says which are text.
func (tools toolbox) taggedArguments(name, inside string) string {
	parameters := parameterTag().FindAllStringSubmatch(inside, -1)
	if parameters == nil {
		return inside
	}
	spec, _ := tools.find(name)
	var schema struct {
		Properties map[string]struct{ Type json.RawMessage }
	}
	_ = json.Unmarshal([]byte(spec.Parameters), &schema) // without a schema, all is text
	values := map[string]json.RawMessage{}
	for _, match := range parameters {
		value, wanted := strings.TrimSpace(match[2]), schema.Properties[match[1]].Type
		values[match[1]] = json.RawMessage(value)
		if wanted == nil || bytes.Contains(wanted, []byte("string")) || !json.Valid([]byte(value)) {
			values[match[1]], _ = Marshal(value)
		}
	}
	encoded, _ := Marshal(values) // each value is valid
	return string(encoded)
}
