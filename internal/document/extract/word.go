package extract

import (
	"cmp"
	"strings"
)

// wordReader reads a document's body and the parts around it, which share their markup.
type wordReader struct {
	*cursor
	out    *outline
	styles wordStyles
	lists  map[string]*wordListUse

	part      part
	paragraph paragraphStyle
	around    []paragraphStyle // the paragraphs that hold the open text box
	run       runStyle
	address   string // of the open link
	cellSpans []int  // of the open cells
}

type runStyle struct{ hidden, raised, struck, doublyStruck bool }

func writeWordDocument(out *outline, document part) error {
	styles, stylesErr := readWordStyles(document.relatedCursor("styles"))
	lists, listsErr := readWordLists(document.relatedCursor("numbering"))
	if err := cmp.Or(stylesErr, listsErr); err != nil {
		return err
	}
	r := wordReader{out: out, styles: styles, lists: lists}
	if err := r.writePart(document.archive, document.name); err != nil {
		return err
	}
	for _, kind := range []string{"footnotes", "endnotes", "comments", "header", "footer"} {
		out.section(kind)
		for _, name := range document.related(kind) {
			if err := r.writePart(document.archive, name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *wordReader) writePart(a *archive, name string) (err error) {
	r.part, err = a.part(name)
	if err != nil {
		return err
	}
	r.cursor = a.cursor(name)
	for r.feeding(r.out) {
		r.open()
		r.close()
	}
	return r.err
}

func (r *wordReader) open() {
	switch r.opened {
	// What was deleted or changed, and what is not running text.
	case "del", "moveFrom", "pPrChange", "rPrChange", "tcPrChange", "trPrChange", "tabs", "rt", "sdtPr":
		r.skip()
	case "p":
		r.around = append(r.around, r.paragraph)
		r.paragraph = paragraphStyle{}
		if r.parent() == "txbxContent" {
			r.out.breakLine()
		}
	case "pStyle":
		r.paragraph = r.styles.resolve(r.attribute("val"))
	case "numId", "ilvl":
		r.paragraph.take(r.cursor)
	case "r":
		r.run = runStyle{struck: r.paragraph.struck, doublyStruck: r.paragraph.doublyStruck}
	case "rStyle":
		style := r.styles.resolve(r.attribute("val"))
		r.run.struck = r.paragraph.struck != style.struck // in Word, two styles' single lines cancel out
		r.run.doublyStruck = r.paragraph.doublyStruck || style.doublyStruck
	case "strike":
		r.run.struck = r.isOn("val", true)
	case "dstrike":
		r.run.doublyStruck = r.isOn("val", true)
	case "altChunk":
		r.fail(writeEmbedded(r.out, r.part.archive, r.part.target(r.cursor, "id")))
	case "vanish":
		r.run.hidden = r.isOn("val", true)
	case "vertAlign":
		r.run.raised = r.attribute("val") == "superscript"
	case "t":
		r.writeRun(r.content())
	case "tab", "ptab":
		r.out.gap("\t")
	case "br", "cr":
		r.out.breakLine()
	case "noBreakHyphen":
		r.writeRun("-")
	case "hyperlink":
		r.address = r.part.target(r.cursor, "id")
	case "gridBefore":
		r.out.skipCells(r.number("val", 0))
	case "tc":
		r.cellSpans = append(r.cellSpans, 1)
	case "gridSpan":
		if len(r.cellSpans) > 0 {
			r.cellSpans[len(r.cellSpans)-1] = r.number("val", 1)
		}
	case "checkBox":
		r.writeCheckBox()
	case "ddList":
		r.writeChoice()
	case "cNvPr", "imagedata":
		if r.parent() == "nvPicPr" || r.opened == "imagedata" {
			r.out.picture(r.attribute("descr"))
		}
	default:
		r.markNote()
		r.part.writeCommon(r.out, r.cursor)
	}
}

func (r *wordReader) close() {
	switch r.closed {
	case "p":
		last := len(r.around) - 1
		r.paragraph, r.around = r.around[last], r.around[:last]
	case "pPr":
		r.markParagraph()
	case "hyperlink":
		r.out.link(r.address)
	case "tc":
		last := len(r.cellSpans) - 1
		r.out.skipCells(r.cellSpans[last])
		r.cellSpans = r.cellSpans[:last]
	}
}

func (r *wordReader) writeRun(text string) {
	if r.run.hidden {
		return
	}
	if r.run.raised && numberOr(text, 0) != 0 { // ten cubed is not 103
		text = "^" + text
	}
	r.out.writeRun(text, r.run.struck || r.run.doublyStruck)
}

func (r *wordReader) markParagraph() {
	var label string
	if list := r.lists[r.paragraph.list]; list != nil {
		label = list.nextLabel(r.paragraph.level)
	}
	switch {
	case r.paragraph.heading > 0:
		r.out.markHeading(r.paragraph.heading)
		r.out.marker += strings.TrimLeft(label+" ", " ")
	case label != "":
		r.out.markItem(r.paragraph.level, label)
	}
}

// markNote gives a note and the place that refers to it the same label.
func (r *wordReader) markNote() {
	kind, isReference := strings.CutSuffix(r.opened, "Reference")
	if kind != "footnote" && kind != "endnote" && kind != "comment" {
		return
	}
	label := kind + " " + r.attribute("id")
	switch {
	case isReference:
		r.out.aside(label)
	case cmp.Or(r.attribute("type"), "normal") != "normal": // the line above the notes
		r.skip()
	case kind == "comment":
		r.out.label("[" + label + "] " + r.attribute("author") + ": ")
	case r.parent() == kind+"s":
		r.out.label("[" + label + "]")
	}
}

func (r *wordReader) writeCheckBox() {
	box := checkBox(false)
	for next := r.inside(); next(); {
		if r.opened == "default" || r.opened == "checked" { // in that order
			box = checkBox(r.isOn("val", true))
		}
	}
	r.out.write(box)
}

func checkBox(checked bool) string {
	if checked {
		return "☒"
	}
	return "☐"
}

func (r *wordReader) writeChoice() {
	chosen, entry := 0, 0
	for next := r.inside(); next(); {
		switch r.opened {
		case "result":
			chosen = r.number("val", 0)
		case "listEntry":
			if entry == chosen {
				r.out.write(r.attribute("val"))
			}
			entry++
		}
	}
}
