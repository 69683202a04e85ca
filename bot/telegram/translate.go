package telegram

import (
	"slices"
	"time"
	"unicode/utf8"

	"lull/bot"
)

// maxAlbumItems is how many items of albums in groups are kept in case a later one mentions the bot.
const maxAlbumItems = 30

// translator turns updates into the core's events.
type translator struct {
	me         *user
	sealer     sealer
	topics     topicNames
	albumItems []albumItem // of earlier batches
}

// albumItem is a message of an album that was not addressed to the bot when it came.
type albumItem struct {
	album string
	bot.Message
}

// translate returns a batch's events, in order. Only one item of an album has the caption that
// may address the bot, and it can come in a later batch. So translate also returns the
// items that are not addressed yet, which the caller keeps once the events are stored.
func (t *translator) translate(batch []update) (events []bot.Event, unaddressed []albumItem) {
	addressedAlbums := t.addressedAlbums(batch)
	for _, item := range t.albumItems {
		if !addressedAlbums[item.album] {
			unaddressed = append(unaddressed, item)
			continue
		}
		item.Addressed = true
		item.Edited = true // the core may have stored it already, as talk that was not for the bot
		events = append(events, item.Message)
	}
	for i := range batch {
		event := t.translateUpdate(&batch[i])
		if event == nil {
			continue
		}
		album := albumOf(&batch[i])
		if item, isMessage := event.(bot.Message); isMessage && album != "" {
			item.Addressed = addressedAlbums[album]
			if item.Chat.Group && !item.Addressed {
				unaddressed = append(unaddressed, albumItem{album, item})
			}
			event = item
		}
		events = append(events, event)
	}
	surplus := max(len(unaddressed)-maxAlbumItems, 0)
	return events, unaddressed[surplus:]
}

func (t *translator) addressedAlbums(batch []update) map[string]bool {
	addressed := map[string]bool{}
	for i := range batch {
		album := albumOf(&batch[i])
		if album != "" && batch[i].message().addresses(t.me) {
			addressed[album] = true
		}
	}
	return addressed
}

func albumOf(u *update) string {
	if u.message() == nil {
		return ""
	}
	return u.message().Album
}

// translateUpdate returns nil for an update that means nothing to the core.
func (t *translator) translateUpdate(u *update) bot.Event {
	m := u.message()
	switch {
	case u.Reaction != nil: // a partly read reaction is no dead letter, as it holds no text
		return u.Reaction.event()
	case u.err != nil:
		return u.undecodable()
	case u.Press != nil:
		return t.translatePress(u.Press)
	case m == nil:
		return nil
	case m.MovedTo != 0:
		return bot.Move{From: decimal(m.Chat.ID), To: decimal(m.MovedTo)}
	case m.MovedFrom != 0:
		return bot.Move{From: decimal(m.MovedFrom), To: decimal(m.Chat.ID)}
	}
	t.topics.learn(m)
	switch {
	case m.ChannelPost, m.isFromBot(), m.commandsAnotherBot(t.me):
		return nil
	case u.Edit != nil && (m.Location != nil || m.Poll != nil):
		return nil // each step of a live location, and each vote, would restart the reply
	case !m.hasKnownContent() && m.Caption == "" && u.isServiceMessage():
		return nil
	}
	translated := t.translateMessage(m)
	translated.Edited = u.Edit != nil
	return translated
}

func (t *translator) translateMessage(m *message) bot.Message {
	text, typed := m.readAsSaidTo(t.me)
	target := m.readTarget(t.me)
	return bot.Message{
		Chat:         m.place(),
		ID:           decimal(m.ID),
		Author:       m.authorID(),
		AuthorName:   m.authorName(),
		Sent:         time.Unix(m.Date, 0),
		Text:         text,
		Quote:        target.quote,
		Files:        slices.Concat(target.files, m.allFiles()), // "what is this?" is about the target's picture
		Addressed:    m.addresses(t.me),
		RepliesToBot: target.isBots,
		Untyped:      max(utf8.RuneCountInString(text)-typed, 0),
		Language:     m.From.Language,
		Title:        t.topics.title(m),
		Parent:       m.parent(),

		Forwarded:      m.isPassedOn() || target.lendsFilesTo(m.authorID()),
		QuoteID:        target.id,
		QuoteAuthor:    target.author,
		QuoteForwarded: target.foreign,
		TitleAuthor:    t.topics[m.place()].author,
	}
}
