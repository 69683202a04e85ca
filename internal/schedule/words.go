package schedule

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	openingQuotes = `"“„«「`
	closingQuotes = `"”“»」`
	punctuation   = ",.;:!?"

	quotedWord = `"` // what patterns see of a word in quotes
)

// message is what someone typed, in words.
type message struct {
	typed string
	plain string // the words as patterns see them: in lower case, without punctuation, each followed by a space
	words []word
}

type word struct {
	start, end int // in typed
	at         int // in plain
	plain      string
	pause      bool // punctuation follows it
}

func newMessage(typed string) message {
	m := message{typed: typed}
	end := 0
	for field := range strings.FieldsSeq(typed) {
		start := end + strings.Index(typed[end:], field)
		end = start + len(field)
		bare := strings.TrimRight(field, punctuation)
		m.words = append(m.words, word{start: start, end: end, plain: strings.ToLower(strings.Trim(bare, "()")), pause: bare != field})
	}
	m.hideQuoted()
	var plain strings.Builder
	for i, w := range m.words {
		m.words[i].at = plain.Len()
		plain.WriteString(w.plain + " ")
	}
	m.plain = plain.String()
	return m
}

// hideQuoted hides the words from the first opening quote to the last closing one, so that they are not read as a time.
func (m message) hideQuoted() {
	first := slices.IndexFunc(m.words, func(w word) bool { return strings.TrimLeft(w.plain, openingQuotes) != w.plain })
	inside := false
	for i := len(m.words) - 1; first >= 0 && i >= first; i-- {
		w := &m.words[i]
		inside = inside || strings.TrimRight(w.plain, closingQuotes) != w.plain
		if inside {
			w.plain = quotedWord
		}
	}
}

// unquoted takes off the quotes around a whole text.
func unquoted(text string) string {
	runes := []rune(text)
	if len(runes) < 2 || !strings.ContainsRune(openingQuotes, runes[0]) || !strings.ContainsRune(closingQuotes, runes[len(runes)-1]) {
		return text
	}
	inner := string(runes[1 : len(runes)-1])
	if strings.ContainsAny(inner, openingQuotes+closingQuotes) {
		return text
	}
	return inner
}

// span is the words from one index up to another.
type span struct{ from, to int }

func (s span) isEmpty() bool { return s.from >= s.to }

// upTo returns the message without word i and those after it.
func (m message) upTo(i int) message {
	if i < len(m.words) {
		m.plain, m.words = m.plain[:m.words[i].at], m.words[:i]
	}
	return m
}

// asTyped keeps capitals and line breaks.
func (m message) asTyped(s span) string {
	if s.isEmpty() {
		return ""
	}
	return m.typed[m.words[s.from].start:m.words[s.to-1].end]
}

// bare is asTyped without the punctuation at the end.
func (m message) bare(s span) string { return strings.TrimRight(m.asTyped(s), punctuation) }

// pattern matches whole words. It is compiled when first needed, as many a bot never sets a reminder.
type pattern func() *regexp.Regexp

func words(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp {
		compiled := regexp.MustCompile(`^(?:` + expression + `) `)
		compiled.Longest()
		return compiled
	})
}

func anyOf(expressions ...string) pattern { return words(strings.Join(expressions, "|")) }

// match returns the words that a pattern matches from word i on, and its groups. The span is empty if there are none.
func (m message) match(p pattern, i int) (span, []string) {
	if i < 0 || i >= len(m.words) {
		return span{}, nil
	}
	const longestPhrase = 12 // words; without a bound, the time would grow with the square of the length
	groups := p().FindStringSubmatch(m.upTo(i + longestPhrase).plain[m.words[i].at:])
	if groups == nil {
		return span{}, nil
	}
	return span{i, i + strings.Count(groups[0], " ")}, groups[1:]
}

func (m message) has(p pattern, i int) bool {
	found, _ := m.match(p, i)
	return !found.isEmpty()
}

// find returns a pattern's first match that begins within a span.
func (m message) find(p pattern, within span) span {
	for i := within.from; i < within.to; i++ {
		if found, _ := m.match(p, i); !found.isEmpty() {
			return found
		}
	}
	return span{}
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }
