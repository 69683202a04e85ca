package llm

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

func TestSchemasKeepWhatTheyAllow(t *testing.T) {
	const text, number, null = `{'type':'string'}`, `{'type':'number'}`, `{'type':'null'}`
	with := func(property string) string { return `{'type':'object','properties':{'a':` + property + `}}` }
	array := func(items string) string { return `{'type':'array','items':` + items + `}` }
	either := func(choices ...string) string { return `{'anyOf':[` + strings.Join(choices, ",") + `]}` }
	closed := func(properties string) string {
		return `{'additionalProperties':false,'properties':{` + properties + `}}`
	}
	for name, test := range map[string]struct{ in, want string }{
		"any items":       {with(array("{}")), with(array("{}"))},
		"pair":            {with(`{'type':'array','prefixItems':[` + number + `,` + number + `],'items':false}`), with(array(number))},
		"old tuple":       {with(`{'type':'array','items':[` + number + `],'additionalItems':` + text + `}`), with(array(either(number, text)))},
		"two types":       {with(`{'type':['string','number'],'minimum':1}`), with(either(text, `{'type':'number','minimum':1}`))},
		"nullable":        {with(`{'type':'string','enum':['x'],'nullable':true}`), with(either(`{'type':'string','enum':['x']}`, null))},
		"unknown type":    {with(`{'type':['string','any']}`), with("{}")},
		"unknown keyword": {with(`{'Type':'string','maxlength':1}`), with("{}")},
		"anchor":          {with(`{'$ref':'#room'}`), with("{}")},
		"escaped name":    {`{'properties':{'a':{'$ref':'#/$defs/x~1%20'}},'$defs':{'x/ ':` + text + `}}`, with(text)},
		"inner document":  {`{'properties':{'a':{'$id':'a','$ref':'#/$defs/t','$defs':{'t':` + text + `}}},'$defs':{'t':` + number + `}}`, with(text)},
		"old reference": {`{'$schema':'http://json-schema.org/draft-07/schema#','properties':{'a':{'$ref':'#/definitions/t','type':'number'}},` +
			`'definitions':{'t':` + text + `}}`, with(text)},
		"top-level alternatives": {either(closed(`'a':`+text), closed(`'a':`+number), closed("")), with(either(text, number))},
	} {
		got, err := acceptableSchema(strings.ReplaceAll(test.in, "'", `"`))
		if err != nil || string(got) != strings.ReplaceAll(test.want, "'", `"`) {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestReductionOnlyLoosens(t *testing.T) {
	random := randomJSON{rand.New(rand.NewPCG(1, 2))}
	valid := 0
	for range 1500 {
		written, _ := json.Marshal(random.document())
		reduced, err := acceptableSchema(string(written))
		if err != nil {
			continue // its references multiply
		}
		before, after := validator(t, written), validator(t, reduced)
		for range 20 {
			arguments := random.object(2)
			if before.Validate(arguments) != nil {
				continue
			}
			valid++
			if err := after.Validate(arguments); err != nil {
				t.Fatalf("%s\nbecame %s\nwhich refuses %v: %v", written, reduced, arguments, err)
			}
		}
	}
	if valid < 5000 {
		t.Errorf("only %d values were valid to begin with", valid)
	}
}

func validator(t *testing.T, written []byte) *jsonschema.Resolved {
	t.Helper()
	var parsed jsonschema.Schema
	if err := json.Unmarshal(written, &parsed); err != nil {
		t.Fatalf("%s: %v", written, err)
	}
	resolved, err := parsed.Resolve(nil)
	if err != nil {
		t.Fatalf("%s: %v", written, err)
	}
	return resolved
}

// randomJSON draws on few names and values, so that many a value fits a schema.
type randomJSON struct{ *rand.Rand }

func (r randomJSON) pick(choices ...any) any { return choices[r.IntN(len(choices))] }

func (r randomJSON) name() string { return []string{"a", "b"}[r.IntN(2)] }

func (r randomJSON) object(depth int) map[string]any {
	object := map[string]any{}
	for range 1 + r.IntN(2) {
		object[r.name()] = r.value(depth)
	}
	return object
}

func (r randomJSON) value(depth int) any {
	if depth == 0 || r.IntN(2) == 0 {
		return r.pick(nil, true, 1.0, 2.5, "a", "bb", []any{}, map[string]any{})
	}
	return r.pick(r.object(depth-1), []any{r.value(depth - 1)}, []any{r.value(depth - 1), r.value(depth - 1)})
}

func (r randomJSON) document() keywords {
	root := r.schema(3, false)
	root["$defs"] = keywords{"d": r.schema(2, false)}
	if r.IntN(2) == 0 {
		root["properties"] = keywords{"a": r.schema(2, true), "b": r.schema(2, true)}
	}
	return root
}

// schema refers to others only within a value, since a validator would otherwise never end.
func (r randomJSON) schema(depth int, mayRefer bool) keywords {
	out := keywords{}
	for range 1 + r.IntN(3) {
		if depth > 0 && r.IntN(3) > 0 {
			r.addChildren(out, depth-1, mayRefer)
		} else {
			r.addRule(out, mayRefer)
		}
	}
	return out
}

func (r randomJSON) addRule(to keywords, mayRefer bool) {
	switch r.IntN(8) {
	case 0, 1:
		to["type"] = r.pick("object", "array", "string", "number", "integer", "boolean", "null")
	case 2:
		to["type"] = []any{r.pick("object", "string", "integer"), r.pick("array", "number", "null")}
	case 3:
		to["enum"] = []any{r.value(0), r.value(0)}
	case 4:
		to["required"] = []string{r.name()}
	case 5:
		to[[]string{"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "const"}[r.IntN(7)]] = 1 + r.IntN(2)
	case 6:
		to["additionalProperties"] = false
	case 7:
		if mayRefer {
			to["$ref"] = r.pick("#", "#/$defs/d")
		}
	}
}

func (r randomJSON) addChildren(to keywords, depth int, mayRefer bool) {
	inner := r.schema(depth, true)
	switch r.IntN(8) {
	case 0, 1:
		to["properties"] = keywords{r.name(): inner}
	case 2:
		to["additionalProperties"] = inner
	case 3:
		to["patternProperties"] = keywords{"^a": inner}
	case 4:
		to["items"] = r.pick(inner, inner, true, false)
	case 5:
		to["prefixItems"] = []any{inner}
	default:
		to[[]string{"anyOf", "oneOf", "allOf"}[r.IntN(3)]] = []any{r.schema(depth, mayRefer), r.schema(depth, mayRefer)}
	}
}
