package dialect

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxDepth = 100

// token is a word, a number, a string, an operator, a line end, or a pair of brackets with all that they hold.
type token struct {
	space  string // what precedes it, so that lines and indentation are kept
	text   string // of brackets, only the opening one
	inner  []token
	closer string
	line   int
}

func (t token) isWord() bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(t.text, "."))
	return isWordRune(first)
}

func (t token) isString() bool {
	return strings.HasSuffix(t.text, `"`) || strings.HasSuffix(t.text, "'")
}

// isValue reports whether an operand can end with the token.
func (t token) isValue() bool {
	const keywords = " and elif else for if in is lambda not or return while "
	return t.closer != "" || t.isString() || t.isWord() && !strings.Contains(keywords, " "+t.text+" ")
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func join(tokens []token) string {
	var source strings.Builder
	for _, t := range tokens {
		source.WriteString(t.space + t.text + join(t.inner) + t.closer)
	}
	return source.String()
}

type scanner struct {
	rest        string
	line, depth int
}

func (s *scanner) take(length int) string {
	taken := s.rest[:length]
	s.rest = s.rest[length:]
	s.line += strings.Count(taken, "\n")
	return taken
}

// tokens reads up to the bracket that closes opener, or for the zero token to the end.
func (s *scanner) tokens(opener token) (tokens []token, closer string, _ error) {
	if s.depth++; s.depth > maxDepth {
		return nil, "", errorAt(s.line, "the brackets are nested too deeply")
	}
	defer func() { s.depth-- }()
	for {
		next, err := s.complete(token{space: s.space(opener.text != "")})
		switch {
		case err != nil:
			return nil, "", err
		case next.text == closerOf(opener.text):
			return tokens, next.space + next.text, nil
		case next.text == "":
			return nil, "", errorAt(opener.line, opener.text+" is never closed")
		}
		tokens = append(tokens, next)
	}
}

// complete reads the token whose space has been read.
func (s *scanner) complete(t token) (_ token, err error) {
	t.line = s.line
	t.text = s.take(tokenLength(s.rest))
	switch {
	case quoteOf(t.text) == t.text && t.text != "":
		err = errorAt(t.line, "a string is never closed")
	case closerOf(t.text) != "":
		t.inner, t.closer, err = s.tokens(t)
	case isDigit(t.text):
		t.text = strings.ReplaceAll(t.text, "_", "")
	}
	return t, err
}

func closerOf(opener string) string {
	return map[string]string{"(": ")", "[": "]", "{": "}"}[opener]
}

// space takes blank space, and drops comments.
func (s *scanner) space(inBrackets bool) string {
	var space strings.Builder
	for s.rest != "" {
		switch first := s.rest[0]; {
		case first == '#':
			comment, _, _ := strings.Cut(s.rest, "\n")
			s.take(len(comment))
		case strings.HasPrefix(s.rest, "\\\n"):
			space.WriteString(s.take(2))
		case first == ' ', first == '\t', first == '\n' && inBrackets:
			space.WriteString(s.take(1))
		default:
			return space.String()
		}
	}
	return space.String()
}

func isDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

func tokenLength(source string) int {
	word := len(source) - len(strings.TrimLeftFunc(source, isWordRune))
	if quoted := stringLength(source[word:]); quoted > 0 && word <= 2 && strings.Trim(source[:word], "fFrRb") == "" {
		return word + quoted
	}
	if isDigit(strings.TrimPrefix(source, ".")) && !strings.HasPrefix(source, "0x") {
		return numberLength(source)
	}
	if word > 0 {
		return word
	}
	for _, operator := range []string{"**=", "**", "==", "!=", "<=", ">=", "->", ":="} {
		if strings.HasPrefix(source, operator) {
			return len(operator)
		}
	}
	_, size := utf8.DecodeRuneInString(source)
	return size
}

func numberLength(source string) int {
	rest := strings.TrimLeft(source, "0123456789_.")
	if rest != "" && (rest[0] == 'e' || rest[0] == 'E') {
		if exponent := strings.TrimLeft(rest[1:], "+-"); isDigit(exponent) {
			rest = strings.TrimLeft(exponent, "0123456789")
		}
	}
	return len(source) - len(rest)
}

// quoteOf returns the quotation marks that source begins with.
func quoteOf(source string) string {
	for _, quote := range []string{`"""`, "'''", `"`, "'"} {
		if strings.HasPrefix(source, quote) {
			return quote
		}
	}
	return ""
}

// stringLength is 0 unless source begins with a whole string.
func stringLength(source string) int {
	quote := quoteOf(source)
	for i := len(quote); quote != "" && i < len(source); i++ {
		switch {
		case source[i] == '\\':
			i++
		case strings.HasPrefix(source[i:], quote):
			return i + len(quote)
		case source[i] == '\n' && len(quote) == 1:
			return 0
		}
	}
	return 0
}

func errorAt(line int, problem string) error { return fmt.Errorf("line %d: %s", line, problem) }
