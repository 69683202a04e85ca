package rank

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const maxWordBytes = 120 // the rest of a longer word is ignored

// kind is the part that a character plays in a word.
type kind uint8

const (
	unknown kind = iota
	gap
	silent
	mark
	small
	capital
	digit
	ideograph // a word by itself, and another with the next
	unspaced  // a word only with the next
)

// letter is a character in the form that is compared.
type letter struct {
	folded string
	kind   kind
}

// splitter cuts texts into folded words. It remembers each character that it has folded.
type splitter struct {
	letters [256]*[256]letter // by the high and the low byte
	word    []byte
}

// words yields each word with its offset in the text. The bytes last until the next word. A name such as WiFi
// counts both whole and in its parts. In a script without spaces, every two adjacent characters count as a word.
func (s *splitter) words(text string) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		word := s.word[:0]
		var start, last int // where the word begins in the text, and where its last part begins in the word
		previous := gap
		flush := func() bool {
			if previous != unspaced && last > 0 && !yield(start, word[last:]) {
				return false
			}
			return len(word) == 0 || yield(start, word)
		}
		for at, r := range text {
			l := s.letter(r)
			switch {
			case l.kind == silent, l.kind == mark && previous == gap:
				continue
			case l.kind == mark:
				l.kind = previous
			case l.kind >= ideograph && previous >= ideograph:
				if (last > 0 || previous == ideograph) && !flush() {
					return
				}
				word = append(word[:0], word[last:]...)
				start, last = at, len(word)
			case l.kind == gap, previous == gap, l.kind >= ideograph, previous >= ideograph:
				if !flush() {
					return
				}
				word, start, last = word[:0], at, 0
			case l.kind != previous && (previous != capital || l.kind != small) && len(word) < maxWordBytes:
				if !yield(start, word[last:]) {
					return
				}
				last = len(word)
			}
			if len(word)-last < maxWordBytes {
				word = append(word, l.folded...)
			}
			previous = l.kind
		}
		s.word = word
		flush()
	}
}

func (s *splitter) letter(r rune) letter {
	if r > 0xffff {
		return fold(r)
	}
	block := s.letters[r>>8]
	if block == nil {
		block = new([256]letter)
		s.letters[r>>8] = block
	}
	if block[r&0xff].kind == unknown {
		block[r&0xff] = fold(r)
	}
	return block[r&0xff]
}

// fold takes away a character's case, accents and width.
func fold(r rune) (l letter) {
	if isSilent(r) {
		return letter{kind: silent}
	}
	if !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) {
		return letter{kind: gap}
	}
	for _, part := range norm.NFKD.String(string(r)) {
		if !isSilent(part) {
			l.folded += respell(unicode.ToLower(unicode.ToUpper(part)))
		}
	}
	first, _ := utf8.DecodeRuneInString(l.folded)
	switch {
	case unicode.IsMark(first):
		l.kind = mark
	case unicode.Is(unicode.Han, first):
		l.kind = ideograph
	case first == 'ー', unicode.In(first, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		l.kind = unspaced
	case unicode.IsDigit(first):
		l.kind = digit
	case unicode.IsUpper(r):
		l.kind = capital
	default:
		l.kind = small
	}
	return l
}

// isSilent reports whether people write a word both with and without the character.
func isSilent(r rune) bool {
	const optional = "\u00ad\u200c\u200d\u2060\u0640\u093c\u02bc" // a soft hyphen, joiners, the tatweel, the nukta, an apostrophe
	isAccent := '\u0300' <= r && r <= '\u036f'
	isVowelPoint := '\u0591' <= r && r <= '\u06ff' && unicode.IsMark(r) // of Hebrew and Arabic
	return strings.ContainsRune(optional, r) || isAccent || isVowelPoint || unicode.Is(unicode.Variation_Selector, r)
}

// respell replaces the letters that have a plainer spelling which Unicode does not give.
func respell(r rune) string {
	for _, pair := range [...]struct {
		letter rune
		plain  string
	}{
		{'ß', "ss"}, {'æ', "ae"}, {'œ', "oe"}, {'ø', "o"}, {'ł', "l"}, {'đ', "d"}, {'ґ', "г"},
		{'ة', "ه"}, {'ى', "ي"}, {'ی', "ي"}, {'ک', "ك"}, {'ँ', "ं"},
		{'ൺ', "ണ്"}, {'ൻ', "ന്"}, {'ർ', "ര്"}, {'ൽ', "ല്"}, {'ൾ', "ള്"}, {'ൿ', "ക്"},
	} {
		if r == pair.letter {
			return pair.plain
		}
	}
	for _, zero := range "٠۰०൦๐" {
		if zero <= r && r <= zero+9 {
			return string('0' + r - zero)
		}
	}
	return string(r)
}
