package llm

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/bot/failure"
	fake "lull/internal/testkit/fakemodel"
)

func TestSchemasBecomeAcceptable(t *testing.T) {
	const empty, text = `{'type':'object','properties':{}}`, `{'type':'string'}`
	with := func(property string) string { return `{'type':'object','properties':{'a':` + property + `}}` }
	const good = `{'type':'object','properties':{'a':{'type':'integer','description':'<A>','enum':[1,2],'default':1,'minimum':1}},'required':['a']}`
	for name, test := range map[string]struct{ in, want string }{
		"already good":       {good, good},
		"none":               {"", empty},
		"no properties":      {`{'$schema':'x','type':'object','additionalProperties':false,'required':['gone']}`, empty},
		"nested object":      {with(`{'type':'object'}`), with(empty)},
		"map":                {with(`{'type':'object','additionalProperties':` + text + `}`), with(`{'type':'object','properties':{},'additionalProperties':` + text + `}`)},
		"no items":           {with(`{'type':'array'}`), with(`{'type':'array','items':{}}`)},
		"list of types":      {with(`{'type':['null','string']}`), with(`{'anyOf':[{'type':'null'},` + text + `]}`)},
		"true":               {with("true"), with("{}")},
		"const":              {with(`{'const':'x'}`), with(`{'enum':['x']}`)},
		"unanchored pattern": {with(`{'type':'string','pattern':'a+'}`), with(text)},
		"anchored pattern":   {with(`{'pattern':'^a+$'}`), with(`{'pattern':'^a+$'}`)},
		"dangling reference": {with(`{'$ref':'#/$defs/gone'}`), with("{}")},
		"reference":          {`{'properties':{'a':{'$ref':'#/$defs/t','description':'A'}},'$defs':{'t':` + text + `}}`, with(`{'type':'string','description':'A'}`)},
		"to a sibling":       {`{'properties':{'a':` + text + `,'b':{'$ref':'#/properties/a'}}}`, with(text + `,'b':` + text)},
		"to itself":          {with(`{'$ref':'#'}`), with(with(empty))},
		"top-level oneOf":    {`{'oneOf':[{'properties':{'a':` + text + `},'required':['a']},{'not':{}}],'enum':[1],'not':{}}`, with(`{'anyOf':[` + text + `,{}]}`)},
		"top-level allOf":    {`{'allOf':[{'properties':{'a':` + text + `}},{'properties':{'b':` + text + `}}]}`, with(text + `,'b':` + text)},
	} {
		got, err := acceptableSchema(strings.ReplaceAll(test.in, "'", `"`))
		if err != nil || string(got) != strings.ReplaceAll(test.want, "'", `"`) {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func FuzzSchema(f *testing.F) {
	f.Add(`{"properties":{"a":{"$ref":"#/anyOf/0"},"b":{"type":["array"],"items":[{}]}},"anyOf":[{"allOf":[{"$ref":"#"}]}],"additionalProperties":{}}`)
	f.Fuzz(func(t *testing.T, written string) {
		got, err := acceptableSchema(written)
		if err == nil && (!json.Valid(got) || !bytes.HasPrefix(got, []byte(`{"type":"object"`))) {
			t.Errorf("got %s", got)
		}
	})
}

// doubling is a small schema whose references multiply.
func doubling() string {
	var definitions []string
	for i := range 30 {
		definitions = append(definitions, fmt.Sprintf(`"%d":{"anyOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]}`, i, i+1))
	}
	return `{"$ref":"#/$defs/0","$defs":{` + strings.Join(definitions, ",") + `}}`
}

func numbered(n int) (tools []contract.ToolSpec) {
	for i := range n {
		tools = append(tools, contract.ToolSpec{Name: fmt.Sprint("t", i)})
	}
	return tools
}

func TestOnlyUsableToolsAreOffered(t *testing.T) {
	run(t, "and each other is logged once", func(t *testing.T, b *bench) {
		var log strings.Builder
		b.options.Log = slog.New(slog.NewTextHandler(&log, nil))
		tools := append([]contract.ToolSpec{
			{Name: "broken", Parameters: "{"}, {Name: "list", Parameters: "[]"}, {Name: "a.b"}, {Name: "huge", Parameters: doubling()}, lamp, lamp,
		}, numbered(200)...)
		b.mustUse(t, hello, tools...)
		b.mustUse(t, hello, tools...)
		if got := b.server.Await(1).Tools; len(got) != maxTools || got[0] != "lamp" || got[1] != "t0" || strings.Count(log.String(), "\n") != 4 {
			t.Errorf("offered %q, and logged %s", got, &log)
		}
	})
}

func TestARefusedSchemaCostsOneTool(t *testing.T) {
	for name, test := range map[string]struct {
		status       int
		message      string // TOOL and INDEX stand for the name and the place
		mostRequests int
	}{
		"OpenAI":    {400, "Invalid schema for function 'TOOL': no", 3},
		"Gemini":    {400, "GenerateContentRequest.tools[0].function_declarations[INDEX].parameters: missing field", 3},
		"Ollama":    {400, "json: cannot unmarshal bool into Go struct field ToolFunctionParameters.tools.function.parameters", 20},
		"llama.cpp": {500, "JSON schema conversion failed", 20},
	} {
		run(t, name, func(t *testing.T, b *bench) {
			isBad := func(name string) bool { return name == "t3" || name == "t11" }
			b.server.Respond(func(call fake.Call) fake.Reply {
				if i := slices.IndexFunc(call.Tools, isBad); i >= 0 {
					return fake.Fail(test.status, "", strings.NewReplacer("TOOL", call.Tools[i], "INDEX", fmt.Sprint(i)).Replace(test.message))
				}
				return fake.Reply{}
			})
			answer, _ := b.mustUse(t, hello, numbered(16)...)
			requests := len(b.server.Calls())
			b.mustUse(t, hello, numbered(16)...)
			calls := b.server.Calls()
			if answer.Text != "echo: hello" || requests > test.mostRequests || len(calls) != requests+1 || len(calls[requests].Tools) != 14 {
				t.Errorf("got %+v after %d and %d requests, offering %q", answer, requests, len(calls), calls[requests].Tools)
			}
		})
	}
	run(t, "unless every tool is refused", func(t *testing.T, b *bench) {
		b.server.Respond(func(fake.Call) fake.Reply { return fake.Fail(400, "", "bad schema") })
		_, err := b.Generate(t.Context(), offering(hello, numbered(3)))
		_ = classified(t, err, failure.Adjust, failure.DropTools)
	})
	run(t, "a failing probe blames nobody", func(t *testing.T, b *bench) {
		b.server.Script(fake.Fail(400, "", "bad schema"), fake.Fail(429, "", ""))
		_, err := b.Generate(t.Context(), offering(hello, numbered(3)))
		_ = classified(t, err, failure.Retryable, failure.NoRemedy)
		if b.mustUse(t, hello, numbered(3)...); len(b.server.Await(2).Tools) != 3 {
			t.Error(b.server.Await(2).Tools)
		}
	})
}
