package extract

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"lull/internal/document/fault"
)

// workbookReader reads a spreadsheet's values as rows of text.
type workbookReader struct {
	out      *outline
	archive  *archive
	formats  []cellFormat // by a cell's style
	from1904 bool

	// Shared strings can take far more room than is read of the sheets, so they are read on demand.
	shared     []string
	moreShared *cursor
}

func writeWorkbook(out *outline, workbook part, c *cursor) error {
	formats, err := readCellFormats(workbook.relatedCursor("styles"))
	if err != nil {
		return err
	}
	r := workbookReader{out: out, archive: workbook.archive, formats: formats, moreShared: workbook.relatedCursor("sharedStrings")}
	for c.feeding(out) {
		switch c.opened {
		case "workbookPr":
			r.from1904 = c.isOn("date1904", r.from1904)
		case "sheet":
			title := "sheet: " + c.attribute("name")
			if cmp.Or(c.attribute("state"), "visible") != "visible" {
				title = "hidden " + title
			}
			out.section(title)
			if name := workbook.target(c, "id"); name != "" { // a sheet of macros has none
				c.fail(r.writeSheet(name))
			}
		}
	}
	return c.err
}

type cellFormat struct {
	number *numberFormat // nil if the style is unknown
	struck bool
}

func readCellFormats(c *cursor) ([]cellFormat, error) {
	codes := map[int]string{}
	struckFonts := map[int]bool{}
	font := -1
	var formats []cellFormat
	for c.next() {
		switch {
		case c.opened == "dxfs": // conditional formats
			c.skip()
		case c.opened == "font":
			font++
		case c.opened == "strike":
			struckFonts[font] = c.isOn("val", true)
		case c.opened == "numFmt" && c.parent() == "numFmts":
			codes[c.number("numFmtId", 0)] = c.attribute("formatCode")
		case c.opened == "xf" && c.parent() == "cellXfs":
			id := c.number("numFmtId", 0)
			number := parseNumberFormat(cmp.Or(codes[id], builtInFormat(id)))
			formats = append(formats, cellFormat{&number, struckFonts[c.number("fontId", 0)]})
		}
	}
	return formats, c.err
}

func (r *workbookReader) format(style int) cellFormat {
	if style < 0 || style >= len(r.formats) {
		return cellFormat{}
	}
	return r.formats[style]
}

func (r *workbookReader) writeSheet(name string) error {
	c := r.archive.cursor(name)
	column := 1
	for c.feeding(r.out) {
		switch {
		case c.opened == "row" && c.parent() == "sheetData":
			r.out.startRow()
			column = 1
		case c.opened == "c":
			// Empty cells are left out of the file.
			skipped := max(columnOf(c.attribute("r"))-column, 0)
			r.out.skipCells(skipped)
			format := r.format(c.number("s", 0))
			writeRichText(r.out, r.cellText(c, format), format.struck)
			r.out.skipCells(1)
			column += skipped + 1
		case c.closed == "row":
			r.out.endRow()
		}
	}
	sheet, err := r.archive.part(name)
	if err := cmp.Or(c.err, err); err != nil {
		return err
	}
	if err := r.writeComments(sheet.relatedCursor("comments")); err != nil {
		return err
	}
	return sheet.writeDrawings(r.out, "drawing")
}

func (r *workbookReader) writeComments(c *cursor) error {
	for c.feeding(r.out) {
		if c.opened == "comment" {
			r.out.label("[comment on " + c.attribute("ref") + "] ")
			writeRichText(r.out, strings.Join(strings.Fields(richText(c)), " "), false)
			r.out.endParagraph()
		}
	}
	return c.err
}

// columnOf returns 28 for "AB7", and 0 if no column is named.
func columnOf(reference string) int {
	const maxLetters, alphabet = 3, 26
	column := 0
	for i, letter := range reference {
		if i == maxLetters || letter < 'A' || letter > 'Z' {
			break
		}
		column = column*alphabet + int(letter-'A') + 1
	}
	return column
}

func (r *workbookReader) cellText(c *cursor, format cellFormat) string {
	kind := c.attribute("t")
	var value, formula string
	for next := c.inside(); next(); {
		switch c.opened {
		case "v":
			value = c.content()
		case "f":
			formula = c.content()
		case "is":
			value = richText(c)
		}
	}
	switch {
	case value == "" && formula != "" && kind != "str": // a program wrote it, and nothing has worked it out
		return "=" + formula
	case value == "":
		return ""
	case kind == "s":
		text, err := r.sharedString(numberOr(strings.TrimSpace(value), -1))
		c.fail(err)
		return text
	case kind == "b":
		return strings.ToUpper(strconv.FormatBool(value == "1"))
	case kind == "d":
		return tidyDate(value)
	case (kind == "" || kind == "n") && format.number != nil:
		return format.number.apply(value, r.from1904)
	}
	return value
}

func (r *workbookReader) sharedString(index int) (string, error) {
	for index >= len(r.shared) && r.moreShared.seek("si") {
		r.shared = append(r.shared, richText(r.moreShared))
	}
	if index < 0 || index >= len(r.shared) {
		return "", cmp.Or(r.moreShared.err, error(fault.Damaged))
	}
	return r.shared[index], nil
}

// In a rich text, these begin a run that has a font of its own. XML cannot hold them.
const (
	plainRun  = "\x01"
	struckRun = "\x02"
)

// richText joins the runs of the string that has just opened.
func richText(c *cursor) string {
	var text strings.Builder
	start := ""
	for next := c.inside(); next(); {
		switch c.opened {
		case "rPh": // how to pronounce it
			c.skip()
		case "rPr":
			start = plainRun
		case "strike":
			if c.isOn("val", true) {
				start = struckRun
			}
		case "t":
			text.WriteString(start + c.content())
			if start != "" {
				start = plainRun
			}
		}
	}
	return strings.ReplaceAll(text.String(), "_x000D_", "") // Excel's spelling of the CR in CR LF
}

// writeRichText writes a cell's text, which begins in the cell's own font.
func writeRichText(out *outline, text string, struck bool) {
	const starts = plainRun + struckRun
	text = strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(starts, r) })
	for words := out.words; ; {
		if out.words == words {
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
		}
		end := strings.IndexAny(text, starts)
		if end < 0 {
			out.writeRun(text, struck)
			return
		}
		out.writeRun(text[:end], struck)
		text, struck = text[end+1:], strings.HasPrefix(text[end:], struckRun)
	}
}
