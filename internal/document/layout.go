package document

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// gap is what parts two columns in pdftotext's layout.
const gap = "  "

// hasProseColumns reports whether running text stands side by side on much of a page.
func hasProseColumns(page string) bool {
	const minLines, minShare = 5, 0.25
	lines, sideBySide := 0, 0
	for line := range strings.Lines(page) {
		prose, others := 0, 0
		for column := range strings.SplitSeq(strings.TrimSpace(line), gap) {
			if isProse(column) {
				prose++
			} else if column != "" {
				others++
			}
		}
		if prose+others > 0 {
			lines++
		}
		if prose > 1 && prose > others {
			sideBySide++
		}
	}
	return sideBySide >= minLines && float64(sideBySide) >= minShare*float64(lines)
}

// isProse reports whether text is running prose. It counts bytes, so a script such as Chinese needs fewer letters.
func isProse(column string) bool {
	const minBytes = 20
	letters := 0
	for _, r := range column {
		if unicode.IsLetter(r) {
			letters += utf8.RuneLen(r)
		}
	}
	return letters >= minBytes
}

// keepsWords notices a text whose words have run together, as those of a tightly set page can.
func keepsWords(text, layout string) bool {
	const minShare = 0.9
	return float64(len(strings.Fields(text))) >= minShare*float64(len(strings.Fields(layout)))
}

// joinHyphenated mends the words that a line's end has parted.
func joinHyphenated(text string) string {
	const parting = "-\n"
	pieces := strings.SplitAfter(text, parting)
	for i, after := range pieces[1:] {
		before := strings.TrimSuffix(pieces[i], parting)
		last, _ := utf8.DecodeLastRuneInString(before)
		goesOn := strings.TrimLeft(after, " ")
		next, _ := utf8.DecodeRuneInString(goesOn)
		below, _, _ := strings.Cut(goesOn, "\n")
		above := strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " ")
		if unicode.IsLower(last) && unicode.IsLower(next) && !hasColumns(above) && !hasColumns(below) {
			pieces[i], pieces[i+1] = before, goesOn
		}
	}
	return strings.Join(pieces, "")
}

func hasColumns(line string) bool {
	return strings.Contains(line, "  ") || strings.Contains(line, " | ")
}
