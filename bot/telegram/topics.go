package telegram

import "lull/bot"

// maxTopicNames bounds the memory that strangers' groups can take up.
const maxTopicNames = 1000

type topic struct {
	Name string `json:"name"` // empty if a change left it alone
}

// topicNames remembers what topics are called. Telegram tells it only when a
// topic is opened or renamed, and with a message that replies to nothing.
type topicNames map[bot.Chat]topicName

type topicName struct{ text, author string }

func (names topicNames) learn(m *message) {
	if !m.InTopic {
		return
	}
	place := m.place()
	_, known := names[place]
	switch {
	case m.TopicOpened != nil:
		names.set(place, topicName{m.TopicOpened.Name, m.authorID()})
	case m.TopicChanged != nil && m.TopicChanged.Name != "":
		names.set(place, topicName{m.TopicChanged.Name, m.authorID()})
	case !known && m.ReplyTo != nil && m.ReplyTo.TopicOpened != nil: // its first name, which may be outdated
		names.set(place, topicName{m.ReplyTo.TopicOpened.Name, m.ReplyTo.authorID()})
	}
}

func (names topicNames) set(place bot.Chat, name topicName) {
	if len(names) >= maxTopicNames {
		clear(names)
	}
	names[place] = name
}

// title is that of the message's group, with its topic's name if that is known.
func (names topicNames) title(m *message) string {
	return joinPresent(" / ", m.Chat.Title, names[m.place()].text)
}
