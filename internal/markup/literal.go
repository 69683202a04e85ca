package markup

import (
	"strconv"
	"strings"
)

// A mask is a literal's number between these two characters. No text holds them, because clean removes them.
const maskOpen, maskClose = "\u202a", "\u202c"

// lookBack bounds how much of a line is read again to judge what stands in it.
const lookBack = 512

// literal is an address or a formula, which Markdown's rules must not touch.
// The parser sees a mask in its place. Where that turns out to lie in code, the
// source is put back, so finding literals needs to know only that none holds a backtick.
type literal struct {
	source  string
	text    string // what is shown, or a formula's TeX
	formula bool
}

type literals []literal

// span is the place of a literal. The zero value means that there is none.
type span struct {
	start, end int
	text       string
	formula    bool
}

func mask(source string) (string, literals) {
	var masked strings.Builder
	var found literals
	numbers := map[literal]int{} // a reference's label must match its definition's
	copied := 0
	for i := 0; i < len(source); i++ {
		s := literalAt(source, i)
		if s.end == 0 || s.start < copied {
			if escapeAt(source, i) {
				i++
			}
			continue
		}
		l := literal{source[s.start:s.end], s.text, s.formula}
		if _, known := numbers[l]; !known {
			numbers[l] = len(found)
			found = append(found, l)
		}
		masked.WriteString(source[copied:s.start] + maskOpen + strconv.Itoa(numbers[l]) + maskClose)
		copied, i = s.end, s.end-1
	}
	return masked.String() + source[copied:], found
}

func literalAt(source string, i int) span {
	switch source[i] {
	case '/':
		return addressAt(source, i)
	case '@':
		return mailboxAt(source, i)
	case '$':
		return dollarsAt(source, i)
	case '\\':
		return texAt(source, i)
	}
	return span{}
}

// lineBefore is the part of its line that comes before source[i].
func lineBefore(source string, i int) string {
	before := source[max(i-lookBack, 0):i]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

func inTableRow(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " >"), "|") }

// cut divides masked text at its first mask.
func (all literals) cut(masked string) (before string, l literal, after string) {
	before, rest, found := strings.Cut(masked, maskOpen)
	if !found {
		return masked, literal{}, ""
	}
	digits, after, _ := strings.Cut(rest, maskClose)
	number, err := strconv.Atoi(digits)
	if err != nil || number < 0 || number >= len(all) {
		return before, literal{}, rest
	}
	return before, all[number], after
}

// raw is a piece of the source as it was written.
func (w *writer) raw(piece []byte) string {
	var out strings.Builder
	for rest := string(piece); rest != ""; {
		before, l, after := w.literals.cut(rest)
		out.WriteString(before)
		out.WriteString(l.source)
		rest = after
	}
	return out.String()
}

// prose writes text that is not code.
func (w *writer) prose(masked string, s style) {
	for masked != "" {
		before, l, after := w.literals.cut(masked)
		w.write(unescape(before), s)
		if l.formula {
			w.formula(l.text, s)
		} else {
			w.write(l.text, s)
		}
		masked = after
	}
}

// formula writes simple TeX as Unicode, and any other as code.
func (w *writer) formula(tex string, s style) {
	text, simple := asUnicode(tex)
	switch {
	case simple:
		for i, line := range strings.Split(text, "\n") {
			if i > 0 {
				w.gap = 1
			}
			w.write(line, s)
		}
	case s.has(pre):
		w.write(tex, s)
	case strings.Contains(tex, "\n") && !s.has(link|heading):
		w.code(tex, "", style{format: s.format & quote})
		w.gap = 1
	default:
		w.write(strings.ReplaceAll(tex, "\n", " "), s.with(code))
	}
}
