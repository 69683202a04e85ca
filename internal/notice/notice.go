// Package notice holds every sentence that lull says in a chat, whole, in each
// language. The English ones are in this package's source. The others are in
// catalogues, one file for each language, and are model-translated.
package notice

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Sentence is something that lull can say, with fmt verbs for its arguments.
type Sentence struct {
	id      string // its key in a catalogue
	english forms
}

// sentences lists all that are defined, by ID.
var sentences = map[string]Sentence{}

func define(id, english string) Sentence { return register(id, forms{other: english}) }

// defineCounted defines a sentence whose first argument, an int or int64, chooses its plural form.
func defineCounted(id, singular, plural string) Sentence {
	return register(id, forms{one: singular, other: plural})
}

func register(id string, english forms) Sentence {
	sentences[id] = Sentence{id: id, english: english}
	return sentences[id]
}

// Text is lines of whole sentences, whose language is still open. Nil says nothing.
type Text []line

type line struct {
	sentence  Sentence
	arguments []any
}

// count returns the number that chooses the line's plural form.
func (l line) count() int {
	if len(l.arguments) == 0 {
		return 0
	}
	if wide, ok := l.arguments[0].(int64); ok {
		return int(wide)
	}
	count, _ := l.arguments[0].(int)
	return count
}

// With fills a sentence's arguments in. One that is a Text is worded in the same language.
func (s Sentence) With(arguments ...any) Text { return Text{{s, arguments}} }

// Text is With, for a sentence that has no arguments.
func (s Sentence) Text() Text { return s.With() }

// Verbatim is a line that no language changes, such as a name or an address.
func Verbatim(text string) Text { return Sentence{english: forms{other: "%s"}}.With(text) }

// Join puts texts side by side, to be one argument of a sentence.
func Join(separator string, texts ...Text) Text {
	arguments := make([]any, len(texts))
	for i, text := range texts {
		arguments[i] = text
	}
	format := strings.Join(slices.Repeat([]string{"%s"}, len(texts)), separator)
	return Sentence{english: forms{other: format}}.With(arguments...)
}

// Then returns t followed by more lines.
func (t Text) Then(more Text) Text { return append(t[:len(t):len(t)], more...) }

// In words the text in the language that best matches a BCP 47 tag, or else in English.
func (t Text) In(tag string) string {
	translations := catalogueFor(tag)
	lines := make([]string, len(t))
	for i, l := range t {
		arguments := slices.Clone(l.arguments)
		for n, argument := range arguments {
			if text, ok := argument.(Text); ok {
				arguments[n] = text.In(tag)
			}
		}
		lines[i] = fmt.Sprintf(translations.format(l), arguments...)
	}
	return strings.Join(lines, "\n")
}

// String words the text in English.
func (t Text) String() string { return t.In(English) }

// Time words a moment in a way that reads the same in every language.
func Time(t time.Time) string { return t.Format("2006-01-02 15:04") + " (" + Zone(t) + ")" }

// Zone returns the IANA name of a moment's zone, or its abbreviation where the machine's zone has no name.
func Zone(t time.Time) string {
	if t.Location() == time.Local {
		return t.Format("MST")
	}
	return t.Location().String()
}

// ThenOnce is Then, unless the text says that already.
func (t Text) ThenOnce(more Text) Text {
	if len(more) == 0 || strings.Contains(t.String(), more.String()) {
		return t
	}
	return t.Then(more)
}
