package discord

import (
	"unicode/utf16"

	"lull/bot"
)

const (
	maxContent = 2000    // in UTF-16 units
	layoutFlag = 1 << 15 // the message is made of components, whose text may be twice as long
)

// ping returns the one person whom a message is to notify, if any, and its text with their mention.
func ping(out bot.Outgoing) (people []string, text string) {
	if !out.Chat.Group || parseID(out.Ping) == 0 {
		return nil, out.Text
	}
	return []string{out.Ping}, "<@" + out.Ping + ">\n" + out.Text // a heading or a list must start its line
}

// address gives a post its text and its ping. A part too full for the mention goes as a component.
func (body *post) address(out bot.Outgoing) {
	people, text := ping(out)
	body.quietText = quietly(text)
	body.AllowedMentions.Users = people
	if people != nil && len(utf16.Encode([]rune(text))) > maxContent {
		body.Components = append([]block{{Type: textComponent, Content: text}}, body.Components...)
		body.Content = ""
		body.Flags |= layoutFlag
	}
}

// postedText is the text of a message of the bot's, wherever address has put it.
func (m *message) postedText() string {
	if m.Flags&layoutFlag != 0 && len(m.Components) > 0 {
		return m.Components[0].Content
	}
	return m.text()
}
