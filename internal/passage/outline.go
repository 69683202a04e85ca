package passage

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"lull/internal/clip"
)

const titleChars = 60

// entry is a line of an outline.
type entry struct {
	level int
	line  string
}

// Outline lists a text's headings with their page numbers in at most room bytes, and leaves the deepest out first.
// If the text has marked pages or hardly any headings, it lists the first lines of evenly spread pages.
func Outline(text string, room int) string {
	var headings, openings []entry
	last := 0 // the last page with an opening
	for p := range pages(text) {
		for line := range strings.Lines(p.text) {
			if level := headingLevel(line); level > 0 {
				headings = append(headings, newEntry(p.number, level, line))
			}
			if p.number != last && hasWord(line) {
				openings, last = append(openings, newEntry(p.number, 0, line)), p.number
			}
		}
	}
	if len(headings) < 2 || isMarked(text) {
		return spread(openings, room)
	}
	for level := 6; level > 1 && size(headings) > room; level-- {
		higher := slices.DeleteFunc(slices.Clone(headings), func(e entry) bool { return e.level >= level })
		if size(higher) < room/4 { // a title alone is no outline
			break
		}
		headings = higher
	}
	return spread(headings, room)
}

func newEntry(page, level int, line string) entry {
	return entry{level, fmt.Sprintf("p. %d: %s\n", page, clip.Line(clip.End(line, longestLine), titleChars))}
}

// headingLevel is 0 for a line that is neither a heading nor a sheet's name.
func headingLevel(line string) int {
	if strings.HasPrefix(line, "[sheet: ") {
		return 1
	}
	title := strings.TrimLeft(line, "#")
	if level := len(line) - len(title); level <= 6 && strings.HasPrefix(title, " ") && !strings.HasPrefix(title, " |") {
		return level
	}
	return 0
}

// hasWord is false for a page's number, a rule and the scraps of a drawing.
func hasWord(line string) bool {
	letters := 0
	return strings.ContainsFunc(line, func(r rune) bool {
		if letters++; !unicode.In(r, unicode.Letter, unicode.Mark) {
			letters = 0
		}
		return letters == 3 || unicode.Is(unicode.Han, r)
	})
}

func size(entries []entry) (bytes int) {
	for _, e := range entries {
		bytes += len(e.line)
	}
	return bytes
}

// spread joins as many entries as fit, at even distances from the first to the last.
func spread(entries []entry, room int) string {
	for count := min(len(entries), room/len("p. 1: a")); count > 0; count -= count/16 + 1 {
		var outline strings.Builder
		for i := range int64(count) {
			outline.WriteString(entries[i*int64(len(entries)-1)/int64(max(count-1, 1))].line)
		}
		if outline.Len()-1 <= room {
			return strings.TrimSuffix(outline.String(), "\n")
		}
	}
	return ""
}
