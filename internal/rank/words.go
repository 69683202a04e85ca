package rank

import (
	"iter"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// words yields a text's words in lower case, without accents or a plural's s. A name such as getTides or
// get_tides is two words, and each character of a script without spaces is one.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var word []rune
		flush := func() bool {
			whole := string(word)
			word = word[:0]
			return whole == "" || yield(singular(whole))
		}
		var previous rune
		for _, r := range norm.NFD.String(text) {
			if isAccent(r) {
				continue
			}
			inWord := unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
			begins := unicode.IsUpper(r) && unicode.IsLower(previous) || isUnspaced(r) || isUnspaced(previous)
			if (!inWord || begins) && !flush() {
				return
			}
			if inWord {
				word = append(word, unicode.ToLower(r))
			}
			previous = r
		}
		flush()
	}
}

func isAccent(r rune) bool { return '\u0300' <= r && r <= '\u036f' }

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func singular(word string) string {
	const shortest = 4 // so "bus" and "gas" stay whole
	if len(word) < shortest || strings.HasSuffix(word, "ss") {
		return word
	}
	return strings.TrimSuffix(word, "s")
}
