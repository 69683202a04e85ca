// Package terminal makes other people's text safe to print.
package terminal

import (
	"fmt"
	"strings"
	"unicode"

	"lull/internal/clip"
)

// Text spells out each character that a terminal would obey rather than show, except
// newlines, tabs and the left-to-right mark, which Arabic needs before a command and which reorders no letters.
func Text(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && r != '\u200e' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// Line is Text on one line of at most width characters.
func Line(text string, width int) string {
	return clip.Chars(Text(strings.Join(strings.Fields(text), " ")), width)
}
