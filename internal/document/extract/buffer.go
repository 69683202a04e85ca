// Package extract reads the text of plain files, web pages, and Office,
// OpenDocument and EPUB files. Each reader stops at its limit.
package extract

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"lull/internal/document/fault"
)

// Text is valid UTF-8 with \n line ends, and no other control character than the tab.
type Text struct {
	Text    string
	Cut     bool // the file holds more
	Assumed bool // it is not UTF-8 and names no charset, so it was read as Windows-1252
}

// errFull ends a reader early. It is no failure.
var errFull = errors.New("enough text")

const byteOrderMark = '\ufeff'

// Buffer gathers a Text of a limited size.
type Buffer struct {
	text        strings.Builder
	limit       int
	full, cut   bool
	assumed     bool
	afterReturn bool
}

// NewBuffer returns a Buffer that keeps at most limit bytes.
func NewBuffer(limit int) *Buffer { return &Buffer{limit: limit} }

// Full reports whether more than blank space has been left out.
func (b *Buffer) Full() bool { return b.cut }

// Line adds text and a line end.
func (b *Buffer) Line(text string) {
	b.add(text)
	b.addRune('\n')
}

func (b *Buffer) add(text string) {
	for _, r := range text {
		if b.cut {
			return
		}
		b.addRune(r)
	}
}

func (b *Buffer) addRune(r rune) {
	endsPair := b.afterReturn && r == '\n'
	b.afterReturn = r == '\r'
	switch {
	case endsPair:
		return
	case r == '\r', r == '\f', r == '\v':
		r = '\n'
	case r == byteOrderMark, unicode.IsControl(r) && r != '\n' && r != '\t':
		return
	}
	b.full = b.full || b.text.Len()+utf8.RuneLen(r) > b.limit
	if b.full {
		b.cut = b.cut || !unicode.IsSpace(r)
		return
	}
	b.text.WriteRune(r)
}

// Result returns what was gathered, or why that is nothing.
func (b *Buffer) Result() (Text, error) {
	text := strings.TrimRightFunc(strings.TrimLeft(b.text.String(), "\n"), unicode.IsSpace)
	switch {
	case text != "":
		return Text{Text: text, Cut: b.cut, Assumed: b.assumed}, nil
	case b.cut:
		return Text{}, fault.NoRoom
	}
	return Text{}, fault.NoText
}
