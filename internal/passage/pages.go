// Package passage finds the way through a document's text: its pages, its outline, and the passages that match a query.
package passage

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	pageBytes   = 3000 // of a text without marks
	longestLine = 800
	maxPage     = 99_999
	maxPreamble = 300 // bytes before the first mark; a later one is only a part of the text
)

// page is the text between two marks. A slide's notes are another page with the slide's number.
type page struct {
	number int
	text   string
}

// Pages returns the number of a text's last page.
func Pages(text string) (last int) {
	for p := range pages(text) {
		last = max(last, p.number)
	}
	return last
}

// Page returns a page, counted from 1, and whether there is one. A page on which nothing was read is empty.
func Page(text string, n int) (_ string, exists bool) {
	var whole strings.Builder
	for p := range pages(text) {
		if p.number == n {
			whole.WriteString(p.text)
		}
		exists = exists || 1 <= n && n <= p.number
	}
	return strings.Trim(whole.String(), "\n"), exists
}

func pages(text string) iter.Seq[page] {
	return func(yield func(page) bool) {
		if !isMarked(text) {
			number := 0
			for piece := range pieces(text, pageBytes) {
				if number++; !yield(page{number, piece}) {
					return
				}
			}
			return
		}
		number, start, at := 1, 0, 0
		for line := range strings.Lines(text) {
			if next, saysMore := readMark(line); next > 0 {
				if !yield(page{number, text[start:at]}) {
					return
				}
				number, start = next, at
				if !saysMore {
					start += len(line)
				}
			}
			at += len(line)
		}
		yield(page{number, text[start:]})
	}
}

func isMarked(text string) bool {
	for line := range strings.Lines(text[:min(len(text), maxPreamble)]) {
		if number, _ := readMark(line); number > 0 {
			return true
		}
	}
	return false
}

// readMark returns the number in a line such as "[page 3]", or 0. A mark may say more, as "[page 3: shown as a picture]" does.
func readMark(line string) (number int, saysMore bool) {
	if !isLabel(line) {
		return 0, false
	}
	for i, opening := range [...]string{"[page ", "[slide ", "[from page ", "[notes on slide "} {
		if rest, found := strings.CutPrefix(line, opening); found {
			end := strings.IndexAny(rest, "]:, ")
			if number, err := strconv.Atoi(rest[:end]); err == nil && number <= maxPage {
				return number, i > 1 || rest[end] != ']'
			}
		}
	}
	return 0, false
}

func isLabel(line string) bool {
	return strings.HasPrefix(line, "[") && strings.HasSuffix(strings.TrimSpace(line), "]")
}

// pieces cuts a text into parts of about size bytes, at the ends of lines.
// A line that is longer than both size and longestLine is cut too, if possible after a sentence or a word.
func pieces(text string, size int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			end := firstCut(rest, size)
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

func firstCut(text string, size int) int {
	if len(text) <= size {
		return len(text)
	}
	if at := strings.LastIndexByte(text[:size], '\n'); at >= 0 {
		return at + 1
	}
	reach := text[:min(len(text), max(size, longestLine))]
	if at := strings.IndexByte(reach, '\n'); at >= 0 {
		return at + 1
	}
	if len(reach) == len(text) {
		return len(text)
	}
	for _, stop := range [...]string{". ", "。", "। ", " "} {
		if at := strings.LastIndex(reach, stop); at >= len(reach)/2 {
			return at + len(stop)
		}
	}
	end := len(reach)
	for end > len(reach)-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}
