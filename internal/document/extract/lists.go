package extract

import (
	"strconv"
	"strings"
)

// listCounters holds the number of the last item at each level of a list, plus one. Zero means none yet.
type listCounters [maxListDepth]int

func listLevel(level int) int { return min(max(level, 0), maxListDepth-1) }

// advance returns the next item's number, and starts the deeper levels afresh.
func (l *listCounters) advance(level, start int) int {
	level = listLevel(level)
	if l[level] == 0 {
		l[level] = start
	}
	l[level]++
	clear(l[level+1:])
	return l[level] - 1
}

// spellNumber knows the names that Word, PowerPoint and OpenDocument give their styles of numbering.
func spellNumber(number int, style string) string {
	const largestSpelled, alphabet = 3999, 26
	if number < 1 || number > largestSpelled {
		return strconv.Itoa(number)
	}
	letters := strings.Repeat(string(rune('a'+(number-1)%alphabet)), 1+(number-1)/alphabet)
	switch style {
	case "lowerLetter", "alphaLc", "a":
		return letters
	case "upperLetter", "alphaUc", "A":
		return strings.ToUpper(letters)
	case "lowerRoman", "romanLc", "i":
		return roman(number)
	case "upperRoman", "romanUc", "I":
		return strings.ToUpper(roman(number))
	}
	return strconv.Itoa(number)
}

func roman(number int) string {
	values := []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	var numeral strings.Builder
	for i, letters := range strings.Fields("m cm d cd c xc l xl x ix v iv i") {
		numeral.WriteString(strings.Repeat(letters, number/values[i]))
		number %= values[i]
	}
	return numeral.String()
}
