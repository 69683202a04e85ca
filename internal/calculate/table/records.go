package table

import (
	"iter"
	"slices"
	"strings"
)

const sampleSize = 200

// record is a line of a table, or several if a quoted cell holds line ends.
type record struct {
	cells      []string // without the empty ones at the end
	raw        string
	afterBlank bool
}

func (r record) count(test func(cell string) bool) (count int) {
	for _, cell := range r.cells {
		if test(cell) {
			count++
		}
	}
	return count
}

func (r record) filled() int { return r.count(func(cell string) bool { return cell != "" }) }

func isNumber(cell string) bool {
	_, ok := parseNumber(cell)
	return ok
}

// source is a text and what separates its cells. A line end stands for a single column.
type source struct {
	text      string
	delimiter byte
	extracted bool // lull's readers laid it out, with \| in a cell and no quoting
	sheet     bool
}

// records yields those that are not blank, and reuses their cells. It does
// not use encoding/csv, in which one stray quotation mark swallows the rest of the file.
func (s source) records() iter.Seq2[int, record] {
	return func(yield func(int, record) bool) {
		var current record
		for rest, number := s.text, 0; rest != ""; {
			start := rest
			current.cells = current.cells[:0]
			for more := true; more; {
				var cell string
				cell, rest = s.cell(rest)
				current.cells = append(current.cells, cell)
				more = rest != "" && rest[0] != '\n'
				rest = rest[min(1, len(rest)):]
			}
			for len(current.cells) > 0 && current.cells[len(current.cells)-1] == "" {
				current.cells = current.cells[:len(current.cells)-1]
			}
			current.raw = strings.TrimSpace(start[:len(start)-len(rest)])
			isRule := s.delimiter == '|' && strings.Contains(current.raw, "--") && strings.Trim(current.raw, "|-:+ ") == ""
			if len(current.cells) == 0 || isRule {
				current.afterBlank = !isRule
				continue
			}
			if !yield(number, current) {
				return
			}
			current.afterBlank = false
			number++
		}
	}
}

// cell returns the first cell of text, and the rest from its delimiter or line end on.
func (s source) cell(text string) (cell, rest string) {
	ends := func(rest string) bool { return rest == "" || rest[0] == s.delimiter || rest[0] == '\n' }
	quoted, isQuoted := strings.CutPrefix(strings.TrimLeft(text, " ="), `"`) // Excel takes ="007" for text
	for i := 0; isQuoted && i < len(quoted); i++ {
		if strings.HasPrefix(quoted[i:], `""`) {
			i++
		} else if quoted[i] == '"' {
			if rest = strings.TrimLeft(quoted[i+1:], " \r"); ends(rest) && !s.extracted {
				return strings.TrimSpace(strings.ReplaceAll(quoted[:i], `""`, `"`)), rest
			}
			break
		}
	}
	end := 0
	for !ends(text[end:]) || s.extracted && strings.HasPrefix(text[max(end-1, 0):], `\|`) && end > 0 {
		end++
	}
	cell = text[:end]
	if s.extracted {
		cell = strings.ReplaceAll(strings.ReplaceAll(cell, `\\|`, "|"), `\|`, "|")
		if value, _, _ := strings.Cut(cell, " [comment: "); isNumber(strings.TrimSpace(value)) {
			cell = value
		}
	}
	return strings.TrimSpace(cell), text[end:]
}

func (s source) sample() (sample []record) {
	for number, r := range s.records() {
		if number == sampleSize {
			break
		}
		r.cells = slices.Clone(r.cells)
		sample = append(sample, r)
	}
	return sample
}

// delimited finds out what separates the cells. Commas come last, since they are also in numbers and sentences.
func delimited(text string) source {
	if first, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(strings.ToLower(strings.TrimLeft(first, `"`)), "sep=") {
		if named := strings.Trim(first, "\"\r")[len("sep="):]; named != "" {
			return source{text: rest, delimiter: named[0]}
		}
	}
	best, bestScore := source{text: text, delimiter: '\n'}, 0
	for _, delimiter := range []byte("\t;|,") {
		candidate := source{text: text, delimiter: delimiter}
		sample := candidate.sample()
		split, withNumbers, wholeNumbers := 0, 0, 0
		for _, r := range sample {
			if len(r.cells) > 1 {
				split++
				withNumbers += min(r.count(isNumber), 1)
				if isNumber(r.raw) {
					wholeNumbers++
				}
			}
		}
		if split > 0 && split == wholeNumbers && len(sample[0].cells) == 1 {
			continue // this is one column, with commas in its numbers
		}
		if split > 1 && 2*withNumbers >= split && 3*split > len(sample) {
			return candidate
		}
		if split > bestScore && (split > 1 || len(sample) <= 2) {
			best, bestScore = candidate, split
		}
	}
	return best
}
