package attach

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	byteOrderMark = "\ufeff"
	separators    = "\t;,|"
	formulaSigns  = "=+-@＝＋－＠"
)

// harmless matches a signed number or amount, a phone number, and the dashes that stand for nothing.
var harmless = sync.OnceValue(func() *regexp.Regexp {
	const (
		amount = `[-+]\p{Sc}?[\d.,'\p{Zs}]*(?:\d[eE][-+]?\d+)?[%\p{Sc}]?`
		phone  = `\+[\d\p{Zs}()./-]+(?:(?:x|ext\.?) ?\d+)?`
	)
	return regexp.MustCompile(`^(?:` + amount + `|` + phone + `|-+)$`)
})

// safeTable puts an apostrophe before each formula, and changes nothing else in the cells.
func safeTable(table, extension string) string {
	marked := strings.HasPrefix(table, byteOrderMark)
	table = strings.TrimLeft(table, byteOrderMark)
	// Without the mark, Excel takes a file to be in a code page of Windows.
	marked = marked || utf8.ValidString(table) && utf8.RuneCountInString(table) < len(table)
	own := byte('\t')
	if extension == "csv" {
		own = separatorOf(table)
	}
	// A first line such as "sep=;" makes Excel overlook the mark, and can name a separator that is not checked here.
	if first, rest, _ := strings.Cut(table, "\n"); strings.HasPrefix(strings.ToLower(strings.TrimLeft(first, `"`)), "sep=") {
		named := strings.Trim(first, "\"\r")[len("sep="):]
		if utf8.RuneCountInString(named) == 1 && (marked || !strings.Contains(separators, named)) {
			table = rest
		}
	}

	var out strings.Builder
	if marked {
		out.WriteString(byteOrderMark)
	}
	copied := 0
	for _, at := range formulas(table, own) {
		out.WriteString(table[copied:at])
		out.WriteByte('\'')
		copied = at
	}
	out.WriteString(table[copied:])
	return out.String()
}

// separatorOf returns the separator that is commonest, outside quotes, in the first row that has any.
func separatorOf(table string) byte {
	var counts [len(separators)]int
	quoted, best := false, strings.IndexByte(separators, ',')
	for _, r := range table {
		quoted = quoted != (r == '"')
		if quoted {
			continue
		}
		if r == '\n' && counts[best] > 0 {
			break
		}
		if i := strings.IndexRune(separators, r); i >= 0 {
			counts[i]++
			best = slices.Index(counts[:], slices.Max(counts[:]))
		}
	}
	return separators[best]
}

// formulas returns the offsets at which they begin, in order. It reads the table with
// every separator, because a spreadsheet goes by its owner's region and not by the file.
func formulas(table string, own byte) (offsets []int) {
	for _, separator := range []byte(separators) {
		for start := 0; start < len(table); {
			end := start + cellLength(table[start:], separator)
			cell := strings.TrimLeftFunc(table[start:end], isPadding)
			if runs(cell, separator, own) {
				offsets = append(offsets, end-len(cell))
			}
			start = end + 1
		}
	}
	slices.Sort(offsets)
	return slices.Compact(offsets)
}

func isPadding(r rune) bool { return r == '"' || unicode.IsSpace(r) || unicode.IsControl(r) }

func runs(cell string, separator, own byte) bool {
	sign, _ := utf8.DecodeRuneInString(cell)
	if !strings.ContainsRune(formulaSigns, sign) {
		return false
	}
	if separator != own {
		// This is probably a piece of honest text, such as a list in a cell. It is changed only if it could call something.
		if sign != '=' && !strings.ContainsAny(cell, "(|") {
			return false
		}
		cell, _, _ = strings.Cut(cell, string(own))
	}
	return !harmless().MatchString(strings.TrimRightFunc(cell, isPadding))
}

// cellLength is as lenient as a spreadsheet: a quote counts only at the start, and text may follow the closing one.
func cellLength(text string, separator byte) int {
	mayQuote, quoted := true, false
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' && mayQuote:
			quoted = !quoted
		case quoted:
		case c == separator || c == '\n' || c == '\r':
			return i
		default:
			mayQuote = false
		}
	}
	return len(text)
}
