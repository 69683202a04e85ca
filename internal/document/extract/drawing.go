package extract

import (
	"cmp"
	"strings"
)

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
	var numbered bool // the paragraph is
	var strikes drawingStrikes
	c := p.archive.cursor(p.name)
	for c.feeding(out) {
		switch c.opened {
		case "lstStyle":
			strikes.readLevels(c)
		case "p":
			level, numbered = 0, false
		case "fld":
			if c.attribute("type") == "slidenum" {
				c.skip()
			}
		case "t", "text": // the latter is a comment
			if !numbered { // it ends the lists at its level and below
				clear(numbers[level:])
			}
			out.writeRun(c.content(), strikes.take(level))
		case "rPr":
			strikes.run = c.attribute("strike")
		case "br", "cm":
			out.breakLine()
		case "txBody":
			numbers, strikes = listCounters{}, drawingStrikes{}
		case "pPr":
			level = listLevel(c.number("lvl", 0))
		case "buChar":
			out.markItem(level, "-")
		case "buAutoNum":
			numbered = true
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
		switch c.closed {
		case "tc":
			out.skipCells(1)
		case "br":
			strikes.run = ""
		}
	}
	return c.err
}

// drawingStrikes holds the kind of line, such as "sngStrike", through the next run and through each level of a shape.
type drawingStrikes struct {
	run    string
	levels [maxListDepth]string
}

func (s *drawingStrikes) readLevels(c *cursor) {
	for next := c.inside(); next(); {
		if c.opened == "defRPr" {
			level := numberOr(strings.Trim(c.parent(), "lvpPr"), 1) // from "lvl2pPr"
			s.levels[listLevel(level-1)] = c.attribute("strike")
		}
	}
}

// take reports whether the next run is struck out, and forgets that run.
func (s *drawingStrikes) take(level int) bool {
	line := cmp.Or(s.run, s.levels[level], "noStrike")
	s.run = ""
	return line != "noStrike"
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
	case c.opened == "relIds":
		c.fail(writeDiagram(out, p.archive.optionalCursor(p.target(c, "dm"))))
	case c.opened == "tr":
		out.startRow()
	case c.closed == "tr":
		out.endRow()
	case c.closed == "p":
		out.endParagraph()
	}
}

// writeChart writes titles as lines, and each series as a row of labels and one of values.
func writeChart(out *outline, c *cursor) error {
	var format numberFormat
	for c.feeding(out) {
		switch c.opened {
		case "extLst":
			c.skip()
		case "t":
			out.write(c.content())
		case "br":
			out.breakLine()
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
