package dialect

import (
	"strings"
)

// rewriteString turns f"{a:.2f}" into _format("{:.2f}", a).
func rewriteString(t *token) error {
	start := strings.IndexAny(t.text, `"'`)
	prefix, quote := strings.ToLower(t.text[:start]), quoteOf(t.text[start:])
	if !strings.Contains(prefix, "f") {
		return nil
	}
	var template, values strings.Builder
	inField := false // a format spec may hold fields too
	for rest := t.text[start+len(quote) : len(t.text)-len(quote)]; rest != ""; {
		length := 1
		if !inField && strings.HasPrefix(rest, "{{") {
			length = 2
		} else if rest[0] == '{' {
			label, value, after, err := field(rest[1:], t.line)
			if err != nil {
				return err
			}
			template.WriteString(strings.ReplaceAll(label, quote[:1], `\`+quote[:1]) + "{")
			values.WriteString(", (" + value + ")")
			rest, inField = after, true
			continue
		}
		inField = inField && rest[0] != '}'
		template.WriteString(rest[:length])
		rest = rest[length:]
	}
	t.text = " " + Format + "(" + strings.ReplaceAll(prefix, "f", "") + quote + template.String() + quote + values.String()
	t.closer = ")"
	return nil
}

// field reads the expression that source begins with. Only one that ends in = has a label.
func field(source string, line int) (label, value, rest string, err error) {
	s := scanner{rest: source, line: line}
	var tokens []token
	for {
		next := token{space: s.space(true)}
		if s.rest == "" {
			return "", "", "", errorAt(line, "an f-string has a { that is never closed; inside it, use the other kind of quotation mark")
		}
		if strings.ContainsAny(s.rest[:1], "}:!") && !strings.HasPrefix(s.rest, "!=") {
			break
		}
		if next, err = s.complete(next); err != nil {
			return "", "", "", err
		}
		tokens = append(tokens, next)
	}
	if last := len(tokens) - 1; last > 0 && tokens[last].text == "=" {
		label, tokens = source[:len(source)-len(s.rest)], tokens[:last]
	}
	tokens, err = rewrite(tokens)
	return label, join(tokens), s.rest, err
}
