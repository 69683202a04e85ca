package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// seam is the kind of boundary between two pieces of text that have no space between them.
// A browser separates most such pieces by the style sheet, which lull does not read.
type seam int

const (
	noSeam     seam = iota
	edge            // an element begins or ends
	neighbours      // one element ends and the next begins
)

// seamBetween returns the seam between two siblings, of which either may be nil.
func seamBetween(before, after *html.Node) seam {
	switch {
	case !isElement(before) || !isElement(after):
		return max(edgeOf(before), edgeOf(after))
	case onlyFormats(before) && onlyFormats(after):
		return edge
	default:
		return neighbours
	}
}

func isElement(node *html.Node) bool {
	return node != nil && node.Type == html.ElementNode && node.DataAtom != atom.Wbr
}

// edgeOf returns the seam at an element's start or end. Plain emphasis makes none, because it may
// lie within a number. Emphasis with a class does, because it is often an icon or a badge.
func edgeOf(node *html.Node) seam {
	if !isElement(node) || isEmphasis(node.DataAtom) && !hasAttribute(node, "class") {
		return noSeam
	}
	return edge
}

// onlyFormats reports whether an element only styles letters, as editors do even within a word.
func onlyFormats(element *html.Node) bool {
	isRun := hasAttribute(element, "lang") || strings.Contains(attribute(element, "style"), "font-family")
	return edgeOf(element) == noSeam || element.DataAtom == atom.Span && isRun
}

// parts reports whether the pieces on either side of a seam are two words.
func (s seam) parts(left, right string, leftBeginsLine bool) bool {
	before, _ := utf8.DecodeLastRuneInString(left)
	after, size := utf8.DecodeRuneInString(right)
	second, _ := utf8.DecodeRuneInString(right[size:])
	switch {
	case s == noSeam:
		return false
	case s == neighbours:
		isInitial := leftBeginsLine && left == string(before) && unicode.IsUpper(before) && unicode.IsLower(after)
		return !isInitial && !punctuationJoins(left, right)
	case unicode.IsNumber(before):
		return unicode.In(after, unicode.Digit, unicode.Letter, unicode.Sc)
	case unicode.IsNumber(after):
		return unicode.IsLetter(before)
	}
	return unicode.IsUpper(after) && (unicode.IsLower(before) || unicode.IsLetter(before) && unicode.IsLower(second))
}

// punctuationJoins keeps "49." with "99", and a comma with its word.
func punctuationJoins(left, right string) bool {
	const joining, opening, closing = ".,:/-–'’@", "([“‘", ".,:;!?%)]”’"
	isMark := func(text, marks string) bool {
		return utf8.RuneCountInString(text) == 1 && strings.Contains(marks, text)
	}
	after, _ := utf8.DecodeRuneInString(right)
	return isMark(strings.TrimLeft(left, "0123456789"), joining+opening) || isMark(right, joining) || strings.ContainsRune(closing, after)
}
