package telegram

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"lull/bot"
)

// albumMemory is how many group album items are kept in case a later one mentions the bot.
const albumMemory = 30

// albumItem is a message of an album that was not addressed to the bot when it came.
type albumItem struct {
	album string
	bot.Message
}

// translate turns a batch of updates into the core's events, in order. One
// item of an album has the caption, and it need not be the first, or in the
// same batch. So it takes and returns the items that may yet prove addressed.
func translate(batch []update, me *user, earlier []albumItem) (events []bot.Event, later []albumItem) {
	addressedAlbums := map[string]bool{}
	for i := range batch {
		if m := batch[i].message(); m != nil && m.Album != "" && m.read(me).addressed {
			addressedAlbums[m.Album] = true
		}
	}
	events = make([]bot.Event, 0, len(batch))
	for _, item := range earlier {
		if addressedAlbums[item.album] {
			item.Addressed, item.Edited = true, true // an edit, since the core may hold it as other talk
			events = append(events, item.Message)
		} else {
			later = append(later, item)
		}
	}
	for i := range batch {
		event := batch[i].event(me, addressedAlbums)
		if m, ok := event.(bot.Message); ok && m.Chat.Group && !m.Addressed && batch[i].message().Album != "" {
			later = append(later, albumItem{batch[i].message().Album, m})
		}
		if event != nil {
			events = append(events, event)
		}
	}
	return events, later[max(len(later)-albumMemory, 0):]
}

// event returns nil for an update that means nothing to the core.
func (u *update) event(me *user, addressedAlbums map[string]bool) bot.Event {
	m := u.message()
	switch {
	case u.err != nil:
		return u.undecodable()
	case m == nil:
		return nil
	case m.MovedTo != 0:
		return bot.Move{From: decimal(m.Chat.ID), To: decimal(m.MovedTo)}
	case m.MovedFrom != 0:
		return bot.Move{From: decimal(m.MovedFrom), To: decimal(m.Chat.ID)}
	case m.ChannelPost, m.From.IsBot && m.SenderChat == nil:
		return nil
	case u.Edit != nil && m.Location != nil: // each step of a live location would restart the reply
		return nil
	}
	said := m.read(me)
	if said.forOtherBot || said.text == "" && len(said.files) == 0 {
		return nil
	}
	if m.Origin != nil {
		said.text = strings.TrimSpace("[forwarded from " + m.Origin.name() + "]\n" + said.text)
	}
	if target := m.repliedTo(); target != nil && target.From.ID != me.ID { // "what is this?" is about its picture
		said.files = slices.Concat(target.read(me).files, said.files)
	}
	author, name := m.author()
	return bot.Message{
		Chat: m.place(), ID: decimal(m.ID), Author: author, AuthorName: name, Sent: time.Unix(m.Date, 0),
		Text: said.text, Quote: m.quote(me), Files: said.files,
		Addressed: said.addressed || addressedAlbums[m.Album], Edited: u.Edit != nil,
	}
}

func (u *update) undecodable() bot.Undecodable {
	event := bot.Undecodable{Key: "update " + decimal(u.ID), Payload: u.raw, Err: u.err}
	if m := u.message(); m != nil && m.Chat.ID != 0 {
		event.Chat = m.place()
		event.Author, _ = m.author()
	}
	return event
}

// content is what a message says.
type content struct {
	text        string
	files       []bot.File
	addressed   bool
	forOtherBot bool
}

func (m *message) read(me *user) content {
	text, entities, files := m.Text, m.Entities, m.files()
	if m.Rich != nil {
		text, entities, files = m.Rich.text, m.Rich.entities, m.Rich.files
	} else if m.Caption != "" {
		text, entities = m.Caption, m.CaptionEntities
	}
	said := applyEntities(text, entities, me, m.Origin != nil)
	said.text, said.files = cmp.Or(said.text, m.describe()), files
	if target := m.repliedTo(); target != nil && target.From.ID == me.ID {
		said.addressed = true
	}
	return said
}

// repliedTo skips a topic's opening message, to which all in the topic seem to reply.
func (m *message) repliedTo() *message {
	if m.ReplyTo == nil || m.ReplyTo.OpensTopic != nil {
		return nil
	}
	return m.ReplyTo
}

func (m *message) quote(me *user) string {
	var name, text string
	if target := m.repliedTo(); target != nil {
		if text = target.read(me).text; m.Chat.isGroup() && target.From.ID != me.ID {
			_, name = target.author()
		}
	}
	if m.Quote != nil {
		text = m.Quote.Text
	}
	if name == "" {
		return text
	}
	return strings.TrimSpace(name + ": " + text)
}

func (m *message) place() bot.Chat {
	place := bot.Chat{ID: decimal(m.Chat.ID), Group: m.Chat.isGroup()}
	if m.InTopic { // outside topics, a chain of replies has a thread ID too
		place.Topic = decimal(m.Thread)
	}
	return place
}

func (m *message) author() (id, name string) {
	switch {
	case m.SenderChat != nil: // From is then a placeholder that many people share
		return decimal(m.SenderChat.ID), m.SenderChat.Title
	case m.From.ID != 0:
		return decimal(m.From.ID), m.From.name()
	}
	return "", ""
}
