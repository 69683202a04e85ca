// Package watch words how a watched page has changed.
package watch

import (
	"iter"
	"slices"
	"strings"

	"lull/internal/clip"
)

// longLine is the size from which a line is compared clause by clause, so that a change in it is not lost to a cut.
const longLine = 300

// Difference returns the lines that are gone and those that are new, each run of them after the line
// that stands before it, within room bytes. It is empty if the two texts differ in no more than their spaces.
func Difference(before, after string, room int) string {
	old, now := slices.Collect(units(before)), slices.Collect(units(after))
	if slices.Equal(old, now) {
		return ""
	}
	gone, come := marked("- ", old, now), marked("+ ", now, old)
	if gone+come == "" { // the same lines have changed places, as when two things swap their prices
		for len(old) > 1 && old[1] == now[1] && old[0] == now[0] {
			old, now = old[1:], now[1:]
		}
		for old[len(old)-1] == now[len(now)-1] {
			old, now = old[:len(old)-1], now[:len(now)-1]
		}
		gone, come = marked("- ", old, nil), marked("+ ", now, nil)
	}
	gone = clip.Middle(gone, max(room/3, room-len(come)))
	return strings.TrimSuffix(gone+clip.Middle(come, room-len(gone)), "\n")
}

// marked lists the lines that others has less often.
func marked(sign string, lines, others []string) string {
	spare := map[string]int{}
	for _, line := range others {
		spare[line]++
	}
	var text strings.Builder
	context := ""
	for _, line := range lines {
		if spare[line] > 0 {
			spare[line]--
			context = "  " + line + "\n"
			continue
		}
		text.WriteString(context + sign + line + "\n")
		context = ""
	}
	return text.String()
}

func units(text string) iter.Seq[string] {
	clauses := strings.NewReplacer(". ", ".\n", ", ", ",\n", `,"`, ",\n\"", "。", "。\n", "><", ">\n<")
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			line = strings.Join(strings.Fields(line), " ")
			if len(line) > longLine {
				line = clauses.Replace(line)
			}
			for unit := range strings.SplitSeq(line, "\n") {
				if unit != "" && !yield(unit) {
					return
				}
			}
		}
	}
}
