// Package dialect rewrites everyday Python as Starlark, and keeps each statement on its line.
package dialect

import (
	"slices"
	"strings"
)

// The rewritten script relies on these names.
const (
	Power  = "_power"  // a method of every value: a ** b becomes a._power(b)
	Format = "_format" // a function of a template and its values, as in str.format
	Set    = "_set"    // set, even if the script has a variable of that name
	Module = "_module_"
)

// Rewrite returns the Starlark for a script. Modules lists the members of what may be imported.
func Rewrite(source string, modules map[string][]string) (string, error) {
	s := scanner{rest: dedent(source), line: 1}
	tokens, _, err := s.tokens(token{})
	if err != nil {
		return "", err
	}
	var rewritten strings.Builder
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t token) bool { return t.text == "\n" || t.text == ";" })
		if end < 0 {
			end = len(tokens)
		}
		statement, err := rewriteStatement(slices.Clone(tokens[:end]), modules)
		if err != nil {
			return "", err
		}
		next := min(end+1, len(tokens))
		rewritten.WriteString(statement + join(tokens[end:next]))
		tokens = tokens[next:]
	}
	return rewritten.String(), nil
}

// dedent removes a Markdown fence, and the indentation that the first line has.
func dedent(source string) string {
	source = strings.ReplaceAll(source, "\r\n", "\n")
	if fenced, ok := strings.CutPrefix(strings.TrimSpace(source), "```"); ok {
		source = strings.TrimSuffix(strings.TrimLeft(fenced, "abcdefghijklmnopqrstuvwxyz3"), "```")
	}
	lead := source[:len(source)-len(strings.TrimLeft(source, " \t\n"))]
	indentation := lead[strings.LastIndex(lead, "\n")+1:]
	return strings.ReplaceAll("\n"+source, "\n"+indentation, "\n")[1:]
}

func rewriteStatement(tokens []token, modules map[string][]string) (string, error) {
	if len(tokens) > 0 && (tokens[0].text == "import" || tokens[0].text == "from") {
		return rewriteImport(tokens, modules)
	}
	if at := index(tokens, "**="); at > 0 {
		target := strings.TrimSpace(join(tokens[:at]))
		power := token{text: "= " + target + "." + Power + "(", inner: slices.Clone(tokens[at+1:]), closer: ")"}
		tokens = append(tokens[:at], power)
	}
	tokens, err := rewrite(tokens)
	return join(tokens), err
}

func index(tokens []token, text string) int {
	return slices.IndexFunc(tokens, func(t token) bool { return t.text == text })
}

// rewrite works from the right, which is how powers group.
func rewrite(tokens []token) (_ []token, err error) {
	for i := range slices.Backward(tokens) {
		t := &tokens[i]
		switch {
		case instead(t.text) != "":
			return nil, errorAt(t.line, t.text+" is not supported; "+instead(t.text))
		case t.closer != "":
			err = rewriteBrackets(t)
		case t.isString():
			err = rewriteString(t)
			if i > 0 && tokens[i-1].isString() {
				t.text = "+" + t.text
			}
		case t.text == "is" && index(tokens[i+1:], "not") == 0:
			t.text, tokens[i+1].text = "!=", ""
		case t.text == "is":
			t.text = "=="
		case t.text == "**" && i > 0 && tokens[i-1].isValue():
			end := i + 1 + operandLength(tokens[i+1:])
			power := token{space: t.space + " ", text: "." + Power + "(", inner: slices.Clone(tokens[i+1 : end]), closer: ")"}
			tokens = slices.Replace(tokens, i, end, power)
		}
		if err != nil {
			return nil, err
		}
	}
	return tokens, nil
}

// operandLength counts the signs, the value, and its calls, indexes, attributes and powers.
func operandLength(tokens []token) int {
	length := 0
	for length < len(tokens) && (tokens[length].text == "-" || tokens[length].text == "+") {
		length++
	}
	for length++; length < len(tokens); length++ {
		if tokens[length].text == "." {
			length++
		} else if tokens[length].closer == "" {
			break
		}
	}
	return min(length, len(tokens))
}

// rewriteBrackets makes a list of a generator, and a call of a set.
func rewriteBrackets(t *token) (err error) {
	switch {
	case t.text == "(" && index(t.inner, "for") > 0:
		t.text, t.closer = "([", "]"+t.closer
	case t.text == "{" && len(t.inner) > 0 && index(t.inner, ":") < 0 && index(t.inner, "**") != 0:
		t.text, t.closer = " "+Set+"([", strings.TrimSuffix(t.closer, "}")+"])"
	}
	t.inner, err = rewrite(t.inner)
	return err
}

// instead says what to write in place of something that Starlark lacks.
func instead(word string) string {
	switch word {
	case "try", "except", "finally":
		return "test first, as in `if row[1]:`"
	case "with":
		return "read a document with rows(name) or text(name)"
	case "class":
		return "use dicts and functions"
	case "global", "nonlocal":
		return "return the value, or keep it in a dict"
	case "raise", "assert":
		return "call fail(message)"
	case "del":
		return "use pop"
	case "yield":
		return "return a list"
	case ":=":
		return "assign on a line of its own"
	case "->":
		return "leave type hints out"
	}
	return ""
}
