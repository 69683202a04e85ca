package rank

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// likeness is how close two words are. It stands in for a stemmer, which would have to know the language.
type likeness uint8

const (
	related   likeness = iota // they share a root, or one is a part of the other
	inflected                 // only their endings differ
	same
	unlike
)

const (
	shortestStem = 3 // letters
	shortestPart = 4 // of a compound
	shortestRoot = 5
)

// compare takes two different words.
func compare(a, b string) likeness {
	if len(a) > len(b) {
		a, b = b, a
	}
	shared := 0
	for shared < len(a) && a[shared] == b[shared] {
		shared++
	}
	for shared < len(a) && !utf8.RuneStart(a[shared]) {
		shared--
	}
	stem := utf8.RuneCountInString(a[:shared])
	switch {
	case isStem(a[:shared], stem) && isEnding(a[:shared], a[shared:]) && isEnding(a[:shared], b[shared:]):
		return inflected
	case stem >= shortestRoot, isPart(a, b), spellsUmlaut(a, b, shared):
		return related
	}
	return unlike
}

// isStem allows shorter stems in the scripts of India, which leave a vowel unwritten.
func isStem(stem string, letters int) bool {
	return letters >= shortestStem || letters == 2 && isIndic(stem)
}

func isIndic(word string) bool { return "\u0900" <= word && word < "\u0e00" }

// isEnding reports whether grammar may have added the tail to the stem.
func isEnding(stem, tail string) bool {
	first, _ := utf8.DecodeRuneInString(tail)
	switch {
	case tail == "":
		return true
	case first < utf8.RuneSelf:
		undoubled := strings.TrimPrefix(tail, stem[len(stem)-1:])
		return undoubled == "ing" || undoubled == "ed" || isLatinEnding(tail)
	case isIndic(stem): // endings pile up, and a short stem takes only those that begin with a vowel sign
		return utf8.RuneCountInString(tail) <= 2*utf8.RuneCountInString(stem) && (unicode.IsMark(first) || utf8.RuneCountInString(stem) >= shortestPart)
	}
	return utf8.RuneCountInString(tail) <= min(utf8.RuneCountInString(stem), 4)
}

func isLatinEnding(tail string) bool {
	switch tail {
	case "s", "es", "d", "ed", "ing", "ings", "y", "ies", "ied", "ier", "ly", // English
		"e", "en", "em", "er", "ern", "ers", "est", "n", "t", "st", "te", "ten", "et", // German
		"a", "o", "as", "os", "ar", "ir", "an", "am", "ou", "ado", "ada", "ido", "ida", "ando", "iendo", // Spanish and Portuguese
		"x", "ux", "l", "ee", "ees", "ez", "ent", "ait", // French
		"nya", "kan": // Indonesian
		return true
	}
	return false
}

// isPart reports whether a longer word holds a word, which may have lost its ending there.
// The shortest parts count only at either end, since they occur inside of other words by chance.
func isPart(word, longer string) bool {
	letters := utf8.RuneCountInString(word)
	if letters <= shortestPart {
		return letters == shortestPart && (strings.HasPrefix(longer, word) || strings.HasSuffix(longer, word))
	}
	for range min(letters-shortestRoot, 2) {
		_, size := utf8.DecodeLastRuneInString(word)
		word = word[:len(word)-size]
	}
	return strings.Contains(longer, word)
}

// spellsUmlaut reports whether the longer word only adds an e to the vowel after which the two differ, as Mueller does to Müller.
func spellsUmlaut(word, longer string, at int) bool {
	return len(word) >= shortestPart && at > 0 && strings.ContainsAny(word[at-1:at], "aou") && longer[at] == 'e' && longer[at+1:] == word[at:]
}

// withoutArticle cuts off what Arabic joins to the front of a noun.
func withoutArticle(word []byte) []byte {
	if word[0] < "ا"[0] || word[0] > "و"[0] {
		return word
	}
	for _, article := range [...]string{"ال", "وال", "بال", "فال", "كال", "لل"} {
		if rest, found := bytes.CutPrefix(word, []byte(article)); found && utf8.RuneCount(rest) >= 2 {
			return rest
		}
	}
	return word
}

// inflects is false for numbers, codes and the pieces of a script without spaces, which match only themselves.
func (s *splitter) inflects(word []byte) bool {
	for _, r := range string(word) {
		if kind := s.letter(r).kind; kind != small && kind != mark {
			return false
		}
	}
	return true
}
