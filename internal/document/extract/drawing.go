package extract

import "strings"

// writeDrawings writes each related part of one kind.
func (p part) writeDrawings(out *outline, kind string) error {
	for _, name := range p.related(kind) {
		drawing, err := p.archive.part(name)
		if err != nil {
			return err
		}
		if err := drawing.writeDrawing(out); err != nil {
			return err
		}
	}
	return nil
}

// drawingReader reads the markup that slides, their notes, and a sheet's text boxes share.
type drawingReader struct {
	*cursor
	out     *outline
	part    part
	level   int // of the paragraph
	numbers listCounters
}

func (p part) writeDrawing(out *outline) error {
	r := drawingReader{cursor: p.archive.cursor(p.name), out: out, part: p}
	for r.feeding(out) {
		r.open()
		r.close()
	}
	return r.err
}

func (r *drawingReader) open() {
	switch r.opened {
	case "Fallback", "lstStyle":
		r.skip()
	case "fld":
		if r.attribute("type") == "slidenum" {
			r.skip()
		}
	case "t", "text": // the latter is a comment
		r.out.write(r.content())
	case "oMath":
		r.out.flow(" " + formula(r.cursor) + " ")
	case "br", "cm":
		r.out.breakLine()
	case "txBody":
		r.numbers = listCounters{}
	case "pPr":
		r.level = r.number("lvl", 0)
	case "buChar":
		r.out.markItem(r.level, "-")
	case "buAutoNum":
		scheme := r.attribute("type") // such as "alphaLcParenR"
		number := r.numbers.advance(r.level, r.number("startAt", 1))
		r.out.markItem(r.level, spellNumber(number, scheme[:min(len(scheme), len("alphaLc"))])+".")
	case "tr":
		r.out.startRow()
	case "cNvPr":
		if r.parent() == "nvPicPr" {
			r.out.picture(r.attribute("descr"))
			r.out.breakLine()
		}
	default:
		r.part.writeGraphic(r.out, r.cursor)
	}
}

func (r *drawingReader) close() {
	switch r.closed {
	case "p":
		r.out.endParagraph()
	case "tc":
		r.out.skipCells(1)
	case "tr":
		r.out.endRow()
	}
}

// writeGraphic writes the chart or the diagram that an element points to, if it does.
func (p part) writeGraphic(out *outline, c *cursor) {
	switch c.opened {
	case "chart":
		out.label(" [chart] ")
		c.fail(writeChart(out, p.archive.optionalCursor(p.target(c, "id"))))
	case "relIds":
		c.fail(writeChart(out, p.archive.optionalCursor(p.target(c, "dm"))))
	}
}

// writeChart writes titles and a diagram's words as lines, and each series as a row of labels and one of values.
func writeChart(out *outline, c *cursor) error {
	var format numberFormat
	for c.feeding(out) {
		switch c.opened {
		case "extLst":
			c.skip()
		case "t":
			out.write(c.content())
		case "numCache", "strCache":
			format = numberFormat{}
			out.startRow()
		case "formatCode":
			format = parseNumberFormat(c.content())
		case "v":
			out.write(strings.TrimSpace(format.apply(c.content(), false)))
			out.skipCells(1)
		}
		switch c.closed {
		case "p":
			out.endParagraph()
		case "numCache", "strCache":
			out.endRow()
		}
	}
	return c.err
}
