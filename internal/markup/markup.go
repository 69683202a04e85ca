// Package markup renders a model's Markdown as messages that each platform accepts.
//
// Markdown is parsed into a document, which is plain text with runs of style.
// One splitter cuts the document, and each platform has an emitter for the parts.
package markup

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf16"
)

// format is a set of ways to show text.
type format uint16

const (
	bold format = 1 << iota
	italic
	strike
	link
	code
	pre
	quote
	marker // a list item's bullet or number
	heading1
	heading2
	heading3

	heading = heading1 | heading2 | heading3
)

type style struct {
	format format
	target string // a link's URL or a code block's language
}

func (s style) has(f format) bool { return s.format&f != 0 }

func (s style) with(f format) style { return style{s.format | f, s.target} }

// run styles the bytes from the end of the previous run up to its own end.
type run struct {
	end int
	style
}

// document is flat, so a cut anywhere leaves both halves with their formatting.
type document struct {
	text string
	runs []run
}

func (d document) runAt(offset int) int {
	return sort.Search(len(d.runs), func(i int) bool { return d.runs[i].end > offset })
}

// part is a range of a document, which an emitter turns into one message.
type part struct {
	document
	start, end int
}

func (p part) String() string { return p.text[p.start:p.end] }

// pieces yields the part's text, one style at a time.
func (p part) pieces(yield func(string, style) bool) {
	for i, at := p.runAt(p.start), p.start; at < p.end; i++ {
		end := min(p.runs[i].end, p.end)
		if !yield(p.text[at:end], p.runs[i].style) {
			return
		}
		at = end
	}
}

// units is the length in UTF-16, which neither platform's own count exceeds.
func units(text string) int {
	n := 0
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// blank reports whether a reader would see nothing. Telegram refuses such a message.
func blank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		// Telegram also discards the empty Braille cell, the object placeholder and three combining marks.
		return !strings.ContainsRune("\u2800\ufffc\u030a\u0333\u033f", r) && !unicode.In(r,
			unicode.White_Space, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
	})
}

func alphanumeric(c byte) bool {
	return letter(c) || digit(c)
}

func asciiAlphanumeric(r rune) bool { return r <= unicode.MaxASCII && alphanumeric(byte(r)) }

func letter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func digit(c byte) bool { return '0' <= c && c <= '9' }

// byteAt returns a byte of the text, or a space for an index outside it.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return ' '
	}
	return text[i]
}
