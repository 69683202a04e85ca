package telegram

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"lull/bot"
	"lull/internal/clip"
	"lull/internal/markup"
)

const (
	maxText     = 4096 // in UTF-16 units
	maxPingName = 64
)

// usernames finds what Telegram would make a mention of by itself.
var usernames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[^\w/])(@\w+)`) })

// sentEntity can also be a mention, which no rendered text has.
type sentEntity struct {
	markup.Entity
	User struct {
		ID int64 `json:"id"`
	} `json:"user,omitzero"`
}

// withPing puts the name of the person to notify on a line above the text.
// In a message too full for that, the text's first word is the mention.
func withPing(out bot.Outgoing) bot.Outgoing {
	person, _ := strconv.ParseInt(out.Ping, 10, 64)
	if person <= 0 || !out.Chat.Group { // an anonymous admin has the group's ID
		return out
	}
	heading := cmp.Or(clip.Line(out.PingName, maxPingName), out.Ping) + "\n"
	mention := sentEntity{Entity: markup.Entity{Type: "text_mention", Length: units(heading) - 1}}
	mention.User.ID = person
	if units(heading+out.Text) > maxText {
		word, _, _ := strings.Cut(out.Text, " ")
		heading, mention.Length = "", units(word)
	}

	var entities []sentEntity
	_ = json.Unmarshal([]byte(out.Format), &entities) // Render wrote it, or it is empty
	entities = append(entities, mutedUsernames(out.Text)...)
	for i := range entities {
		entities[i].Offset += units(heading)
	}
	format, _ := json.Marshal(append([]sentEntity{mention}, entities...)) // strings and integers always encode
	out.Part = bot.Part{Text: heading + out.Text, Format: string(format)}
	out.ReplyTo = "" // a reply would notify its target's author too
	return out
}

// mutedUsernames marks each @name as code, in which it notifies nobody.
func mutedUsernames(text string) (entities []sentEntity) {
	for _, match := range usernames().FindAllStringSubmatchIndex(text, -1) {
		from, to := match[2], match[3]
		entities = append(entities, sentEntity{Entity: markup.Entity{Type: "code", Offset: units(text[:from]), Length: to - from}})
	}
	return entities
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }
