package telegram

import (
	"cmp"
	"strings"
	"unicode/utf16"
)

// entity marks a span of text, in UTF-16 units.
type entity struct {
	Type   string `json:"type"`
	Offset int    `json:"offset"`
	Length int    `json:"length"`
	URL    string `json:"url"`
	User   *user  `json:"user"`
}

// applyEntities takes the bot's name out of mentions and commands, and spells
// out hidden links. A forward is somebody else's words, so it addresses nobody.
func applyEntities(text string, entities []entity, me *user, forwarded bool) content {
	if len(entities) == 0 {
		return content{text: text}
	}
	var (
		said  content
		out   strings.Builder
		units = utf16.Encode([]rune(text))
		done  int // units already written or left out
	)
	slice := func(from, to int) string { return string(utf16.Decode(units[from:to])) }
	for _, e := range entities {
		if e.Offset < done || e.Length <= 0 || e.Length > len(units)-e.Offset {
			continue
		}
		end := e.Offset + e.Length
		span := slice(e.Offset, end)
		command, name, _ := strings.Cut(span, "@")
		named := name != "" && strings.EqualFold(name, me.Username)
		switch {
		case e.Type == "text_link" && e.URL != span:
			span += " (" + e.URL + ")"
		case forwarded:
			continue
		case e.Type == "mention" && named, e.Type == "text_mention" && e.User != nil && e.User.ID == me.ID:
			said.addressed, span = true, ""
			// The gap is closed: "@bot, hi" and "so @bot hi" become "hi" and "so hi".
			if e.Offset == 0 && end < len(units) && (units[end] == ',' || units[end] == ':') {
				end++
			}
			if end < len(units) && units[end] == ' ' {
				end++
			}
		case e.Type == "bot_command" && named:
			said.addressed, span = true, command
		case e.Type == "bot_command" && name != "" && e.Offset == 0:
			said.forOtherBot = true
		default:
			continue
		}
		out.WriteString(slice(done, e.Offset) + span)
		done = end
	}
	// A mention on its own is still something to answer.
	said.text = cmp.Or(strings.TrimSpace(out.String()+slice(done, len(units))), text)
	return said
}
