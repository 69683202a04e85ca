package extract

import (
	"strings"
	"unicode"
)

const (
	maxHeadingLevel = 6
	maxListDepth    = 9
	cellSeparator   = "| "
	struckOpening   = "[struck out: "
)

// outline writes paragraphs, lists and tables as plain lines. Blank space,
// markers and empty cells are held back until a word follows them.
type outline struct {
	*Buffer
	words      int    // how many pieces of the file's own text were written
	midLine    bool   // the line has something on it
	space      string // goes before the next word, if that is on this line
	marker     string // goes before the paragraph's first word
	heading    string // a line that goes before the next word
	asides     string // notes and addresses wait for the paragraph's end, so that its sentences stay whole
	rowDepth   int    // a table within a cell runs on in that cell
	separators int    // the cell separators to write before the next word
	struck     bool   // what is written now is struck out
	strikeOpen bool   // the mark stays open, so that neighbouring runs share it
}

func newOutline(limit int) *outline { return &outline{Buffer: NewBuffer(limit)} }

// write adds text as it stands.
func (o *outline) write(text string) {
	if o.rowDepth > 0 {
		text = withinCell.Replace(text)
	}
	if strings.TrimSpace(text) == "" {
		o.gap(text)
		return
	}
	if !o.struck {
		o.closeStrike()
	}
	after := ""
	if o.struck { // blank space stays outside the mark
		words := strings.TrimSpace(text)
		before, rest, _ := strings.Cut(text, words)
		o.gap(before)
		text, after = words, rest
	}
	if o.heading != "" {
		o.add("\n" + o.heading + "\n")
	}
	if o.separators > 0 {
		if o.midLine {
			o.add(" ")
		}
		o.add(strings.Repeat(cellSeparator, o.separators))
	} else if o.midLine {
		o.add(o.space)
	}
	o.add(o.marker)
	if o.struck && !o.strikeOpen {
		o.add(struckOpening)
	}
	o.add(text)
	o.heading, o.space, o.marker, o.separators = "", after, "", 0
	o.midLine, o.strikeOpen = true, o.struck
	o.words++
}

// writeRun adds text as it stands, and marks it if it is struck out.
func (o *outline) writeRun(text string, struck bool) {
	o.struck = struck
	o.write(text)
	o.struck = false
}

func (o *outline) closeStrike() {
	if o.strikeOpen {
		o.add("]")
	}
	o.strikeOpen = false
}

// withinCell keeps a cell's own text from starting a row or a column.
var withinCell = strings.NewReplacer("\n", " ", "\r", " ", "|", `\|`)

// flow adds text in which any run of blank space means one space.
func (o *outline) flow(text string) {
	if strings.TrimLeftFunc(text, unicode.IsSpace) != text {
		o.softGap()
	}
	o.write(strings.Join(strings.Fields(text), " "))
	if strings.TrimRightFunc(text, unicode.IsSpace) != text {
		o.softGap()
	}
}

// label adds words of our own, which alone do not make a file readable.
func (o *outline) label(text string) {
	words := o.words
	o.flow(text)
	o.words = words
}

// picture tells the model of a picture that it does not get.
func (o *outline) picture(description string) {
	if strings.TrimSpace(description) == "" {
		o.label(" [picture, not shown] ")
		return
	}
	o.label(" [picture, not shown: " + description + "] ")
}

// link adds a link's web address after its words, unless the words are that address.
func (o *outline) link(address string) {
	if strings.HasPrefix(address, "http") && !strings.HasSuffix(o.text.String(), address) {
		o.aside("link: " + address)
	}
}

func (o *outline) aside(text string) {
	if len(o.asides) <= o.limit {
		o.asides += " [" + text + "]"
	}
}

func (o *outline) gap(space string) {
	const maxGap = 80
	if len(o.space) < maxGap {
		o.space += space
	}
}

func (o *outline) softGap() {
	if o.space == "" {
		o.space = " "
	}
}

// breakLine starts a new line, or in a table leaves a space.
func (o *outline) breakLine() {
	o.closeStrike()
	if o.rowDepth > 0 {
		o.softGap()
		return
	}
	if o.midLine {
		o.add("\n")
	}
	o.midLine, o.space = false, ""
}

func (o *outline) endParagraph() {
	o.label(o.asides)
	o.asides = ""
	o.breakLine()
	o.marker = ""
}

// section sets a heading, which is written only if text follows.
func (o *outline) section(name string) {
	o.rowDepth, o.separators = 0, 0
	o.endParagraph()
	o.heading = ""
	if name != "" {
		o.heading = "[" + name + "]"
	}
}

func (o *outline) markHeading(level int) {
	o.marker = strings.Repeat("#", min(max(level, 1), maxHeadingLevel)) + " "
}

// markItem starts an item of a list, whose outermost depth is 0.
func (o *outline) markItem(depth int, label string) {
	o.marker = strings.Repeat("  ", min(max(depth, 0), maxListDepth)) + label + " "
}

func (o *outline) startRow() {
	o.breakLine()
	o.rowDepth++
}

// skipCells moves on by that many columns.
func (o *outline) skipCells(columns int) {
	const maxColumns = 16384 // as in Excel
	o.closeStrike()
	if o.rowDepth == 1 {
		o.separators = min(o.separators+min(max(columns, 0), maxColumns), maxColumns)
	} else if o.rowDepth > 1 && o.midLine {
		o.space = "; "
	}
}

func (o *outline) endRow() {
	o.rowDepth = max(o.rowDepth-1, 0)
	if o.rowDepth == 0 {
		o.separators = 0
	}
	o.endParagraph()
}
