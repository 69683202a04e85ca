package extract

import (
	"errors"
	"io"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A tree takes many times its page's size, so it ends where it reaches maxTreeBytes.
const (
	maxTreeBytes      = 24 << 20
	nodeBytes         = 128
	attributeBytes    = 48
	maxAttributeBytes = 8 << 10 // a longer one holds a picture or a script's data
	maxPageDepth      = 512
)

// treeBuilder makes a tree of what a page shows. html.Parse would not do: it
// cannot stop at a size, refuses deep pages, and misreads a book's <title/>.
type treeBuilder struct {
	open  []*html.Node // the root comes first
	size  int
	sheet styleSheet
}

// parsePage returns the beginning of a page that is too large, with errFull.
// The sheet holds the styles that the page links to.
func parsePage(page io.Reader, sheet styleSheet) (*html.Node, error) {
	root := &html.Node{Type: html.DocumentNode}
	b := treeBuilder{open: []*html.Node{root}, sheet: slices.Clip(sheet)}
	tokens := html.NewTokenizer(page)
	for b.size < maxTreeBytes {
		switch tokens.Next() {
		case html.ErrorToken:
			if errors.Is(tokens.Err(), io.EOF) {
				return root, nil
			}
			return root, tokens.Err()
		case html.TextToken:
			if b.shows() {
				b.add(&html.Node{Type: html.TextNode, Data: string(tokens.Text())})
			} else if b.current().DataAtom == atom.Style {
				b.sheet = b.sheet.with(string(tokens.Text()))
			}
		case html.StartTagToken:
			tag := tokens.Token()
			if tag.DataAtom == atom.Noscript { // lull runs no scripts, and some forums keep their text here
				tokens.NextIsNotRawText()
			}
			b.start(tag)
		case html.SelfClosingTagToken:
			tokens.NextIsNotRawText() // a book's <title/> or <script/> holds nothing
			tag := tokens.Token()
			b.start(tag)
			if !isVoid(tag.DataAtom) {
				b.end(tag)
			}
		case html.EndTagToken:
			b.end(tokens.Token())
		}
	}
	return root, errFull
}

func (b *treeBuilder) current() *html.Node { return b.open[len(b.open)-1] }

// shows reports whether the open element is visible. A hidden element is never joined to the tree.
func (b *treeBuilder) shows() bool { return len(b.open) == 1 || b.current().Parent != nil }

func (b *treeBuilder) add(node *html.Node) {
	if !b.shows() {
		return
	}
	parent := b.current()
	if parent.DataAtom == atom.Tr && !is(atom.Td, atom.Th)(node) {
		parent.Parent.InsertBefore(node, parent) // it is in no column
	} else {
		parent.AppendChild(node)
	}
	b.size += nodeBytes + len(node.Data)
	for _, a := range node.Attr {
		b.size += attributeBytes + len(a.Val)
	}
}

func (b *treeBuilder) start(tag html.Token) {
	if isFrame(tag.DataAtom) {
		return
	}
	b.endImplied(tag.DataAtom)
	if len(b.open) > maxPageDepth {
		b.open = b.open[:maxPageDepth]
	}
	attributes := slices.DeleteFunc(tag.Attr, func(a html.Attribute) bool { return len(a.Val) > maxAttributeBytes })
	element := &html.Node{Type: html.ElementNode, DataAtom: tag.DataAtom, Data: tag.Data, Attr: attributes}
	if role, known := tableRoles[attribute(element, "role")]; known && is(atom.Div, atom.Span, 0)(element) {
		element.DataAtom = role
	}
	if b.sheet.strikes(element, b.open) {
		element.Attr = append(element.Attr, html.Attribute{Key: struckBySheet})
	}
	switch {
	case isHidden(element):
	case tag.DataAtom == atom.Svg, hasStyle(element, "visibility", "hidden"): // it keeps its place, as an empty cell must
		placeholder := *element
		b.add(&placeholder)
	default:
		b.add(element)
	}
	if !isVoid(tag.DataAtom) {
		b.open = append(b.open, element)
	}
}

// endImplied closes the elements whose end tags may be left out before this start tag.
func (b *treeBuilder) endImplied(next atom.Atom) {
	if isBlock(next) && next != atom.Br {
		b.close(b.find([]atom.Atom{atom.P}, atom.Table, atom.Button))
	}
	switch next {
	case atom.Li:
		b.close(b.find([]atom.Atom{atom.Li}, atom.Table, atom.Ul, atom.Ol, atom.Menu))
	case atom.Dt, atom.Dd:
		b.close(b.find([]atom.Atom{atom.Dt, atom.Dd}, atom.Table, atom.Dl))
	case atom.A, atom.Button, atom.Option, atom.Optgroup:
		b.close(b.find([]atom.Atom{next}, atom.Table))
	case atom.Rt, atom.Rp:
		b.close(b.find([]atom.Atom{atom.Rt, atom.Rp}, atom.Ruby))
	case atom.Thead, atom.Tbody, atom.Tfoot:
		b.closeWithin(b.find([]atom.Atom{atom.Table}))
	case atom.Tr:
		b.close(b.find([]atom.Atom{atom.Tr}, atom.Table))
		b.closeWithin(b.find([]atom.Atom{atom.Table, atom.Thead, atom.Tbody, atom.Tfoot}))
	case atom.Td, atom.Th:
		row := b.find([]atom.Atom{atom.Tr}, atom.Table)
		if row == 0 {
			b.start(html.Token{DataAtom: atom.Tr, Data: "tr"})
		}
		b.closeWithin(row)
	}
}

// find returns the depth of the innermost wanted element, or 0 if a barrier or the root comes first.
func (b *treeBuilder) find(wanted []atom.Atom, barriers ...atom.Atom) int {
	for depth, element := range slices.Backward(b.open) {
		if slices.Contains(wanted, element.DataAtom) {
			return depth
		}
		if slices.Contains(barriers, element.DataAtom) {
			break
		}
	}
	return 0
}

func (b *treeBuilder) close(depth int) {
	if depth == 0 {
		return
	}
	element := b.open[depth].DataAtom
	isInline := isEmphasis(element) || element == atom.A || element == atom.Span
	if isInline && slices.ContainsFunc(b.open[depth:], func(inner *html.Node) bool { return isBlock(inner.DataAtom) }) {
		b.open = slices.Delete(b.open, depth, depth+1) // the lists and paragraphs inside it stay open
		return
	}
	b.open = b.open[:depth]
}

func (b *treeBuilder) closeWithin(depth int) {
	if depth > 0 {
		b.open = b.open[:depth+1]
	}
}

// end closes an element. A stray end tag within a table closes nothing outside that table.
func (b *treeBuilder) end(tag html.Token) {
	for depth, element := range slices.Backward(b.open) {
		if element.Data == tag.Data || isHeading(element.DataAtom) && isHeading(tag.DataAtom) {
			b.close(depth)
			return
		}
		if element.DataAtom == atom.Table && tag.DataAtom != atom.Template {
			break
		}
	}
	if isBlock(tag.DataAtom) {
		b.add(&html.Node{Type: html.ElementNode, DataAtom: atom.Br, Data: "br"})
	}
}
