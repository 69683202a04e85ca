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

// writeDrawing reads the markup that slides, their notes, and a sheet's text boxes share.
func (p part) writeDrawing(out *outline) error {
	var level int // of the paragraph
	var numbers listCounters
	c := p.archive.cursor(p.name)
	for c.feeding(out) {
		switch c.opened {
		case "lstStyle":
			c.skip()
		case "fld":
			if c.attribute("type") == "slidenum" {
				c.skip()
			}
		case "t", "text": // the latter is a comment
			out.write(c.content())
		case "br", "cm":
			out.breakLine()
		case "txBody":
			numbers = listCounters{}
		case "pPr":
			level = c.number("lvl", 0)
		case "buChar":
			out.markItem(level, "-")
		case "buAutoNum":
			scheme := c.attribute("type") // such as "alphaLcParenR"
			number := numbers.advance(level, c.number("startAt", 1))
			out.markItem(level, spellNumber(number, scheme[:min(len(scheme), len("alphaLc"))])+".")
		case "cNvPr":
			if c.parent() == "nvPicPr" {
				out.picture(c.attribute("descr"))
				out.breakLine()
			}
		default:
			p.writeCommon(out, c)
		}
		if c.closed == "tc" {
			out.skipCells(1)
		}
	}
	return c.err
}

// writeCommon takes one step in the markup that drawings and Word documents have in common.
func (p part) writeCommon(out *outline, c *cursor) {
	switch {
	case c.opened == "Fallback": // a second copy, for older programs
		c.skip()
	case c.opened == "oMath":
		out.flow(" " + formula(c) + " ")
	case c.opened == "chart":
		out.label(" [chart] ")
		c.fail(writeChart(out, p.archive.optionalCursor(p.target(c, "id"))))
	case c.opened == "relIds": // a diagram
		c.fail(writeChart(out, p.archive.optionalCursor(p.target(c, "dm"))))
	case c.opened == "tr":
		out.startRow()
	case c.closed == "tr":
		out.endRow()
	case c.closed == "p":
		out.endParagraph()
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
