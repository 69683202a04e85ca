package calculate

import (
	"math"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
)

// show is str.
func show(value starlark.Value) string {
	if text, ok := value.(starlark.String); ok {
		return string(text)
	}
	return quote(value, 0)
}

// quote is repr. It differs from Starlark's in how it shows floats, wherever they are.
func quote(value starlark.Value, depth int) string {
	const maxDepth, maxLength = 20, 1 << 20 // a list can hold itself
	if depth > maxDepth {
		return "..."
	}
	brackets := "[]"
	switch value := value.(type) {
	case starlark.Float:
		return showFloat(float64(value))
	case *starlark.Dict, *defaultDict, *starlark.Set:
		brackets = "{}"
	case starlark.Tuple:
		brackets = "()"
	case *starlark.List, sequence:
	default:
		return value.String()
	}
	var items strings.Builder
	for item := range starlark.Elements(value.(starlark.Iterable)) {
		if items.Len() > maxLength {
			items.WriteString(", ...")
			break
		}
		items.WriteString(", " + quote(item, depth+1))
		if mapping, ok := value.(starlark.Mapping); ok {
			entry, _, _ := mapping.Get(item) // the key is its own
			items.WriteString(": " + quote(entry, depth+1))
		}
	}
	return brackets[:1] + strings.TrimPrefix(items.String(), ", ") + brackets[1:]
}

// showFloat keeps 15 digits, as a spreadsheet does, since the others are noise.
func showFloat(x float64) string {
	if x == 0 {
		return "0.0" // never with a minus
	}
	text := strconv.FormatFloat(x, 'g', 15, 64)
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return strings.ToLower(strings.TrimPrefix(text, "+"))
	}
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}
