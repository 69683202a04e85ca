package telegram

import (
	"cmp"
	"slices"

	"lull/bot"
)

// target is what a message replies to or quotes.
type target struct {
	id      string // empty unless it is in the same chat and topic
	quote   string // starts with its author's name
	files   []bot.File
	isBots  bool
	author  string // empty for the bot
	foreign bool   // no person in this chat is known to have written it
}

// lendsFilesTo reports whether the target gives a person's message files that are not their own.
func (t target) lendsFilesTo(person string) bool {
	return len(t.files) > 0 && (t.foreign || t.author != person)
}

// botsOwn quotes one of the bot's messages, and marks it so that the model knows that it wrote it.
func botsOwn(words string, me *user) target {
	return target{quote: withAside(me.name(), "you") + ": " + words, isBots: true}
}

// selection is the part of its target that a message quotes.
type selection struct {
	Text     string   `json:"text"`
	Entities []entity `json:"entities"`
}

// externalReply is a target in another chat or topic. Telegram gives only the quoted part of its text.
type externalReply struct {
	Origin      origin       `json:"origin"`
	Chat        chat         `json:"chat"`
	LinkPreview *linkPreview `json:"link_preview_options"`
	media
	cards
}

// repliedTo returns the message that m replies to. It skips a topic's opening, because Telegram marks every message in the topic as a reply to that.
func (m *message) repliedTo() *message {
	if m.ReplyTo == nil || m.ReplyTo.TopicOpened != nil {
		return nil
	}
	return m.ReplyTo
}

func (m *message) readTarget(me *user) target {
	selected := m.selected()
	switch {
	case m.repliedTo() != nil:
		here := m.ReplyTo.asTarget(selected, me)
		here.id = decimal(m.ReplyTo.ID)
		return here
	case m.ExternalReply != nil:
		elsewhere := m.ExternalReply.asTarget(selected, me)
		elsewhere.foreign = elsewhere.foreign || m.ExternalReply.Chat.ID != m.Chat.ID
		return elsewhere
	case m.ReplyToStory != nil:
		return target{quote: m.ReplyToStory.describe(), foreign: true}
	}
	return target{quote: selected, foreign: selected != ""} // the target is gone, if there was one
}

// selected returns the words, the task or the poll's option that the message picks out of its target.
func (m *message) selected() string {
	if m.Selection != nil {
		return withEntities(m.Selection.Text, m.Selection.Entities).spelledOut()
	}
	var shown cards
	if m.repliedTo() != nil {
		shown = m.ReplyTo.cards
	} else if m.ExternalReply != nil {
		shown = m.ExternalReply.cards
	}
	return cmp.Or(shown.Checklist.task(m.ReplyToTask), shown.Poll.option(m.ReplyToOption))
}

func (m *message) asTarget(selected string, me *user) target {
	files := m.allFiles()
	words := m.read()
	switch {
	case words == "" && len(files) > 0:
		words = "[" + string(files[0].Kind) + "]"
	case selected != "" && selected != words: // first, since a long quote is cut
		words = selected + "\n[the whole message: " + words + "]"
	}
	if m.From.ID == me.ID {
		own := botsOwn(words, me)
		// Only a picture is lent. The bot's voice note would be transcribed as the person's words.
		own.files = slices.DeleteFunc(files, func(f bot.File) bool { return f.Kind != bot.Photo })
		return own
	}
	return target{
		quote:   joinPresent(": ", m.authorName(), words),
		files:   files,
		author:  m.authorID(),
		foreign: m.isPassedOn() || m.isFromBot(),
	}
}

func (r *externalReply) asTarget(selected string, me *user) target {
	words := joinPresent("\n",
		selected,
		r.describeMedia(),
		r.describeCard(),
		r.LinkPreview.describe(selected),
		unread("any other words of this message, which is in another chat or topic"),
	)
	if r.Origin.User.ID == me.ID {
		return botsOwn(words, me)
	}
	original := message{From: r.Origin.User, media: r.media, cards: r.cards}
	return target{
		quote:   withAside(r.Origin.name(), r.otherChatsName()) + ": " + words,
		files:   r.files(),
		author:  original.authorID(),
		foreign: original.isPassedOn() || original.isFromBot() || original.authorID() == "",
	}
}

// otherChatsName is empty for a channel, which is named as the author already.
func (r *externalReply) otherChatsName() string {
	if r.Chat.Title == "" || r.Chat.Title == r.Origin.Channel.Title {
		return ""
	}
	return "in " + r.Chat.Title
}
