package markup

import (
	"strings"

	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const (
	// maxFormatted is more than ten messages hold. The rest of a text stays as it
	// was written, since a syntax tree can take a hundred times its source's memory.
	maxFormatted = 128 << 10

	maxParseCost = 1 << 28 // in the steps that parseCost counts
	cellCost     = 1 << 13 // a table's cell counts for this much because it takes much memory
)

func parse(markdown string) document {
	source := strings.Map(clean, strings.ReplaceAll(markdown, "\r\n", "\n"))
	head := source[:cut(source, maxFormatted)]
	tail := source[len(head):]
	masked, literals := mask(head)
	w := writer{source: []byte(masked), literals: literals, used: map[string]bool{}, targetBudget: 1<<16 + 4*len(head)}
	if hasMarkup(masked) || hasMarkup(tail) {
		p := fullParser
		if parseCost(masked) > maxParseCost {
			p = fenceParser
		}
		w.blocks(p.Parse(text.NewReader(w.source)), style{}, 2)
		w.gap = 0
		w.write(tail, style{})
	} else {
		w.prose(masked+tail, style{})
	}
	d := document{string(w.text), w.runs}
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
		cost += cellCost * columns
	}
	return cost + marks*size
}
