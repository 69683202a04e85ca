package passage

import "strings"

const (
	gaps         = "  " // set apart the columns on a PDF's page
	rowsToBeSure = 3    // after a header
)

// table follows a text line by line, and knows the header of the table that it is in.
type table struct {
	header, separator string
	columns           int
	inSheet           bool
}

// read takes the next line and the text after it. It reports whether the line is a row below the header.
func (t *table) read(line, rest string) (isRow bool) {
	if isSheet := strings.HasPrefix(line, "[sheet: "); isSheet || headingLevel(line) > 0 && t.separator != "," && t.separator != ";" {
		*t = table{inSheet: isSheet}
		return false
	}
	if strings.TrimSpace(line) == "" {
		return false
	}
	if t.header != "" {
		isRow = t.holds(line)
		if isRow || t.inSheet || len(t.separator) == 1 { // a sheet or a CSV file goes on after an odd line
			return isRow
		}
	}
	t.header = ""
	for _, separator := range [...]string{" | ", "\t", ";", ",", "|", gaps} {
		columns, filled := countCells(line, separator)
		found := table{header: line, separator: separator, columns: columns, inSheet: t.inSheet}
		if filled >= 2 && filled > columns/2 && found.heads(rest) {
			*t = found
			break
		}
	}
	return false
}

// heads reports whether the header looks like one, and a text begins with its rows.
func (t *table) heads(text string) bool {
	isProse := len(t.separator) == 1 && strings.Contains(t.header, t.separator+" ") && isSentence(t.header, t.columns)
	if isProse || t.separator == gaps && t.columns < 3 || len(t.header) > longestLine || !strings.HasSuffix(t.header, "\n") || !hasWord(t.header) {
		return false
	}
	rows := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if cells, _ := countCells(line, t.separator); !t.holds(line) || cells > t.columns+1 {
			return false
		}
		if rows++; rows == rowsToBeSure {
			return true
		}
	}
	return false
}

// isSentence reports whether a line ends like prose, or has too many words for the names of so many columns.
func isSentence(line string, columns int) bool {
	line = strings.TrimSpace(line)
	return strings.TrimRight(line, ".,:!?") != line || strings.Count(line, " ") >= 3*columns
}

// holds allows for the empty cells that sheets and pages leave out.
func (t *table) holds(line string) bool {
	cells, _ := countCells(line, t.separator)
	switch t.separator {
	case " | ":
		return cells >= 2
	case gaps:
		return cells > max(t.columns/2, 2)
	}
	return cells == t.columns
}

func countCells(line, separator string) (cells, filled int) {
	if !strings.Contains(line, separator) {
		return 1, 1
	}
	inQuotes := false
	for cell := range strings.SplitSeq(line, separator) {
		if !inQuotes {
			cells++
			if strings.TrimSpace(cell) != "" {
				filled++
			}
		}
		if len(separator) == 1 && (inQuotes || strings.HasPrefix(cell, `"`)) && strings.Count(cell, `"`)%2 == 1 {
			inQuotes = !inQuotes
		}
	}
	if separator == gaps {
		return filled, filled
	}
	return cells, filled
}
