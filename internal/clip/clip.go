// Package clip shortens text without breaking a character.
package clip

import "strings"

// End keeps at most size bytes from the start of a text.
func End(text string, size int) string {
	return strings.ToValidUTF8(text[:min(len(text), size)], "")
}

// Middle cuts the middle out of a text that is longer than size bytes, and marks the gap.
func Middle(text string, size int) string {
	const gap = "\n[…]\n"
	if len(text) <= size {
		return text
	}
	half := max(size-len(gap), 0) / 2
	return End(text, half) + gap + strings.ToValidUTF8(text[len(text)-half:], "")
}

// Chars keeps a text to at most limit characters. If it has to cut, the last of them is an ellipsis.
func Chars(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	return string(runes[:limit-1]) + "…"
}

// Line puts a text on one line. If that has more than so many characters, it keeps those and adds an ellipsis.
func Line(text string, chars int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > chars {
		return string(runes[:chars]) + "…"
	}
	return string(runes)
}
