package extract

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const softHyphen = "\u00ad"

// pageWriter turns a page's tree into an outline.
type pageWriter struct {
	out      *outline
	pieces   int    // of text, written so far
	last     string // the last piece
	began    bool   // it began its line
	seam     seam   // the strongest since then
	opening  string // goes before the next piece, if one comes
	verbatim bool   // blank space counts
	inCode   bool   // elements only give colour
	list     *pageList
	table    *pageTable
}

func (p *pageWriter) children(parent *html.Node) {
	for node := range parent.ChildNodes() {
		p.seam = max(p.seam, seamBetween(node.PrevSibling, node))
		switch {
		case p.out.Full():
			return
		case node.Type == html.TextNode:
			p.text(strings.ReplaceAll(node.Data, softHyphen, ""))
		case node.DataAtom == atom.Br && p.verbatim:
			p.text("\n")
		case isBlock(node.DataAtom):
			p.block(node)
		default:
			p.element(node)
		}
	}
	p.seam = max(p.seam, edgeOf(parent.LastChild))
}

func (p *pageWriter) block(node *html.Node) {
	p.out.breakLine()
	marker, length := p.out.marker, p.out.text.Len()
	p.element(node)
	p.out.endParagraph()
	if p.out.text.Len() == length { // keep the item's number if the element wrote nothing
		p.out.marker = marker
	}
}

func (p *pageWriter) text(text string) {
	words := strings.TrimLeftFunc(text, unicode.IsSpace)
	p.space(text[:len(text)-len(words)])
	if words == "" {
		return
	}
	trimmed := strings.TrimRightFunc(words, unicode.IsSpace)
	if !p.inCode && p.opening == "" && p.seam.parts(p.last, trimmed, p.began) {
		p.out.softGap()
	}
	p.last, p.began = trimmed, !p.out.midLine
	if p.verbatim {
		p.out.write(p.opening + trimmed)
	} else {
		p.out.flow(p.opening + trimmed)
	}
	p.space(words[len(trimmed):])
	p.opening, p.seam = "", noSeam
	p.pieces++
}

func (p *pageWriter) space(space string) {
	switch {
	case space == "":
	case !p.verbatim || p.out.rowDepth > 0:
		p.out.softGap()
	case p.out.midLine:
		p.out.gap(space)
	default: // the first line's indent
		p.out.marker += space[strings.LastIndex(space, "\n")+1:]
	}
}

// enclose puts marks around what write writes, unless that is nothing.
func (p *pageWriter) enclose(opening, closing string, write func()) {
	pieces, outer := p.pieces, p.opening
	p.opening += opening
	write()
	if p.pieces == pieces {
		p.opening = outer
		return
	}
	p.opening = ""
	p.out.add(closing)
	p.out.midLine = p.out.midLine || closing != ""
}

// apart writes something between spaces.
func (p *pageWriter) apart(write func()) {
	p.out.softGap()
	write()
	p.out.softGap()
}

func (p *pageWriter) element(node *html.Node) {
	if !isStruck(node) {
		p.content(node)
		return
	}
	outer := p.out.struck
	p.out.struck = true
	p.apart(func() { p.content(node) })
	p.out.struck = outer
	if !outer {
		p.out.closeStrike()
	}
}

func (p *pageWriter) content(node *html.Node) {
	children := func() { p.children(node) }
	switch node.DataAtom {
	case atom.Title: // a page that has nothing else has no text
		p.out.label(wordsIn(node, p.out.limit))
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		item := p.out.marker // a step's number stays before its heading
		p.out.markHeading(int(node.Data[1] - '0'))
		p.out.marker = item + p.out.marker
		children()
	case atom.Pre, atom.Textarea, atom.Xmp, atom.Code:
		verbatim, inCode := p.verbatim, p.inCode
		p.verbatim, p.inCode = verbatim || node.DataAtom != atom.Code, true
		children()
		p.verbatim, p.inCode = verbatim, inCode
	case atom.Ul, atom.Ol, atom.Menu:
		p.writeList(node)
	case atom.Li:
		p.writeItem(node)
	case atom.Dd:
		p.out.marker = ": "
		children()
	case atom.Table, atom.Thead, atom.Tbody, atom.Tfoot:
		p.writeRows(node)
	case atom.Tr:
		p.writeRow(node)
	case atom.Sup, atom.Sub:
		p.writeScript(node)
	case atom.Rt:
		p.enclose("(", ")", children)
	case atom.Img:
		if description := attribute(node, "alt"); description != "" { // the others are mostly ornaments
			p.out.picture(description)
		}
	case atom.Button, atom.Label:
		p.apart(children)
	case atom.Input:
		p.apart(func() { p.text(fieldText(node)) })
	case atom.Select:
		p.apart(func() { p.enclose("[options: ", "]", func() { p.writeOptions(node) }) })
	default:
		if name := iconName(node); name != "" {
			p.out.picture(name)
		}
		p.writeOther(node)
	}
}
