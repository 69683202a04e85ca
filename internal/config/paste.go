package config

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// An MCP server's README gives its settings as JSON, often with comments or
// tabs. Pasted among YAML lines that is no valid YAML, so this file lifts each
// such block out, to be read as a document of its own.

const (
	quotedString = `"(\\.|[^"\\\n])*"`
	// serverSign is a JSON name that only the settings of MCP servers have.
	serverSign = `"(mcpServers|servers|command|url|serverUrl|httpUrl)"\s*:`
)

// lifter is the state of one search for pasted blocks.
type lifter struct {
	sign, opening, token, textHeader *regexp.Regexp

	inServers  bool // the last top-level YAML key was mcpServers
	textIndent int  // the indent of the key whose | or > text is being read, or noText
}

const noText = -1

// liftPasted returns the source with its pasted blocks blanked, and then each
// block as a document. All of them keep the source's line numbers.
func (l *loader) liftPasted(source string) (documents []string, err error) {
	f := lifter{
		sign:       regexp.MustCompile(serverSign),
		opening:    regexp.MustCompile(`^[ \t]*(?:("[^"\n]*"|mcpServers)[ \t]*:\s*)?\{`),
		token:      regexp.MustCompile(`^(?:` + quotedString + `|'[^'\n]*'|(?://|#)[^\n]*|(?s:/\*.*?\*/)|[^\s"{}\[\],]+|(?s:.))`),
		textHeader: regexp.MustCompile(`:\s+[|>][-+0-9]*\s*(#.*)?\s*$`),
		textIndent: noText,
	}
	if !f.sign.MatchString(source) || onlyQuotesJSON(source) {
		return []string{source}, nil
	}
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source) // as YAML does
	var rest strings.Builder
	for linesBefore := 0; source != ""; {
		block, length, closed := f.blockAt(source)
		switch {
		case length == 0:
			length = lineEnd(source)
			rest.WriteString(f.pass(source[:length]))
		case closed:
			documents = append(documents, strings.Repeat("\n", linesBefore)+block)
			rest.WriteString(lineBreaks(source[:length]))
		default:
			return nil, l.errorAt(linesBefore+1, "", "a { from here on is never closed; paste the whole block, down to its last }")
		}
		linesBefore += strings.Count(source[:length], "\n")
		source = source[length:]
	}
	return append([]string{rest.String()}, documents...), nil
}

// onlyQuotesJSON reports whether source is valid YAML that sets no server, so that any JSON in it is text.
func onlyQuotesJSON(source string) bool {
	var document yaml.Node
	err := yaml.Unmarshal([]byte(source), &document)
	return err == nil && !holdsServers(&document)
}

func holdsServers(node *yaml.Node) bool {
	hasSection := func(name string) bool { return field(node, name) != nil }
	return slices.ContainsFunc(serverSections(), hasSection) || slices.ContainsFunc(node.Content, holdsServers)
}

// pass updates the state for one line of YAML, and returns what to keep of that line.
func (f *lifter) pass(line string) string {
	text := strings.TrimSpace(line)
	// YAML refuses a line that holds only a tab, and the comment that may head a block.
	if text == "" && f.textIndent == noText || strings.HasPrefix(line, "//") {
		return lineBreaks(line)
	}
	if text == "" || text[0] == '#' || f.inText(line) {
		return line
	}
	f.textIndent = noText
	if f.textHeader.MatchString(line) {
		f.textIndent = indent(line)
	}
	if indent(line) == 0 {
		f.inServers = strings.HasPrefix(strings.TrimPrefix(line, `"`), serversKey)
	}
	return line
}

// inText reports whether a line is part of a long text, such as a prompt that quotes JSON.
func (f *lifter) inText(line string) bool {
	return f.textIndent != noText && indent(line) > f.textIndent
}

// blockAt returns the pasted block that source starts with as YAML, and its length in source, which is 0 if there is none.
func (f *lifter) blockAt(source string) (block string, length int, closed bool) {
	opening := f.opening.FindStringSubmatch(source)
	if opening == nil || f.inText(source) {
		return "", 0, false
	}
	block, length, closed = f.object(source)
	if !f.sign.MatchString(block) {
		return "", 0, false
	}
	name := strings.Trim(opening[1], `"`)
	if name != "" {
		block = "{" + block + "}"
	}
	// Deeper down, braces hold a part of something that is written in YAML.
	outerBraces := name == "" && (indent(source) == 0 || strings.Contains(block, `"`+serversKey+`"`))
	oneServer := name != "" && name != "env" && name != "headers"
	switch {
	case f.inServers && (outerBraces || oneServer):
		return "{" + serversKey + ": " + block + "}", length, closed
	case outerBraces || namesServers(name):
		return block, length, closed
	}
	return "", 0, false
}

// object reads up to the brace that closes the first one, and any comma after it.
func (f *lifter) object(source string) (cleaned string, length int, closed bool) {
	var out strings.Builder
	for depth := 0; length < len(source) && !closed; {
		token := f.token.FindString(source[length:])
		length += len(token)
		out.WriteString(asYAML(token))
		switch token {
		case "{":
			depth++
		case "}":
			depth--
			closed = depth == 0
		}
	}
	after := source[length:]
	after = after[:lineEnd(after)]
	if trailing := strings.TrimLeft(after, ", \t\n"); trailing == "" || isComment(trailing) {
		length += len(after)
	}
	return out.String(), length, closed
}

// asYAML respells a token that JSON with comments has and YAML lacks.
func asYAML(token string) string {
	switch {
	case token == "\t":
		return " "
	case isComment(token):
		return lineBreaks(token)
	case token[0] == '"':
		return string(requote([]byte(token)))
	}
	return token
}

func isComment(text string) bool {
	return strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*") || strings.HasPrefix(text, "#")
}

// requoteJSON respells the strings of a file that is all JSON.
func requoteJSON(source []byte) []byte {
	if !bytes.Contains(source, []byte(`\u`)) || !json.Valid(source) {
		return source
	}
	return regexp.MustCompile(quotedString).ReplaceAllFunc(source, requote)
}

// requote is needed because YAML lacks the surrogate pairs in which JSON writers escape an emoji.
func requote(quoted []byte) []byte {
	var text string
	if !utf8.Valid(quoted) || json.Unmarshal(quoted, &text) != nil {
		return quoted // the YAML parser says what is wrong with it
	}
	return strconv.AppendQuote(nil, text)
}

func lineEnd(text string) int {
	if at := strings.IndexByte(text, '\n'); at >= 0 {
		return at + 1
	}
	return len(text)
}

func lineBreaks(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
