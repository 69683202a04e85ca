package extract

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	maxColumnSpan = 1000 // as in browsers
	longestValue  = 1000 // bytes; a cell with more holds a part of the page
	ditto         = "(as above)"
)

// pageTable is the innermost open table, or its head, body or foot, at whose end spans stop.
type pageTable struct {
	headed bool // it names its rows or columns
	rows   int
	row    int
	spans  []rowSpan // those that reach into this row, from the left
}

// rowSpan is a cell that goes on in the rows below it.
type rowSpan struct {
	column, width, lastRow int
	filled                 bool
}

func (p *pageWriter) writeRows(group *html.Node) {
	outer := p.table
	p.table = &pageTable{}
	if group.DataAtom != atom.Table && outer != nil {
		p.table.headed, p.table.rows = outer.headed, outer.rows
	} else {
		p.table.survey(group)
	}
	p.children(group)
	p.table = outer
}

func (t *pageTable) survey(group *html.Node) {
	for node := range group.ChildNodes() {
		switch node.DataAtom {
		case atom.Thead, atom.Tbody, atom.Tfoot:
			t.survey(node)
		case atom.Tr:
			t.rows++
			t.headed = t.headed || len(childrenThat(node, is(atom.Th))) > 0
		}
	}
}

// isLayout reports whether a row only places parts of the page, which then keep their own lines.
func (t *pageTable) isLayout(row *html.Node) bool {
	cells := slices.Collect(row.ChildNodes())
	switch {
	case len(t.spans) == 0 && len(cells) == 1 && !hasAttribute(cells[0], "rowspan"):
		return true
	case t.headed:
		return false
	case t.rows == 1 && first(row, is(atom.Table, atom.H1, atom.H2, atom.H3, atom.Li, atom.P, atom.Pre)) != nil:
		return true
	}
	return slices.ContainsFunc(cells, func(cell *html.Node) bool {
		return len(wordsIn(cell, 2*longestValue)) > longestValue || first(cell, is(atom.Th, atom.H1)) != nil
	})
}

func (p *pageWriter) writeRow(row *html.Node) {
	table := cmp.Or(p.table, &pageTable{})
	table.row++
	table.spans = slices.DeleteFunc(table.spans, func(span rowSpan) bool { return span.lastRow < table.row })
	switch {
	case table.isLayout(row):
		p.children(row)
	case p.out.rowDepth > 0: // a table within a cell runs on in that cell
		p.enclose("[", "]", func() {
			p.writeCells(table, row, func(columns int) {
				p.opening += strings.Repeat("; ", columns)
			})
		})
	default:
		p.out.startRow()
		p.writeCells(table, row, p.out.skipCells)
		p.out.endRow()
	}
}

// writeCells puts each value in its column. It calls skip to move on by some columns.
func (p *pageWriter) writeCells(table *pageTable, row *html.Node, skip func(columns int)) {
	above := slices.Clone(table.spans)
	written, free := 0, 0 // the column of the last cell, and the one after its end
	place := func(column, width int) {
		if column > written {
			skip(column - written)
		}
		written, free = column, column+width
	}
	repeatSpans := func(all bool) {
		for ; len(above) > 0 && (all || above[0].column <= free); above = above[1:] {
			place(above[0].column, above[0].width)
			if above[0].filled {
				p.text(ditto)
			}
		}
	}
	for cell := range row.ChildNodes() {
		repeatSpans(false)
		width := min(max(numberOr(attribute(cell, "colspan"), 1), 1), maxColumnSpan)
		place(free, width)
		pieces := p.pieces
		p.element(cell)
		p.out.marker = ""
		if lastRow := table.lastRowOf(cell); lastRow > table.row {
			table.spans = append(table.spans, rowSpan{column: written, width: width, lastRow: lastRow, filled: p.pieces > pieces})
		}
	}
	repeatSpans(true)
	slices.SortFunc(table.spans, func(a, b rowSpan) int { return a.column - b.column })
}

func (t *pageTable) lastRowOf(cell *html.Node) int {
	height := numberOr(attribute(cell, "rowspan"), 1)
	if height == 0 { // all the rest
		return math.MaxInt
	}
	return t.row + min(height, math.MaxInt-t.row) - 1
}
