package discord

import (
	"slices"

	"github.com/bwmarrin/discordgo"

	"lull/bot"
)

// This file says who wrote what, which decides whether a tool must ask first.

func (m *message) isForward() bool {
	return len(m.Snapshots) > 0 || m.Reference.Type == forwardReference
}

// isPassedOn reports whether the message shows or says what its sender did not write or say.
// An audio file counts, because it is transcribed like a voice message.
func (m *message) isPassedOn() bool {
	isAudio := func(a attachment) bool { return a.kind() == bot.Voice }
	spoken := m.Flags&discordgo.MessageFlagsIsVoiceMessage != 0
	return m.isForward() || !spoken && slices.ContainsFunc(m.Attachments, isAudio)
}

// fromOutsider holds for what neither a person nor lull sent: another bot's message, Discord's own, or the inside of a forward.
func (m *message) fromOutsider(me self) bool { return !m.fromPerson() && !me.wrote(m) }

// creditQuote says in a reply who wrote the message that it points to, and whose files it has taken on.
func (s setting) creditQuote(reply *bot.Message, original *message) {
	reply.QuoteID = original.ID
	if s.me.wrote(original) {
		reply.Forwarded = reply.Forwarded || len(original.lentFiles(s.me)) > 0 // the picture may be a tool's
		return
	}
	reply.QuoteAuthor = original.Author.ID
	reply.QuoteForwarded = original.isPassedOn() || original.fromOutsider(s.me)
	isOwn := reply.QuoteAuthor == reply.Author && !reply.QuoteForwarded
	if !isOwn && len(original.attachments()) > 0 {
		reply.Forwarded = true
	}
}

// creditOpening says who wrote a thread's first message.
func (s setting) creditOpening(o *opening, m *message) {
	if !s.me.wrote(m) {
		o.author, o.forwarded = m.Author.ID, m.isForward() || m.fromOutsider(s.me)
	}
}
