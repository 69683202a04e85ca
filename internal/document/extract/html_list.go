package extract

import (
	"cmp"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// pageList is the innermost open list.
type pageList struct {
	depth      int
	next, step int    // a step of 0 means bullets
	style      string // of the numbers
}

func (p *pageWriter) writeList(node *html.Node) {
	outer := p.list
	p.list = &pageList{style: attribute(node, "type")}
	if outer != nil {
		p.list.depth = outer.depth + 1
	}
	if node.DataAtom == atom.Ol {
		start, step := 1, 1
		if hasAttribute(node, "reversed") {
			start, step = len(childrenThat(node, is(atom.Li))), -1
		}
		p.list.next, p.list.step = numberOr(attribute(node, "start"), start), step
	}
	p.children(node)
	p.list = outer
}

func (p *pageWriter) writeItem(node *html.Node) {
	list := cmp.Or(p.list, &pageList{})
	label := "-"
	if list.step != 0 {
		number := numberOr(attribute(node, "value"), list.next)
		label = spellNumber(number, list.style) + "."
		list.next = number + list.step
	}
	p.out.markItem(list.depth, label)
	p.children(node)
}
