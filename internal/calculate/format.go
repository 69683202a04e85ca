package calculate

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	fieldPattern   = lazyPattern(`\{\{|\}\}|\{([^{}:!]*)(![rs])?(?::((?:[^{}]|\{[^{}]*\})*))?\}`)
	percentPattern = lazyPattern(`%(?:\((\w+)\))?([-+ 0]*)(\d*)(\.\d+)?(.?)`)
	specPattern    = lazyPattern(`^(?:(.)?([<>^]))?([-+ ])?(0)?(\d{0,4})([,_])?(?:\.(\d{1,3}))?([bdeEfFgGosxX%])?$`)
)

// substitute replaces each match of a pattern, and returns the first error.
func substitute(pattern *regexp.Regexp, text string, replace func(groups []string) (string, error)) (_ string, first error) {
	text = pattern.ReplaceAllStringFunc(text, func(match string) string {
		replacement, err := replace(pattern.FindStringSubmatch(match))
		first = cmp.Or(first, err)
		return replacement
	})
	return text, first
}

// formatFields is str.format, whose template is the first argument.
func formatFields(c call) (starlark.Value, error) {
	if len(c.args) == 0 {
		return nil, errors.New("format: the template is missing")
	}
	values := starlark.StringDict{}
	for i, value := range c.args[1:] {
		values[strconv.Itoa(i)] = value
	}
	for _, keyword := range c.keywords {
		values[show(keyword[0])] = keyword[1]
	}
	unnamed := 0
	var fill func(groups []string) (string, error)
	fill = func(groups []string) (string, error) {
		name, conversion, spec := groups[1], groups[2], groups[3]
		if groups[0] == "{{" || groups[0] == "}}" {
			return groups[0][:1], nil
		}
		if name == "" {
			name = strconv.Itoa(unnamed)
			unnamed++
		}
		value := values[name]
		if value == nil {
			return "", fmt.Errorf("format: no value for %s; use an f-string", groups[0])
		}
		spec, err := substitute(fieldPattern(), spec, fill)
		if err != nil {
			return "", err
		}
		return formatValue(convert(value, strings.TrimPrefix(conversion, "!")), spec)
	}
	text, err := substitute(fieldPattern(), show(c.args[0]), fill)
	return starlark.String(text), err
}

func convert(value starlark.Value, conversion string) starlark.Value {
	switch conversion {
	case "s":
		return starlark.String(show(value))
	case "r":
		return starlark.String(quote(value, 0))
	}
	return value
}

// template is a string on the left of %.
type template struct{ starlark.Value }

func asTemplate(value starlark.Value) starlark.Value {
	if value.Type() == "string" {
		return template{value}
	}
	return value
}

func (t template) Binary(_ syntax.Token, right starlark.Value, _ starlark.Side) (starlark.Value, error) {
	values, ok := right.(starlark.Tuple)
	if !ok {
		values = starlark.Tuple{right}
	}
	mapping, named := right.(starlark.Mapping)
	text, err := substitute(percentPattern(), show(t.Value), func(groups []string) (string, error) {
		name, flags, width, precision, verb := groups[1], groups[2], groups[3], groups[4], groups[5]
		var value starlark.Value
		switch {
		case verb == "%":
			return "%", nil
		case name != "" && named:
			value, _, _ = mapping.Get(starlark.String(name)) // a string is always a valid key
		case len(values) > 0:
			value, values = values[0], values[1:]
		}
		if value == nil {
			return "", fmt.Errorf("no value for %s; write %%%% for a percent sign", groups[0])
		}
		if whole, err := starlark.NumberToInt(value); err == nil && (verb == "d" || verb == "i") {
			value, verb = whole, "d"
		}
		align := ">"
		if strings.Contains(flags, "-") {
			align = "<"
		} else if strings.Contains(flags, "0") {
			align = ""
		}
		return formatValue(convert(value, verb), align+strings.ReplaceAll(flags, "-", "")+width+precision+strings.Trim(verb, "r"))
	})
	if err == nil && len(values) > 0 && !named {
		err = errors.New("there are more values than the % template has places")
	}
	return starlark.String(text), err
}

// formatValue applies a spec of Python's, such as >10,.2f.
func formatValue(value starlark.Value, spec string) (string, error) {
	if spec == "" {
		return show(value), nil
	}
	if when, ok := value.(moment); ok {
		return when.format(spec), nil
	}
	groups := specPattern().FindStringSubmatch(spec)
	if groups == nil {
		return "", fmt.Errorf("the format %q is not supported; write one like >10,.2f", spec)
	}
	fill, align, sign, zero, separator, verb := groups[1], groups[2], groups[3], groups[4], groups[6], groups[8]
	width, _ := strconv.Atoi(groups[5])
	precision, _ := strconv.Atoi(cmp.Or(groups[7], "-1"))
	if _, isNumber := starlark.AsFloat(value); !isNumber {
		if verb != "" && verb != "s" {
			return "", fmt.Errorf("the format %q needs a number, not a %s; use float()", spec, value.Type())
		}
		text := show(value)
		if precision >= 0 {
			text = fmt.Sprintf("%.*s", precision, text)
		}
		return pad(text, cmp.Or(fill, zero, " "), cmp.Or(align, "<"), width), nil
	}
	digits, err := formatNumber(value, verb, precision)
	digits, negative := strings.CutPrefix(digits, "-")
	sign = strings.Trim(sign, "-")
	if negative && strings.Trim(digits, "0.%") != "" {
		sign = "-"
	}
	for at := len(digits) - len(strings.TrimLeft(digits, "0123456789")) - 3; at > 0 && separator != ""; at -= 3 {
		digits = digits[:at] + separator + digits[at:]
	}
	if zero != "" && align == "" {
		digits = pad(digits, zero, ">", width-len(sign))
	}
	return pad(sign+digits, cmp.Or(fill, zero, " "), cmp.Or(align, ">"), width), err
}

// formatNumber takes a precision of -1 for none.
func formatNumber(value starlark.Value, verb string, precision int) (string, error) {
	x, _ := starlark.AsFloat(value)
	whole, isWhole := value.(starlark.Int)
	if precision < 0 && verb == "" {
		return show(value), nil
	}
	if precision < 0 {
		precision = 6
	}
	switch verb {
	case "f", "F":
		if isWhole {
			return strings.TrimSuffix(whole.String()+"."+strings.Repeat("0", precision), "."), nil
		}
		return fixed(x, precision), nil
	case "%":
		return fixed(x*100, precision) + "%", nil
	case "", "e", "E", "g", "G":
		return strconv.FormatFloat(x, cmp.Or(verb, "g")[0], precision, 64), nil
	}
	if !isWhole || verb == "s" {
		return "", fmt.Errorf("the format %q does not suit %s; use .0f", verb, show(value))
	}
	return fmt.Sprintf("%"+verb, whole.BigInt()), nil
}

func pad(text, fill, align string, width int) string {
	missing := max(width-utf8.RuneCountInString(text), 0)
	before := map[string]int{">": missing, "^": missing / 2}[align]
	return strings.Repeat(fill, before) + text + strings.Repeat(fill, missing-before)
}
