package markup

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const (
	maxDepth     = 24      // open quotes, lists and items; deeper markers stay text
	maxParseCost = 1 << 28 // in the steps that parseCost counts
)

func parse(markdown string) document {
	source := strings.Map(clean, strings.ReplaceAll(markdown, "\r\n", "\n"))
	var d document
	if hasMarkup(source) {
		p := fullParser
		if parseCost(source) > maxParseCost {
			p = fenceParser
		}
		w := writer{source: []byte(source), used: map[string]bool{}, targetBudget: 1<<16 + 4*len(source)}
		w.blocks(p().Parse(text.NewReader(w.source)), style{}, 2)
		d = document{string(w.text), w.runs}
	} else {
		d = unstyled(unescape(source))
	}
	if blank(d.text) { // a lone "#" or an empty fence may be the whole answer
		return unstyled(source)
	}
	return d
}

func unstyled(text string) document { return document{text, []run{{end: len(text)}}} }

// clean removes what Telegram would strip or refuse. Through strings.Map it also repairs UTF-8.
func clean(r rune) rune {
	switch {
	case r == '\r' || r == '\u2028' || r == '\u2029':
		return '\n'
	case '\u202a' <= r && r <= '\u202e':
		return -1
	case r < ' ' && r != '\n' && r != '\t', '\x7f' <= r && r <= '\u009f':
		return ' '
	}
	return r
}

// hasMarkup is false for text that needs no parser, which then keeps its spacing exactly.
// That covers most short replies, and any text whose punctuation is all escaped.
func hasMarkup(source string) bool {
	for line := range strings.Lines(source) {
		indented := strings.HasPrefix(line, "    ") || line[0] == '\t'
		line = strings.TrimLeft(line, " \t")
		if listMarker(line) > 0 || strings.IndexAny(line, "#>-+=:") == 0 {
			return true
		}
		for i := 0; i < len(line); i++ {
			if escapeAt(line, i) {
				i++
			} else if util.IsPunct(line[i]) && (indented || strings.IndexByte("*_~`[<|\\", line[i]) >= 0) {
				return true
			}
		}
	}
	return false
}

// listMarker is the length of the "12." or "12)" that makes a line a numbered item, or 0.
func listMarker(line string) int {
	rest := strings.TrimLeft(line, "0123456789")
	if rest == line || rest == "" || rest[0] != '.' && rest[0] != ')' || len(rest) > 1 && !util.IsSpace(rest[1]) {
		return 0
	}
	return len(line) - len(rest) + 1
}

// parseCost bounds goldmark's work, which is quadratic in places: each mark may scan its
// paragraph, short table rows are padded with cells, and escaped pipes are compared in pairs.
func parseCost(source string) int64 {
	escapedPipes := int64(strings.Count(source, `\|`))
	cost := 8 * escapedPipes * escapedPipes
	var marks, size, columns int64
	for line := range strings.Lines(source) {
		if strings.Trim(line, " \t\n") == "" {
			cost += marks * size
			marks, size, columns = 0, 0, 0
		}
		for i := range len(line) {
			if strings.IndexByte("*_~`[]<", line[i]) >= 0 {
				marks++
			}
		}
		size += int64(len(line))
		columns = max(columns, int64(strings.Count(line, "|")))
		cost += 1024 * columns
	}
	return cost + marks*size
}

// fullParser knows no HTML, so tags stay text and the Markdown between them still works.
var fullParser = sync.OnceValue(func() parser.Parser {
	dunder := regexp.MustCompile(`^__\w{1,40}__`)
	return parser.NewParser(
		parser.WithBlockParsers(ranked[parser.BlockParser](
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(),
			shallow{parser.NewListParser()}, parser.NewListItemParser(), parser.NewCodeBlockParser(),
			parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
			shallow{parser.NewBlockquoteParser()}, parser.NewParagraphParser())...),
		parser.WithInlineParsers(ranked[parser.InlineParser](
			extension.NewTaskCheckBoxParser(), parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(),
			wary{parser.NewEmphasisParser(), dunder}, wary{extension.NewStrikethroughParser(), dunder})...),
		parser.WithParagraphTransformers(ranked[parser.ParagraphTransformer](
			parser.LinkReferenceParagraphTransformer, extension.NewTableParagraphTransformer())...),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	)
})

// fenceParser takes what would stall fullParser. Only code blocks are formatted.
var fenceParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(ranked[parser.BlockParser](
		parser.NewCodeBlockParser(), parser.NewFencedCodeBlockParser(), parser.NewParagraphParser())...))
})

func ranked[T any](values ...T) []util.PrioritizedValue {
	list := make([]util.PrioritizedValue, len(values))
	for i, value := range values {
		list[i] = util.Prioritized(value, i)
	}
	return list
}

// shallow stops a container from nesting past maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		depth++
	}
	if depth > maxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// wary keeps the marks in 2*3*4, __init__ and 5~10, which mean something else once they are gone.
type wary struct {
	parser.InlineParser
	dunder *regexp.Regexp
}

func (w wary) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	before := reader.PrecendingCharacter()
	line, _ := reader.PeekLine()
	node := w.InlineParser.Parse(parent, reader, pc)
	if d, ok := node.(*parser.Delimiter); ok {
		afterOperand := before == ')' || before < 0x80 && alphanumeric(byte(before))
		beforeForeignText := d.Length < len(line) && line[d.Length] >= 0x80 // Chinese puts no spaces around emphasis
		switch {
		case d.Char == '~' && d.Length == 1:
			d.CanOpen, d.CanClose = false, false
		case d.Char == '*' && afterOperand && !beforeForeignText, d.Char == '_' && w.dunder.Match(line):
			d.CanOpen = false
		}
	}
	return node
}

func escapeAt(s string, i int) bool { return s[i] == '\\' && i+1 < len(s) && util.IsPunct(s[i+1]) }

// unescape resolves backslash escapes and character references in one pass, so "\&amp;" stays "&amp;".
func unescape(s string) string {
	if !strings.ContainsAny(s, `\&`) {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if path := pathAt(s, i); path != "" {
			out = append(out, path...)
			i += len(path) - 1
			continue
		}
		if escapeAt(s, i) {
			i++
		} else if value, length := reference(s[i:]); length > 0 {
			out = append(out, value...)
			i += length - 1
			continue
		}
		out = append(out, s[i])
	}
	return string(out)
}

// pathAt returns the word that starts at i if its backslashes are not escapes, as in C:\me\.ssh and \d+\.\d+.
func pathAt(s string, i int) string {
	if i > 0 && !util.IsSpace(s[i-1]) {
		return ""
	}
	isPath, end := false, i
	for ; end < len(s) && !util.IsSpace(s[end]); end++ {
		if escapeAt(s, end) {
			end++
		} else if s[end] == '\\' && end+1 < len(s) && alphanumeric(s[end+1]) {
			isPath = true
		}
	}
	if !isPath {
		return ""
	}
	return s[i:end]
}

// reference resolves the character reference that s starts with. Its length is 0 if there is none.
func reference(s string) (value string, length int) {
	if s[0] != '&' {
		return "", 0
	}
	name, _, closed := strings.Cut(s[1:min(len(s), 34)], ";")
	if !closed {
		return "", 0
	}
	if entity, ok := util.LookUpHTML5EntityByName(name); ok {
		value = string(entity.Characters)
	} else if digits, numeric := strings.CutPrefix(strings.ToLower(name), "#"); numeric {
		base := 10
		if hex, ok := strings.CutPrefix(digits, "x"); ok {
			digits, base = hex, 16
		}
		point, err := strconv.ParseUint(digits, base, 21)
		if err != nil {
			return "", 0
		}
		value = string(rune(point))
	} else {
		return "", 0
	}
	return strings.ReplaceAll(strings.Map(clean, value), "\t", " "), len(name) + 2
}
