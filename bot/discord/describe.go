package discord

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"lull/bot"
)

// These stand in for what a person can see and lull cannot. They are for the model, so they stay in English.
const (
	unreadMessage  = "[a message whose content could not be read]"
	unreadPart     = "[part of this message could not be read]"
	deletedMessage = "[a message that has been deleted]"
	forwardMark    = "[forwarded] "
)

// setting is what lull knows about the place of a message.
type setting struct {
	me       self
	channel  *channel
	guild    *guild // empty in a DM
	channels map[string]*channel
}

// envelope says who wrote, where and when.
func (s setting) envelope(id string, author user, as member) bot.Message {
	c := s.channel
	return bot.Message{
		Chat:        c.chat(),
		ID:          id,
		Author:      author.ID,
		AuthorName:  cmp.Or(as.Nick, author.name()),
		Scopes:      c.scopes(as),
		Sent:        parseID(id).time(),
		Title:       s.title(),
		TitleAuthor: c.starter,
		Parent:      c.parent,
	}
}

// title reads "Server / #channel / Thread".
func (s setting) title() string {
	if s.channel.parent == "" {
		return join(" / ", s.guild.name, s.channelName(s.channel.ChannelID))
	}
	return join(" / ", s.guild.name, s.channelName(s.channel.parent), s.channel.name)
}

// channelName returns "" for a channel that lull does not know.
func (s setting) channelName(id string) string {
	if c := s.channels[id]; c != nil && c.name != "" {
		return "#" + c.name
	}
	return ""
}

// words returns the text of a person's own message, and how many of its characters they did not type.
func (s setting) words(m *message) (text string, untyped int) {
	content := s.me.withoutGreeting(m.text())
	command := m.command(s.me)
	if command != "" { // nothing else that the message shows may join its argument
		return s.spellOut(commandLine(command, s.me.withoutSignOff(content)), m)
	}
	text, untyped = s.spellOut(content, m)
	whole := join("\n", text, s.besidesText(m))
	return whole, untyped + characters(whole) - characters(text)
}

// besidesText words all that a message shows below its text, but for the files themselves.
func (s setting) besidesText(m *message) string {
	extras := m.extras
	if !m.fromOutsider(s.me) {
		extras.Embeds = nil // a link's preview is a site's words, which would pass for the author's
	}
	shown, _ := s.spellOut(join("\n", extras.lines()...), m)
	lines := []string{shown}
	for _, a := range m.Attachments {
		if a.Description != "" {
			lines = append(lines, note("description of "+a.name(), a.Description))
		}
	}
	for _, snapshot := range m.Snapshots {
		lines = append(lines, forwardMark+s.cite(snapshot.Message.message, "file"))
	}
	if m.Reference.Type == forwardReference && len(m.Snapshots) == 0 {
		lines = append(lines, forwardMark+unreadMessage)
	}
	if m.partial {
		lines = append(lines, unreadPart)
	}
	return join("\n", lines...)
}

// cite words a message that another points to. It names each file with fileLabel.
func (s setting) cite(m *message, fileLabel string) string {
	if m == nil {
		return unreadMessage
	}
	text, _ := s.spellOut(m.text(), m)
	lines := []string{strings.TrimSpace(text)}
	for _, a := range m.Attachments {
		lines = append(lines, note(fileLabel, a.name()))
	}
	lines = append(lines, s.besidesText(m))
	shown := cmp.Or(join("\n", lines...), unreadMessage)
	return join("\n", shown, join("\n", m.aftermath()...))
}

// quote words the message that a reply points to, with its author unless that is lull.
func (s setting) quote(original nested) string {
	m := original.message
	switch {
	case original.deleted:
		return deletedMessage
	case m == nil || m.Author.ID == s.me.ID:
		return s.cite(m, "file")
	default:
		return join(": ", m.Author.name(), s.cite(m, "file"))
	}
}

func characters(text string) int { return utf8.RuneCountInString(text) }
