package telegram

import (
	"slices"
	"strings"

	"lull/bot"
)

// The rule of this file, and of those that it draws on: whatever a person can
// see in a message either reaches the model or is named as unread. What the
// author did not write stands in square brackets.

// unread names something that the model does not get.
func unread(what string) string { return "[unread: " + what + "]" }

// body is the words of a message, whichever field they came in.
func (m *message) body() formatted {
	switch {
	case m.Rich != nil:
		return m.Rich.formatted
	case m.Caption != "":
		return withEntities(m.Caption, m.CaptionEntities)
	}
	return withEntities(m.Text, m.Entities)
}

func (m *message) allFiles() []bot.File {
	if m.Rich != nil {
		return m.Rich.files
	}
	return m.files()
}

// hasKnownContent reports whether lull knows the kind of a message's content. A caption alone does not count.
func (m *message) hasKnownContent() bool {
	if m.Rich != nil {
		return m.Rich.text != "" || len(m.Rich.files) > 0
	}
	return m.Text != "" || len(m.files()) > 0 || m.describeCard() != ""
}

// read returns all that the message shows, apart from its files.
func (m *message) read() string { return m.surround(m.body().spelledOut()) }

// readAsSaidTo is read without the bot's name where that is only a form of
// address. It also returns how many of the characters the author typed just now.
func (m *message) readAsSaidTo(me *user) (text string, typed int) {
	if m.Forward != nil { // somebody else's words, which address nobody here
		return m.read(), 0
	}
	body := m.body()
	cuts := body.formsOfAddress(me)
	text = m.surround(body.spelledOut(cuts...))
	if m.ViaBot != nil || m.Scheduled {
		return text, 0
	}
	return text, body.typedOutside(cuts)
}

// surround adds what the message shows around its words. The source of a forward
// comes first, so that forwarded text can never be taken for a command.
func (m *message) surround(words string) string {
	var forward, via, unknown string
	if m.Forward != nil {
		forward = "[forwarded from " + m.Forward.name() + "]"
	}
	if m.ViaBot != nil {
		via = "[via @" + m.ViaBot.Username + "]"
	}
	if !m.hasKnownContent() {
		unknown = unread("content of a kind that bots cannot open")
	}
	return joinPresent("\n",
		forward,
		via,
		words,
		unknown,
		m.describeMedia(),
		m.describeCard(),
		m.LinkPreview.describe(words),
		m.Keyboard.describe(),
	)
}

// addresses reports whether the message names the bot or replies to it.
func (m *message) addresses(me *user) bool {
	if target := m.repliedTo(); target != nil && target.From.ID == me.ID {
		return true
	}
	// A quote from another topic is still a reply. One from another chat only shows what the bot said there.
	if external := m.ExternalReply; external != nil && external.Origin.User.ID == me.ID && external.Chat.ID == m.Chat.ID {
		return true
	}
	return m.Forward == nil && m.body().names(me)
}

func (m *message) commandsAnotherBot(me *user) bool {
	return m.Forward == nil && m.body().commandsAnotherBot(me)
}

type linkPreview struct {
	URL      string `json:"url"`
	Disabled bool   `json:"is_disabled"`
}

// describe names a preview whose link is not among the message's words.
func (p *linkPreview) describe(words string) string {
	if p == nil || p.Disabled || p.URL == "" {
		return ""
	}
	asTyped := strings.ToLower(p.URL)
	asTyped = strings.TrimPrefix(asTyped, "https://")
	asTyped = strings.TrimPrefix(asTyped, "http://")
	asTyped = strings.TrimSuffix(asTyped, "/")
	if strings.Contains(strings.ToLower(words), asTyped) {
		return ""
	}
	return unread("a preview of " + p.URL)
}

// keyboard is the buttons under a message.
type keyboard struct {
	Rows [][]struct{ Text, URL string } `json:"inline_keyboard"`
}

func (k *keyboard) describe() string {
	if k == nil || len(k.Rows) == 0 {
		return ""
	}
	var labels []string
	for _, b := range slices.Concat(k.Rows...) {
		labels = append(labels, withAside(b.Text, b.URL))
	}
	return card("buttons", labels...)
}
