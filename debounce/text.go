package debounce

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// charsInWord is how many characters of a script without spaces count as one word.
const charsInWord = 3

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func isWordChar(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// countWords leaves emoji and punctuation out, but a text of nothing else is one word.
func countWords(text string) (words int) {
	for field := range strings.FieldsSeq(text) {
		switch {
		case strings.ContainsFunc(field, isUnspaced) && !isAddress(field):
			words += (countWordChars(field) + charsInWord - 1) / charsInWord
		case strings.ContainsFunc(field, isWordChar):
			words++
		}
	}
	if words == 0 && strings.TrimSpace(text) != "" {
		return 1
	}
	return words
}

func countWordChars(text string) (chars int) {
	for _, r := range text {
		if isWordChar(r) {
			chars++
		}
	}
	return chars
}

// typableChars counts a text's characters without those that were surely pasted: an address, or several lines.
func typableChars(text string) (chars int) {
	if strings.Contains(strings.TrimSpace(text), "\n") {
		return 0
	}
	chars = utf8.RuneCountInString(text)
	for field := range strings.FieldsSeq(text) {
		if isAddress(field) {
			chars -= utf8.RuneCountInString(field)
		}
	}
	return chars
}

// isAddress holds for that of a page, a mailbox or a file.
func isAddress(word string) bool {
	return strings.Contains(strings.Trim(word, "."), ".") && strings.ContainsAny(word, `/\@`) || strings.Contains(word, "://") || strings.HasPrefix(word, "www.")
}

// endsWithQuestion looks past the Markdown, quotes and emoji that may follow the question mark.
func endsWithQuestion(text string) bool {
	ending := text[len(strings.TrimRightFunc(text, func(r rune) bool { return !isWordChar(r) })):]
	return strings.ContainsAny(ending, "?？؟❓")
}
