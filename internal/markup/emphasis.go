package markup

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// wary corrects Markdown's guess at which marks are emphasis. It leaves the marks in 2*3*4,
// __init__, x_{1} and 5~10 as text, because removing them changes the meaning.
// It accepts marks as emphasis where the writing allows no space beside them.
type wary struct{ parser.InlineParser }

func (w wary) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	before := reader.PrecendingCharacter()
	line, _ := reader.PeekLine()
	node := w.InlineParser.Parse(parent, reader, pc)
	d, ok := node.(*parser.Delimiter)
	if !ok {
		return node
	}
	after := ' '
	if d.Length < len(line) {
		after, _ = utf8.DecodeRune(line[d.Length:])
	}
	switch {
	case d.Char == '_':
		subscript := after == '{' || before == '}' && !unicode.IsSpace(after)
		d.CanOpen = d.CanOpen && !subscript && !strings.ContainsRune("/@.=)]#?&", before) && !dunder(line)
		d.CanClose = d.CanClose && !subscript
	case d.Char == '~' && d.Length == 1, d.Length == 1 && strings.ContainsRune("/^{", before):
		d.CanOpen, d.CanClose = false, false
	case unspaced(before) || unspaced(after):
		d.CanOpen, d.CanClose = !unicode.IsSpace(after), !unicode.IsSpace(before)
	case d.Char == '*' && multiplies(before, after, d.Length):
		d.CanOpen = false
	case d.Length > 1 && before == ':': // as in **Note:**text
		d.CanClose = true
	}
	return node
}

// multiplies reports whether stars follow an operand. Arabic and Hebrew join a
// letter to the front of a bold word, so two stars are a power only in ASCII.
func multiplies(before, after rune, stars int) bool {
	operand := before == ')' || unicode.IsLetter(before) || unicode.IsNumber(before)
	return operand && (stars == 1 || before < utf8.RuneSelf && after < utf8.RuneSelf)
}

// dunder reports whether line starts with a name such as __init__.
func dunder(line []byte) bool {
	const longest = 40
	rest, opens := bytes.CutPrefix(line[:min(len(line), longest)], []byte("__"))
	name, _, closes := bytes.Cut(rest, []byte("__"))
	return opens && closes && len(name) > 0 && !bytes.ContainsFunc(name, func(r rune) bool { return r != '_' && !asciiAlphanumeric(r) })
}

// unspaced reports whether r belongs to writing that puts no space between a word and the next, or its ending.
func unspaced(r rune) bool {
	widePunctuation := '\u3001' <= r && r <= '\u303f' || '\uff01' <= r && r <= '\uff65' || r == 'ー' || r == '・'
	return widePunctuation || r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}
