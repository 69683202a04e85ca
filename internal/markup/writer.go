package markup

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
)

const (
	bullet      = "•"
	rule        = "──────────"
	maxURL      = 1000 // leaves room for a label in a Discord message
	maxLanguage = 32
	maxIndent   = 16 // every line of a deep list repeats its indent
)

// writer flattens a syntax tree into a document.
type writer struct {
	source   []byte // masked
	literals literals
	text     []byte
	runs     []run
	gap      int // newlines owed before the next text
	indent   int

	used         map[string]bool // link targets so far
	targetBudget int             // one definition can be cited endlessly, which must not multiply the output
}

func (w *writer) write(text string, s style) {
	if text == "" {
		return
	}
	if w.gap > 0 && len(w.runs) > 0 {
		w.add("\n\n"[:w.gap], style{format: s.format & w.runs[len(w.runs)-1].format & quote})
		if w.indent > 0 && !s.has(pre) { // code must be fit to copy
			w.add(strings.Repeat(" ", min(w.indent, maxIndent)), style{format: s.format & quote})
		}
	}
	w.gap = 0
	w.add(text, s)
}

func (w *writer) add(text string, s style) {
	w.text = append(w.text, text...)
	if n := len(w.runs); n > 0 && w.runs[n-1].style == s {
		w.runs = w.runs[:n-1]
	}
	w.runs = append(w.runs, run{len(w.text), s})
}

func (w *writer) blocks(parent ast.Node, s style, gap int) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if n != parent.FirstChild() {
			w.gap = max(w.gap, gap)
		}
		w.block(n, s)
	}
}

func (w *writer) block(node ast.Node, s style) {
	switch n := node.(type) {
	case *ast.Heading:
		if n.Level > 3 || w.indent > 0 {
			w.inlines(n, s.with(bold))
		} else {
			w.inlines(n, s.with(heading1<<(n.Level-1)))
		}
	case *ast.ThematicBreak:
		w.write(rule, s)
	case *ast.Blockquote:
		outer := w.indent
		w.gap, w.indent = max(w.gap, 1), 0
		w.blocks(n, s.with(quote), 2)
		w.indent = outer
	case *ast.List:
		w.list(n, s)
	case *ast.CodeBlock:
		w.code(w.raw(n.Lines().Value(w.source)), "", s)
	case *ast.FencedCodeBlock:
		w.fence(n, s)
	case *extast.Table:
		w.code(w.table(n), "", s)
	case *ast.LinkReferenceDefinition:
		if !w.used[w.target(n.Destination)] { // "[Note]: important" is a definition too
			w.prose(strings.TrimSpace(string(n.Lines().Value(w.source))), s)
		}
	default:
		w.inlines(n, s)
	}
}

func (w *writer) list(list *ast.List, s style) {
	number, gap := list.Start, 2
	if list.IsTight {
		gap = 1
	}
	w.gap = max(w.gap, 1)
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		label, width := bullet+" ", 2
		if list.Marker == '+' { // it may be a sum, or a line of a diff
			label = "+ "
		}
		if list.IsOrdered() {
			// Numbers stay as written, as in a countdown, unless they merely repeat the first.
			head := w.source[min(max(item.Pos(), 0), len(w.source)):]
			line := strings.TrimLeft(string(head[:min(len(head), 16)]), " ")
			if written, err := strconv.Atoi(line[:max(listMarker(line)-1, 0)]); err == nil && written != list.Start {
				number = written
			}
			label = strconv.Itoa(number) + string(list.Marker) + " "
			width = len(label)
			number++
		}
		w.write(label, s.with(marker))
		w.indent += width
		w.blocks(item, s, gap)
		w.indent -= width
		w.gap = max(w.gap, gap)
	}
}

func (w *writer) fence(n *ast.FencedCodeBlock, s style) {
	var info string
	if n.Info != nil {
		info = w.raw(n.Info.Value(w.source))
	}
	language, rest, _ := strings.Cut(info, " ")
	if len(language) > maxLanguage || strings.ContainsFunc(language, func(r rune) bool {
		return !asciiAlphanumeric(r) && !strings.ContainsRune("+-#._", r)
	}) {
		language, rest = "", info
	}
	// Whatever else is on the fence's line may be the start of the code.
	w.code(rest+"\n"+w.raw(n.Lines().Value(w.source)), language, s)
}

func (w *writer) code(text, language string, s style) {
	w.gap = max(w.gap, 1)
	w.write(strings.TrimLeft(strings.TrimRight(text, spaces), "\n"), style{s.format | pre, language})
}

func (w *writer) inlines(parent ast.Node, s style) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			// goldmark may divide text in the middle of an escape or a reference.
			raw := bytes.Clone(n.Value(w.source))
			for next, ok := n.NextSibling().(*ast.Text); ok && !endsLine(n); next, ok = n.NextSibling().(*ast.Text) {
				raw = append(raw, next.Value(w.source)...)
				n, node = next, next
			}
			w.prose(string(raw), s)
			if endsLine(n) {
				w.gap = 1
			}
		case *ast.CodeSpan:
			for c := n.FirstChild(); c != nil; c = c.NextSibling() {
				w.write(strings.ReplaceAll(w.raw(c.(*ast.Text).Value(w.source)), "\n", " "), s.with(code))
			}
		case *ast.Emphasis:
			w.inlines(n, s.with([...]format{1: italic, 2: bold}[n.Level]))
		case *extast.Strikethrough:
			w.inlines(n, s.with(strike))
		case *ast.Link:
			w.link(n, n.Destination, s)
			w.title(n.Title, s)
		case *ast.Image:
			w.link(n, n.Destination, s)
			w.title(n.Title, s)
		case *ast.AutoLink: // both platforms link a bare address themselves
			w.write(w.raw(n.Label(w.source)), s)
		case *extast.TaskCheckBox:
			if n.IsChecked {
				w.write("☑ ", s)
			} else {
				w.write("☐ ", s)
			}
		}
	}
}

func endsLine(n *ast.Text) bool { return n.SoftLineBreak() || n.HardLineBreak() }

// plain is a node's inline content without formatting, and so with its links' targets shown.
func (w *writer) plain(n ast.Node) string {
	inner := writer{source: w.source, literals: w.literals, used: w.used, targetBudget: w.targetBudget}
	inner.inlines(n, style{format: pre})
	w.targetBudget = inner.targetBudget
	return string(inner.text)
}
