package telegram

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// entity marks a piece of text, which it measures in UTF-16 units.
type entity struct {
	Offset int `json:"offset"`
	Length int `json:"length"`
	marking
}

// marking is what an entity, or a piece of a rich message, says about its text.
type marking struct {
	Type     string `json:"type"`
	URL      string `json:"url"`       // of a text_link
	User     user   `json:"user"`      // of a text_mention
	Language string `json:"language"`  // of a block of code
	UnixTime int64  `json:"unix_time"` // of a date_time
}

// span is a marking of the bytes from one index up to another.
type span struct {
	from, to int
	marking
}

// formatted is text with its spans, of which an outer one comes before those inside it.
type formatted struct {
	text  string
	spans []span
	typed int // how many of the characters are the author's
}

// withEntities leaves out any entity that does not fit the text.
func withEntities(text string, entities []entity) formatted {
	f := formatted{text: text, typed: utf8.RuneCountInString(text)}
	if len(entities) == 0 {
		return f
	}
	var byteIndex []int // of each UTF-16 unit
	for i, character := range text {
		for range utf16.RuneLen(character) {
			byteIndex = append(byteIndex, i)
		}
	}
	units := len(byteIndex)
	byteIndex = append(byteIndex, len(text))
	for _, e := range entities {
		if e.Offset >= 0 && e.Length > 0 && e.Length <= units-e.Offset {
			f.spans = append(f.spans, span{from: byteIndex[e.Offset], to: byteIndex[e.Offset+e.Length], marking: e.marking})
		}
	}
	return f
}

func (f formatted) textOf(s span) string { return f.text[s.from:s.to] }

// isPicked reports whether the author picked the span from a list rather than typed it.
func (s span) isPicked() bool {
	return s.Type == "mention" || s.Type == "text_mention" || s.Type == "custom_emoji"
}

// typedOutside counts the author's characters that are neither cut nor picked.
func (f formatted) typedOutside(cuts []splice) int {
	skipped := slices.Clone(cuts)
	for _, s := range f.spans {
		if s.isPicked() {
			skipped = append(skipped, splice{from: s.from, to: s.to})
		}
	}
	typed := f.typed
	for i := range f.text {
		if slices.ContainsFunc(skipped, func(s splice) bool { return s.from <= i && i < s.to }) {
			typed--
		}
	}
	return max(typed, 0)
}

// splice replaces the bytes from one index up to another with its text.
type splice struct {
	from, to int
	text     string
}

func insertion(at int, text string) splice { return splice{from: at, to: at, text: text} }

// spelledOut returns the text without the cuts, and with the formatting that
// carries meaning written out, in Markdown where that has a way.
func (f formatted) spelledOut(cuts ...splice) string {
	var openings, closings []splice
	for _, s := range f.spans {
		before, after := f.marksAround(s)
		openings = append(openings, insertion(s.from, before))
		closings = append(closings, insertion(s.to, after))
		if s.Type == "blockquote" || s.Type == "expandable_blockquote" {
			openings = append(openings, f.quoteMarks(s)...)
		}
	}
	slices.Reverse(closings) // inner spans close first
	splices := slices.Concat(closings, openings, cuts)
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.from, b.from) })

	var out strings.Builder
	done := 0 // bytes that are written or cut
	for _, s := range splices {
		if s.from > done {
			out.WriteString(f.text[done:s.from])
		}
		out.WriteString(s.text)
		done = max(done, s.to)
	}
	out.WriteString(f.text[done:])
	return strings.TrimSpace(out.String())
}

// marksAround returns the text to put around a span. Bold, italics and the like get none, as they change no meaning.
func (f formatted) marksAround(s span) (before, after string) {
	switch s.Type {
	case "text_link":
		if s.URL != f.textOf(s) {
			return "", " (" + s.URL + ")"
		}
	case "date_time": // each reader sees it in their own zone
		return "", " (" + formatUnixTime(s.UnixTime) + ")"
	case "strikethrough":
		return "~~", "~~"
	case "superscript":
		return "^(", ")"
	case "subscript":
		return "_(", ")"
	case "pre":
		if !strings.HasPrefix(f.text, "/") { // a command that was pasted as code must stay one
			return f.fence(s)
		}
	}
	return "", ""
}

// fence gives each of the marks around a block of code a line of its own.
func (f formatted) fence(s span) (before, after string) {
	before = "```" + s.Language + "\n"
	if s.from > 0 && f.text[s.from-1] != '\n' {
		before = "\n" + before
	}
	after = "\n```"
	if s.to < len(f.text) && f.text[s.to] != '\n' {
		after += "\n"
	}
	return before, after
}

func (f formatted) quoteMarks(s span) (marks []splice) {
	lineStart := s.from
	for line := range strings.Lines(f.textOf(s)) {
		marks = append(marks, insertion(lineStart, "> "))
		lineStart += len(line)
	}
	return marks
}
