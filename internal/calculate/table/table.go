// Package table reads a document's text as a header and rows, with numbers
// spelled plainly, so that a file gives the same sums however it was saved.
package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// No extracted text holds these control characters.
const cellEnd, rowEnd = "\x1f", "\x1e"

// Options say which table is meant, and how to read it.
type Options struct {
	Name    string // of the file
	Sheet   string // a name, or a number from 1; "" if there is only one
	Decimal string // "." or ","; "" if the numbers show it
}

// Table keeps its rows in one string, which takes little more memory than the file.
type Table struct {
	Width         int
	DecimalCommas bool     // the file has them
	Notes         []string // what was left out, or is doubtful

	cells   strings.Builder
	starts  []uint32
	omitted []string
}

// Len counts the rows, with the header.
func (t *Table) Len() int { return len(t.starts) }

// Row returns Width cells.
func (t *Table) Row(i int) []string {
	row, _, _ := strings.Cut(t.cells.String()[t.starts[i]:], rowEnd)
	return slices.AppendSeq(make([]string, 0, t.Width), strings.SplitSeq(row, cellEnd))[:t.Width]
}

func (t *Table) add(cells []string) {
	t.starts = append(t.starts, uint32(t.cells.Len()))
	for i, cell := range cells {
		if i > 0 {
			t.cells.WriteString(cellEnd)
		}
		t.cells.WriteString(cell)
	}
	t.cells.WriteString(rowEnd)
}

func (t *Table) omit(r record) { t.omitted = append(t.omitted, r.raw) }

// Read finds the table in a text. An error names what is ambiguous, and how to settle it.
func Read(text string, options Options) (*Table, error) {
	if options.Decimal != "" && options.Decimal != "." && options.Decimal != "," {
		return nil, errors.New(`decimal must be "." or ","`)
	}
	s, err := choose(strings.TrimPrefix(text, "\ufeff"), options.Sheet)
	if err != nil {
		return nil, err
	}
	sample := s.sample()
	if len(sample) == 0 {
		return nil, errors.New("it holds no table; use text(name)")
	}
	t := &Table{}
	body := body{source: s}
	start, headed := findHeader(sample)
	for _, title := range sample[:start] {
		t.omit(title)
	}
	body.start = start
	if headed {
		body.header, body.start = sample[start].cells, start+1
	} else {
		t.Notes = append(t.Notes, "it has no header, so rows put one first.")
	}
	if err := body.survey(); err != nil {
		return nil, err
	}
	// A workbook's numbers are stored with a point, but an ODS file gives them as its locale shows them.
	hasPoints := s.sheet && !strings.HasSuffix(strings.ToLower(options.Name), ".ods")
	var header []string
	for i := range body.columns {
		c := &body.columns[i]
		decimal := options.Decimal
		if decimal == "" && hasPoints && strings.Contains(c.doubtful, ".") {
			decimal = "."
		}
		if err := c.settle(decimal); err != nil {
			return nil, err
		}
		if c.isNumeric() && len(c.currencies) > 1 {
			t.Notes = append(t.Notes, fmt.Sprintf("the column %.40q mixes %s, which rows does not show.", c.name, strings.Join(c.currencies, " and ")))
		}
		t.DecimalCommas = t.DecimalCommas || c.isNumeric() && c.decimal == ','
		header = append(header, c.name)
	}
	t.Width = len(header)
	t.cells.Grow(len(s.text))
	t.starts = make([]uint32, 0, body.last+2)
	t.add(header)
	t.fill(body)
	return t, nil
}

// body is the records below the header.
type body struct {
	source
	header      []string
	start, last int // the numbers of its first record, and of the last that has a number
	columns     []column
}

func (b *body) survey() error {
	for _, name := range b.header {
		b.columns = append(b.columns, column{name: name})
	}
	for number, r := range b.records() {
		if number < b.start || slices.Equal(r.cells, b.header) {
			continue
		}
		if b.header != nil && len(r.cells) > len(b.header) && !b.extracted && (b.delimiter == ',' || r.hasFigures()) {
			return fmt.Errorf("the row %.60q has more cells than the header, so a %q in a number or a name is not quoted; "+
				"ask for a better file, or split text(name) yourself", r.raw, b.delimiter)
		}
		for i, cell := range r.cells {
			if i == len(b.columns) {
				b.columns = append(b.columns, column{name: "column " + strconv.Itoa(i+1)})
			}
			before := b.columns[i].numbers
			if b.columns[i].survey(cell); b.columns[i].numbers > before {
				b.last = number
			}
		}
	}
	return nil
}

func (t *Table) fill(b body) {
	totals := totals{columns: b.columns}
	afterTotal := false
	var doubted []string
	for number, r := range b.records() {
		if number < b.start || slices.Equal(r.cells, b.header) {
			continue
		}
		hasNumber := false
		for i, cell := range r.cells {
			plain, isNumber := b.columns[i].plain(cell)
			r.cells[i], hasNumber = plain, hasNumber || isNumber
		}
		isRemark := t.Width > 1 && len(r.cells) == 1 && !hasNumber && b.last > 0 && number > b.last && (r.afterBlank || afterTotal)
		isTotal, maybe := totals.judge(r.cells, number == b.last)
		if afterTotal = isTotal || isRemark; afterTotal {
			t.omit(r)
			continue
		}
		if maybe && hasNumber {
			doubted = append(doubted, r.raw)
		}
		t.add(r.cells)
	}
	const maxShown = 3
	if count := len(doubted); count > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("rows kept what may be a total (%d), such as %.40q.", count, doubted[max(count-maxShown, 0):]))
	}
	if count := len(t.omitted); count > 0 {
		shown := t.omitted[max(count-maxShown, 0):]
		t.Notes = append(t.Notes, fmt.Sprintf("rows left out titles, totals or remarks (%d), such as %.40q.", count, shown))
	}
}
