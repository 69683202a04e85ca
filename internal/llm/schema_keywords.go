package llm

import (
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// keywords is a schema as its author wrote it. It is no struct, because the decoder would take "Type"
// for "type", and a reference can lead anywhere. A value of an unexpected kind counts as absent.
type keywords map[string]any

func readKeywords(written string) (keywords, error) {
	decoder := json.NewDecoder(strings.NewReader(written))
	decoder.UseNumber() // a float64 would round a large number
	var root keywords
	if !json.Valid([]byte(written)) || decoder.Decode(&root) != nil {
		return nil, errNoSchema
	}
	return root, nil
}

// asKeywords makes the schemas true and false allow any value.
func asKeywords(value any) keywords {
	object, _ := value.(map[string]any)
	return object
}

func (k keywords) text(name string) string {
	text, _ := k[name].(string)
	return text
}

func (k keywords) number(name string) json.Number {
	number, _ := k[name].(json.Number)
	return number
}

func (k keywords) count(name string) int {
	count, err := strconv.Atoi(string(k.number(name)))
	if err != nil {
		return 0
	}
	return max(count, 0)
}

func (k keywords) list(name string) []any {
	list, _ := k[name].([]any)
	return list
}

func (k keywords) texts(name string) (texts []string) {
	for _, value := range k.list(name) {
		if text, isText := value.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

func (k keywords) forbids(name string) bool {
	allowed, isBool := k[name].(bool)
	return isBool && !allowed
}

// only returns those of the named keywords that are present.
func (k keywords) only(names ...string) keywords {
	kept := keywords{}
	for _, name := range names {
		if value, present := k[name]; present {
			kept[name] = value
		}
	}
	return kept
}

// types returns none if one of them is unknown, since that may stand for any value.
func (k keywords) types() (types []string) {
	names := k.texts("type")
	if name := k.text("type"); name != "" {
		names = []string{name}
	}
	for _, name := range names {
		if !slices.Contains([]string{"object", "array", "string", "number", "integer", "boolean", "null"}, name) {
			return nil
		}
		if !slices.Contains(types, name) {
			types = append(types, name)
		}
	}
	return types
}

// isDocument reports whether the references within this schema start from it.
func (k keywords) isDocument() bool {
	id := k.text("$id")
	return id != "" && id[0] != '#'
}

// at follows a reference such as #/$defs/room, and also returns the document that it ends in.
// One that leads nowhere allows any value.
func (k keywords) at(ref string) (target, document keywords) {
	ref, err := url.PathUnescape(ref)
	if err != nil || ref != "#" && !strings.HasPrefix(ref, "#/") {
		return nil, k
	}
	document = k
	var here any = map[string]any(k)
	for _, step := range strings.Split(ref, "/")[1:] {
		here = member(here, step)
		if asKeywords(here).isDocument() {
			document = asKeywords(here)
		}
	}
	return asKeywords(here), document
}

// member takes one step of a JSON pointer.
func member(parent any, step string) any {
	list, _ := parent.([]any)
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
		return list[i]
	}
	step = strings.ReplaceAll(step, "~1", "/")
	step = strings.ReplaceAll(step, "~0", "~")
	return asKeywords(parent)[step]
}
