package extract

import (
	"cmp"
	"slices"
	"strings"
)

// diagram is a SmartArt graphic. Its file lists the boxes in the order in which they were made.
type diagram struct {
	boxes    []string          // their IDs
	words    map[string]string // by the box, until it is written
	children map[string][]diagramChild
	isChild  map[string]bool
}

type diagramChild struct {
	box   string
	order int
}

// writeDiagram writes a line for each box, indented below the box that it belongs to.
func writeDiagram(out *outline, c *cursor) error {
	d := diagram{words: map[string]string{}, children: map[string][]diagramChild{}, isChild: map[string]bool{}}
	for c.next() {
		switch {
		case c.opened == "pt":
			box := c.attribute("modelId")
			d.boxes = append(d.boxes, box)
			d.words[box] = boxText(c, out.limit)
		case c.opened == "cxn" && cmp.Or(c.attribute("type"), "parOf") == "parOf":
			parent, child := c.attribute("srcId"), c.attribute("destId")
			d.children[parent] = append(d.children[parent], diagramChild{child, c.number("srcOrd", 0)})
			d.isChild[child] = true
		}
	}
	out.breakLine()
	roots := slices.DeleteFunc(slices.Clone(d.boxes), func(box string) bool { return d.isChild[box] })
	for _, box := range append(roots, d.boxes...) { // the boxes of a circle have no root
		d.write(out, box, "")
	}
	return c.err
}

func (d diagram) write(out *outline, box, indent string) {
	words, unwritten := d.words[box]
	if !unwritten {
		return
	}
	delete(d.words, box)
	if words != "" {
		if out.rowDepth == 0 {
			out.marker = indent
		}
		out.write(words)
		out.breakLine()
		if out.rowDepth > 0 {
			out.space = "; "
		}
		indent = strings.Repeat("  ", min(len(indent)/2+1, maxListDepth))
	}
	slices.SortStableFunc(d.children[box], func(a, b diagramChild) int { return cmp.Compare(a.order, b.order) })
	for _, child := range d.children[box] {
		d.write(out, child.box, indent)
	}
}

// boxText returns the words of the box that has just opened, on one line. It keeps a little more than fits, so that a cut is noticed.
func boxText(c *cursor, limit int) string {
	line := newOutline(limit + lookAhead)
	var strikes drawingStrikes
	for next := c.inside(); next(); {
		switch {
		case c.opened == "rPr":
			strikes.run = c.attribute("strike")
		case c.opened == "t" && c.parent() != "pt": // a box's whole body has the same name as a run's text
			line.writeRun(c.content(), strikes.take(0))
		case c.closed == "br", c.closed == "p":
			strikes.run = ""
			line.softGap()
		}
	}
	line.closeStrike()
	return line.text.String()
}
