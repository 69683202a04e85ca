package config

import (
	"fmt"
	"strings"
	"unicode"
)

const (
	curlyQuotes = "“”‘’„«»"
	notUTF8     = "this is not UTF-8 text; save it as UTF-8"
)

// syntaxError rewords the YAML parser's error, naming the slip behind it where it can.
func (l *loader) syntaxError(err error, source []byte) error {
	problem, line := strings.TrimPrefix(err.Error(), "yaml: "), 0
	if _, err := fmt.Sscanf(problem, "line %d:", &line); err == nil {
		_, problem, _ = strings.Cut(problem, ": ")
	}
	switch {
	case strings.Contains(problem, "anchor"): // the only wording that quotes the file
		return l.errorAt(line, "", "a value that starts with * needs quotes around it")
	case strings.Contains(problem, "UTF-"):
		return l.errorAt(line, "", notUTF8)
	case strings.Contains(problem, "escape"), strings.Contains(problem, "hexdecimal"):
		return l.errorAt(line, "", `a \ in "double quotes" starts an escape that YAML lacks; use 'single quotes', and the character itself`)
	}
	// The parser may blame the line before or after the one at fault.
	lines := strings.Split(string(source), "\n")
	for _, n := range []int{line, line - 1, line + 1} {
		if n < 1 || n > len(lines) {
			continue
		}
		if hint := typingHint(lines[n-1]); hint != "" {
			return l.errorAt(n, "", hint)
		}
	}
	if strings.Contains(problem, "expected ','") {
		return l.errorAt(max(line, 1), "", "a comma, a quote or a closing bracket is missing on this line or soon after it")
	}
	return l.errorAt(max(line, 1), "", "not valid YAML ("+problem+
		"); check the indentation, brackets and quotes from here on, and quote text that holds a colon")
}

// typingHint names a common slip in a line, if it has one.
func typingHint(line string) string {
	line, _, _ = strings.Cut(line, "#")
	text := strings.TrimLeft(line, " \t-")
	indentation := strings.TrimSuffix(line, text)
	afterWord := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsLower(r) || r == '_' || r == '.' })
	afterColon, hasColon := strings.CutPrefix(afterWord, ":")
	crampedColon := hasColon && afterWord != text && afterColon != "" && strings.IndexAny(afterColon, " \t\r") != 0
	switch {
	case strings.Contains(indentation, "\t"):
		return "indent with spaces, not tabs"
	case strings.ContainsAny(line, "\u00a0\u202f\u3000\u200b\ufeff"):
		return "this line has a non-breaking or invisible space; type it again with ordinary spaces"
	case strings.HasPrefix(text, "```"):
		return "remove the ``` lines, which are Markdown"
	case strings.HasPrefix(text, "//"):
		return "start a comment with #"
	case strings.IndexAny(text, curlyQuotes) == 0:
		return errCurly.Error()
	case crampedColon:
		return "put a space after the colon, as in `key: value`"
	case strings.HasPrefix(strings.TrimLeft(afterWord, " "), "="):
		return "write `key: value`, with a colon in place of ="
	case strings.HasPrefix(text, "@"), strings.Contains(text, " @"), strings.Contains(text, "[@"):
		return errUsername.Error() + "; other text that starts with @ needs quotes"
	}
	return ""
}
