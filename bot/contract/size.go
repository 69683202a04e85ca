package contract

import "unicode/utf8"

// BytesPerToken is how much plain English a token is taken to hold. It errs towards too many tokens.
// The size of any part of a prompt is given in such bytes.
const BytesPerToken = 3

// EstimateTokens guesses how many tokens a part of a prompt of this size takes.
func EstimateTokens(size int) int64 { return int64(size+BytesPerToken-1) / BytesPerToken }

// PictureSize is what one chat photo is taken to cost.
const PictureSize = 800 * BytesPerToken

// Stuff is a kind of content. Models differ in what they spend on each.
type Stuff int

// The kinds.
const (
	Letters Stuff = iota // English letters and spaces
	Marks                // digits, punctuation and line ends, of which many models make a token each
	Scripts              // everything outside ASCII
	Pictures
	StuffKinds
)

// Bulk is the size of some content, by kind.
type Bulk [StuffKinds]int

// spacesPerToken is how much of a run of spaces a token is taken to hold. A PDF's columns are padded with them.
const spacesPerToken = 16

// BulkOf measures texts.
func BulkOf(texts ...string) (b Bulk) {
	for _, text := range texts {
		spaces := 0
		for i := range len(text) {
			c := text[i]
			if c != ' ' {
				spaces = 0
			}
			switch {
			case c == ' ':
				if spaces%spacesPerToken < BytesPerToken {
					b[Letters]++
				}
				spaces++
			case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z':
				b[Letters]++
			case c < utf8.RuneSelf:
				b[Marks] += BytesPerToken
			case !utf8.RuneStart(c): // each byte of a character but its first
				b[Scripts] += BytesPerToken
			}
		}
	}
	return b
}

// Plus adds two sizes.
func (b Bulk) Plus(other Bulk) Bulk {
	for stuff := range b {
		b[stuff] += other[stuff]
	}
	return b
}

// Kind is what the content mostly is. Any picture decides, because its cost is the least certain.
func (b Bulk) Kind() Stuff {
	if b[Pictures] > 0 {
		return Pictures
	}
	most := Letters
	for stuff := range Pictures {
		if b[stuff] > b[most] {
			most = stuff
		}
	}
	return most
}

// Rates say what one model spends on each kind, in hundredths of the usual. A zero is the usual.
type Rates [StuffKinds]int

// UsualRate is the rate of a model of which nothing is known.
const UsualRate = 100

// Size is what some content costs at these rates.
func (r Rates) Size(b Bulk) (size int) {
	for stuff, rate := range r {
		if rate == 0 {
			rate = UsualRate
		}
		size += int(int64(b[stuff]) * int64(rate) / UsualRate)
	}
	return size
}

// Fit returns about how many bytes of a text stay within a size.
func (r Rates) Fit(text string, size int) (bytes int) {
	whole := r.Size(BulkOf(text))
	if whole <= size {
		return len(text)
	}
	return int(int64(len(text)) * int64(max(size, 0)) / int64(whole))
}
