package table

import (
	"slices"
	"strings"
)

// hasFigures reports whether a record has a number that is no year, since years also head columns.
func (r record) hasFigures() bool {
	return r.count(func(cell string) bool {
		isYear := len(cell) == 4 && allDigits(cell) && cell >= "1900" && cell < "2100"
		return isNumber(cell) && !isYear
	}) > 0
}

func (r record) hasDigits() bool { return strings.ContainsFunc(r.raw, isDigit) }

// isTitle reports whether a record reads like "Account:;123", or like "Statement, March" above cells without spaces.
func (r record) isTitle(last record) bool {
	isLabel := strings.HasSuffix(r.cells[0], ":") && !strings.HasSuffix(r.cells[len(r.cells)-1], ":")
	return isLabel || strings.HasPrefix(r.raw, r.cells[0]+", ") && strings.Contains(last.raw, ",") && !strings.HasPrefix(last.raw, last.cells[0]+", ")
}

// usualWidth is the commonest number of cells among the records that have several, if those are not rare.
func usualWidth(sample []record) int {
	counts := map[int]int{}
	width := 1
	for _, r := range sample {
		if cells := len(r.cells); cells > 1 {
			if counts[cells]++; counts[cells] >= counts[width] {
				width = cells
			}
		}
	}
	return width
}

// findHeader returns where the table begins, and whether that record is a header.
func findHeader(sample []record) (start int, headed bool) {
	const maxTitles = 30
	width, last := usualWidth(sample), sample[len(sample)-1]
	for _, r := range sample {
		if r.hasFigures() {
			last = r // a remark below the table does not show how its rows are written
		}
	}
	isWide := func(r record) bool { return len(r.cells) >= width && 2*r.filled() >= width }
	start = max(slices.IndexFunc(sample, func(r record) bool { return isWide(r) && !r.isTitle(last) }), 0)
	first := sample[start]
	if first.hasFigures() {
		// A header may leave the last columns unnamed, and the first rows may leave them empty.
		for above := start - 1; above >= 0 && sample[above].filled() > 1 && !sample[above+1].afterBlank; above-- {
			if !sample[above].hasFigures() && !sample[above].isTitle(last) {
				return above, true
			}
		}
	}
	// Titles can be as wide as the table. Then a row of mere words follows them, with the figures below it.
	for i := start + 1; i < min(len(sample)-1, maxTitles); i++ {
		r := sample[i]
		if r.hasFigures() && !first.hasFigures() {
			break
		}
		standsOut := r.afterBlank || r.filled() > first.filled() || (first.hasDigits() || width == 1) && i <= start+2
		if standsOut && isWide(r) && r.filled() >= first.filled() && !r.hasDigits() && sample[i+1].count(isNumber) > 0 {
			return i, true
		}
	}
	return start, !first.hasFigures()
}
