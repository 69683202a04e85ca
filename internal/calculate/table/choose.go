package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// part is a sheet of a workbook, or a table among other text.
type part struct {
	name       string // of a table, its first line
	start, end int
	hidden     bool
}

// choose returns the one table of a text, or the one with that name or number.
func choose(text, wanted string) (source, error) {
	parts, isWorkbook := sheets(text), true
	if parts == nil {
		whole := delimited(text)
		parts, isWorkbook = tables(text), false
		if parts == nil || whole.delimiter != '|' && isRegular(whole) {
			return whole, nil
		}
	}
	var names []string
	for i, p := range parts {
		names = append(names, fmt.Sprintf("%d %.40q", i+1, p.name))
	}
	chosen := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.hidden })
	if wanted != "" {
		chosen = slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return !strings.EqualFold(p.name, wanted) })
		if number, _ := strconv.Atoi(wanted); len(chosen) == 0 && number >= 1 && number <= len(parts) {
			chosen = parts[number-1 : number]
		}
	}
	if len(chosen) != 1 {
		return source{}, errors.New("choose a sheet or table by its name or number, as in rows(name, 1): " + strings.Join(names, ", "))
	}
	text = text[chosen[0].start:chosen[0].end]
	if !isWorkbook && strings.HasPrefix(text, "|") && strings.Count(text, "\n|") == strings.Count(strings.TrimSpace(text), "\n") {
		text = strings.ReplaceAll(text[1:], "\n|", "\n") // Markdown's rows begin with a bar
	}
	return source{text: text, delimiter: '|', extracted: true, sheet: isWorkbook}, nil
}

// isRegular reports whether nearly all records have several cells, which is so in a CSV and not in prose.
func isRegular(s source) bool {
	sample := s.sample()
	split := slices.DeleteFunc(slices.Clone(sample), func(r record) bool { return len(r.cells) < 2 })
	piped := slices.DeleteFunc(slices.Clone(sample), func(r record) bool { return !strings.Contains(r.raw, "| ") })
	return len(split) > len(piped) && 10*len(split) >= 9*len(sample)
}

func sheets(text string) (parts []part) {
	end, open := 0, false
	for line := range strings.Lines(text) {
		end += len(line)
		title, hidden := strings.CutPrefix(line, "[hidden ")
		name, isSheet := strings.CutPrefix(strings.TrimPrefix(title, "["), "sheet: ")
		switch {
		case isSheet && line[0] == '[':
			parts = append(parts, part{strings.TrimSuffix(name, "]\n"), end, end, hidden})
			open = true
		case parts == nil:
			return nil
		case strings.HasPrefix(line, "[comment on "), strings.HasPrefix(line, "[chart"): // these follow the cells
			open = false
		case open:
			parts[len(parts)-1].end = end
		}
	}
	return parts
}

// tables finds the runs of lines that have bars between their cells.
func tables(text string) (parts []part) {
	const maxGap = 2 // a row with only its first cell looks like a paragraph
	end, gap := 0, 0
	for line := range strings.Lines(text) {
		end += len(line)
		if !strings.Contains(line, " | ") && !strings.HasPrefix(line, "|") {
			gap++
			continue
		}
		if parts == nil || gap > maxGap || gap > 0 && !hasFigures(source{text: line, delimiter: '|'}) {
			parts = append(parts, part{name: strings.TrimSpace(line), start: end - len(line)})
		}
		parts[len(parts)-1].end, gap = end, 0
	}
	parts = slices.DeleteFunc(parts, func(p part) bool { return !strings.Contains(strings.TrimSpace(text[p.start:p.end]), "\n") })
	if len(parts) == 0 {
		return nil
	}
	return parts
}

func hasFigures(s source) bool { return slices.ContainsFunc(s.sample(), record.hasFigures) }
