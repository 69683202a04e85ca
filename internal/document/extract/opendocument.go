package extract

import (
	"cmp"
	"strconv"
	"strings"

	"lull/internal/document/fault"
)

const odfContent = "content.xml"

// odfReader reads texts, spreadsheets and presentations, which share their markup.
type odfReader struct {
	*cursor
	out    *outline
	pages  int
	isText bool // the margins of sheets and slides hold only stock words

	numberings map[odfListLevel]odfNumbering
	counters   map[string]*listCounters // by the list's style
	listStyle  string
	listDepth  int
	itemStart  int  // the number that the open item asks for, or -1
	itemIsNew  bool // it has had no paragraph yet

	strikes odfStrikes
	struck  bool
}

type odfListLevel struct {
	style string
	depth int
}

type odfNumbering struct {
	format string
	start  int
}

func writeOpenDocument(out *outline, a *archive) error {
	if a.optionalCursor("META-INF/manifest.xml").seek("encryption-data") {
		return fault.Locked
	}
	// The styles come first for their lists, but their headers and footers belong after the body.
	margins := newOutline(out.limit)
	r := odfReader{out: margins, numberings: map[odfListLevel]odfNumbering{}, counters: map[string]*listCounters{}}
	r.strikes.styles = map[odfStyleName]odfStyle{}
	if err := r.writePart(a.optionalCursor("styles.xml")); err != nil && !margins.Full() {
		return err
	}
	r.out = out
	if err := r.writePart(a.cursor(odfContent)); err != nil {
		return err
	}
	if r.isText {
		out.section("header and footer")
		out.write(margins.text.String())
	}
	return nil
}

func (r *odfReader) writePart(c *cursor) error {
	r.cursor = c
	for r.feeding(r.out) {
		switch r.opened {
		case "list-style":
			r.readListStyle()
		case "style":
			r.strikes.readStyle(r.cursor)
		case "body":
			r.writeChildren()
		case "header", "footer", "header-first", "footer-first":
			if r.attribute("display") != "false" {
				r.writeChildren()
			}
		}
	}
	return r.err
}

func (r *odfReader) readListStyle() {
	style := r.attribute("name")
	for next := r.inside(); next(); {
		if r.opened == "list-level-style-number" {
			r.numberings[odfListLevel{style, r.number("level", 1)}] = odfNumbering{r.attribute("num-format"), r.number("start-value", 1)}
		}
	}
}

// writeChildren writes the rest of the element that has just opened.
func (r *odfReader) writeChildren() {
	for next := r.inside(); !r.out.Full() && next(); {
		if r.opened != "" {
			outer := r.struck
			r.struck = r.strikes.within(r.cursor, outer)
			r.writeElement()
			r.struck = outer
		} else {
			r.out.struck = r.struck
			r.out.flow(r.text)
			r.out.struck = false
		}
	}
}

func (r *odfReader) writeElement() {
	if strings.HasSuffix(r.opened, "-source") { // how an index is built
		r.skip()
	}
	switch r.opened {
	case "tracked-changes", "binary-data", "note-citation", "ruby-text", "page-number", "page-count", "content-validations":
		r.skip()
	case "title", "desc": // of a shape, but a paragraph's title is a field
		if r.parent() != "p" && r.parent() != "h" && r.parent() != "span" {
			r.skip()
		}
	case "creator", "date":
		if r.parent() == "annotation" {
			r.skip()
		}
	case "h", "p":
		r.markItem()
		if r.opened == "h" {
			r.out.markHeading(r.number("outline-level", 1))
		}
		r.writeChildren()
		r.out.endParagraph()
	case "span", "frame", "custom-shape": // their style ends with them
		r.writeChildren()
	case "s", "tab":
		r.out.softGap()
	case "line-break", "text-box":
		r.out.breakLine()
	case "a":
		address := r.attribute("href")
		r.writeChildren()
		r.out.link(address)
	case "image":
		r.out.picture("")
		r.skip()
	case "note-body":
		r.out.aside("note: " + r.oneLine())
	case "annotation":
		r.out.aside("comment: " + r.oneLine())
	case "list":
		r.writeList()
	case "list-item":
		r.itemIsNew, r.itemStart = true, r.number("start-value", -1)
		r.writeChildren()
		r.itemIsNew = false
	case "page":
		r.pages++
		r.out.section("slide " + strconv.Itoa(r.pages))
	case "notes":
		r.out.section("notes on slide " + strconv.Itoa(r.pages))
	case "table":
		if r.parent() == "spreadsheet" {
			r.out.section("sheet: " + r.attribute("name"))
		}
	case "table-row":
		r.writeRow()
	case "table-cell", "covered-table-cell":
		r.writeCell()
	case "checkbox":
		r.out.write(checkBox(r.attribute("current-state") == "checked") + " " + r.attribute("label"))
		r.out.endParagraph()
	case "text", "textarea", "formatted-text", "combobox":
		r.isText = r.isText || r.parent() == "body"
		if value := r.attribute("current-value"); value != "" { // a filled field of a form
			r.out.flow(r.attribute("name") + ": " + value)
			r.out.endParagraph()
		}
	}
}

// oneLine returns the text of the element that has just opened.
func (r *odfReader) oneLine() string {
	out, line := r.out, newOutline(r.out.limit)
	line.startRow()
	r.out = line
	r.writeChildren()
	line.closeStrike()
	r.out = out
	if line.Full() {
		out.write(line.text.String())
		out.cut = true
	}
	return line.text.String()
}

func (r *odfReader) writeList() {
	if r.listDepth == 0 {
		r.listStyle = r.attribute("style-name")
		continues := r.isOn("continue-numbering", false) || r.attribute("continue-list") != ""
		if !continues || r.counters[r.listStyle] == nil {
			r.counters[r.listStyle] = &listCounters{}
		}
	}
	r.itemIsNew = false
	r.listDepth++
	r.writeChildren()
	r.listDepth--
}

// markItem numbers an item at its first paragraph. One that only holds a deeper list has no number.
func (r *odfReader) markItem() {
	if !r.itemIsNew {
		return
	}
	r.itemIsNew = false
	level := listLevel(r.listDepth - 1)
	numbering := r.numberings[odfListLevel{r.listStyle, r.listDepth}]
	counters := cmp.Or(r.counters[r.listStyle], &listCounters{})
	for skipped := range level {
		if counters[skipped] == 0 { // it counts as if it had had an item
			counters.advance(skipped, r.numberings[odfListLevel{r.listStyle, skipped + 1}].start)
		}
	}
	if r.itemStart >= 0 {
		counters[level] = r.itemStart
	}
	number := counters.advance(level, numbering.start)
	if numbering.format != "" {
		r.out.markItem(level, spellNumber(number, numbering.format)+".")
	} else if r.out.rowDepth == 0 { // in a cell it would read as a minus
		r.out.markItem(level, "-")
	}
}

// writeRow writes a row. It repeats only a row with content, because a sheet may end in a million empty ones.
func (r *odfReader) writeRow() {
	repeats := r.number("number-rows-repeated", 1)
	row := r.oneLine()
	for i := 0; i < repeats && row != "" && !r.out.Full(); i++ {
		r.out.breakLine()
		r.out.write(row)
		r.out.endParagraph()
	}
}

func (r *odfReader) writeCell() {
	repeats := r.number("number-columns-repeated", 1)
	date := r.attribute("date-value") // what the cell shows may be 03/10/09
	value := r.attribute("value")
	text, struck := r.oneLine(), false
	if date != "" {
		text, struck = tidyDate(date), strings.HasPrefix(text, struckOpening)
	} else if text == "" {
		text, struck = value, r.struck
	}
	if strings.TrimSpace(text) == "" {
		r.out.skipCells(repeats)
		return
	}
	for i := 0; i < repeats && !r.out.Full(); i++ {
		r.out.writeRun(text, struck)
		r.out.skipCells(1)
	}
}
