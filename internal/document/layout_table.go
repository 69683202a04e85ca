package document

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxIndent = 8

// layoutCell is the text between two gaps of a line. Its place counts characters.
type layoutCell struct {
	text       string
	start, end int
}

// anchor is where a cell starts (s), ends (e) or has its middle (m).
type anchor struct {
	edge  byte
	place int
}

func (c layoutCell) anchors() []anchor {
	return []anchor{{'s', c.start}, {'e', c.end}, {'m', (c.start + c.end) / 2}, {'m', (c.start + c.end + 1) / 2}}
}

// layoutLine has no cells if it is blank, and several if it is a row.
type layoutLine []layoutCell

// layoutTable is a run of lines that share their columns.
type layoutTable struct {
	lines   []layoutLine
	rows    int
	anchors map[anchor]bool
	used    []bool // for each place, whether a row has a cell or the gap after a cell there
}

// tighten removes a layout's padding, but keeps a value under its heading where a row has empty cells.
func tighten(page string) string {
	var tight strings.Builder
	var table layoutTable
	for _, paragraph := range paragraphsOf(page) {
		if !table.goesOnIn(paragraph) {
			table.write(&tight)
			table = layoutTable{anchors: map[anchor]bool{}}
		}
		table.add(paragraph)
	}
	table.write(&tight)
	return strings.TrimRight(tight.String(), "\n")
}

// paragraphsOf ends each paragraph with one blank line.
func paragraphsOf(page string) (paragraphs [][]layoutLine) {
	var lines []layoutLine
	for text := range strings.Lines(page + "\n\n") {
		line := cellsOf(strings.TrimRightFunc(text, unicode.IsSpace))
		if line != nil {
			lines = append(lines, line)
		} else if lines != nil {
			paragraphs, lines = append(paragraphs, append(lines, nil)), nil
		}
	}
	return paragraphs
}

func cellsOf(text string) (line layoutLine) {
	place := 0
	for piece := range strings.SplitSeq(text, gap) {
		place += utf8.RuneCountInString(piece)
		if words := strings.TrimLeft(piece, " "); words != "" {
			line = append(line, layoutCell{words, place - utf8.RuneCountInString(words), place})
		}
		place += len(gap)
	}
	return line
}

func (t *layoutTable) add(lines []layoutLine) {
	t.lines = append(t.lines, lines...)
	for _, line := range lines {
		if len(line) < 2 { // a title or a sentence may run across the columns
			continue
		}
		t.rows++
		for _, cell := range line {
			t.used = append(t.used, make([]bool, max(0, cell.end+len(gap)-len(t.used)))...)
			for place := cell.start; place < cell.end+len(gap); place++ {
				t.used[place] = true
			}
			for _, a := range cell.anchors() {
				t.anchors[a] = true
			}
		}
	}
}

// columnAt returns, for each place, the number of the column that began last, from 1.
func columnAt(used []bool) []int {
	columns := make([]int, len(used))
	column := 0
	for place := range used {
		if used[place] && (place == 0 || !used[place-1]) {
			column++
		}
		columns[place] = column
	}
	return columns
}

// goesOnIn reports whether a paragraph holds more of this table: its cells line up with those above,
// or all that stands above is a row of headings, which may be centred in their own way.
func (t layoutTable) goesOnIn(paragraph []layoutLine) bool {
	if t.rows <= 1 {
		return t.rows == 1 && (len(paragraph[0]) > 1 || t.linesUp(paragraph))
	}
	return t.linesUp(paragraph)
}

// linesUp judges the cells after the first column. Half of them must start, end or be centred where one above is.
func (t layoutTable) linesUp(paragraph []layoutLine) bool {
	left := slices.Index(t.used, true)
	balance := 0
	for _, cell := range slices.Concat(paragraph...) {
		switch {
		case cell.start <= left+maxIndent/2:
		case slices.ContainsFunc(cell.anchors(), func(a anchor) bool { return t.anchors[a] }):
			balance++
		default:
			balance--
		}
	}
	return balance >= 0
}

// isFull reports whether each row has a cell in each column, so that its order alone says which is which.
func (t layoutTable) isFull() bool {
	columns := columnAt(t.used)
	for _, line := range t.lines {
		for i, cell := range line {
			if len(columns) > 0 && max(columns[min(cell.start, len(columns)-1)], 1) != i+1 {
				return false
			}
		}
	}
	return true
}

// write leaves out the places that no row uses, and in a full table all padding.
func (t layoutTable) write(tight *strings.Builder) {
	moved := make([]int, len(t.used)+1) // where each place comes to stand
	for place, used := range t.used {
		moved[place+1] = moved[place]
		if used {
			moved[place+1]++
		}
	}
	isFull := t.isFull()
	for _, line := range t.lines {
		width := 0
		for i, cell := range line {
			padding := moved[min(cell.start, len(t.used))] - width
			switch {
			case len(line) == 1 && (isFull || padding == 0):
				padding = min(cell.start, maxIndent)
			case isFull:
				padding = min(i, 1) * len(gap)
			}
			tight.WriteString(strings.Repeat(" ", padding) + cell.text)
			width += padding + cell.end - cell.start
		}
		tight.WriteString("\n")
	}
}
