package markup

import "strings"

const (
	telegramLength   = 4096
	telegramEntities = 100  // the rest lose their formatting
	telegramData     = 8000 // bytes of entities; Telegram refuses about 9,500
	entityOverhead   = 24
	tabWidth         = 4
)

// Entity is a formatted span of a Telegram message, in UTF-16 units.
type Entity struct {
	Type     string `json:"type"`
	Offset   int    `json:"offset"`
	Length   int    `json:"length"`
	URL      string `json:"url,omitempty"`
	Language string `json:"language,omitempty"`
}

// Message is plain text and its formatting.
type Message struct {
	Text     string
	Entities []Entity
}

// Telegram renders Markdown as messages within Telegram's limits.
// There are none if the input has nothing visible.
func Telegram(markdown string) []Message {
	return split(parse(expandTabs(markdown)), telegramLength, emitTelegram)
}

var entityTypes = [...]struct {
	format format
	name   string
}{
	{quote, "blockquote"}, {pre, "pre"}, {link, "text_link"},
	{bold | heading, "bold"}, {italic, "italic"}, {strike, "strikethrough"}, {code, "code"},
}

func emitTelegram(p part) (Message, float64) {
	var (
		entities     []Entity
		open         [len(entityTypes)]int // for each type, 1 + the index of the entity that can still grow
		offset, data int
		target       string
	)
	for text, s := range p.pieces {
		if s.has(link) { // Telegram would keep the code and drop the link
			s.format &^= code
		} else if s.has(code) {
			s.format &= code | quote
		}
		length := units(text)
		for i, t := range entityTypes {
			if !s.has(t.format) {
				open[i] = 0
				continue
			}
			if open[i] == 0 || t.format == link && s.target != target {
				e := Entity{Type: t.name, Offset: offset}
				switch t.format {
				case link:
					e.URL = s.target
				case pre:
					e.Language = s.target
				}
				data += entityOverhead + len(e.URL) + len(e.Language)
				entities = append(entities, e)
				open[i] = len(entities)
			}
			entities[open[i]-1].Length += length
		}
		offset, target = offset+length, s.target
		if len(entities) > 2*telegramEntities {
			break // far too many already, and the splitter needs to know no more
		}
	}
	return Message{p.String(), entities}, max(float64(len(entities))/telegramEntities, float64(data)/telegramData)
}

// expandTabs keeps code aligned, as Telegram turns a tab into a single space.
func expandTabs(text string) string {
	var out strings.Builder
	column := 0
	for _, r := range text {
		switch r {
		case '\t':
			out.WriteString(strings.Repeat(" ", tabWidth-column%tabWidth))
			column = 0
			continue
		case '\n':
			column = -1
		}
		out.WriteRune(r)
		column++
	}
	return out.String()
}
