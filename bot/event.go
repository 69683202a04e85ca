package bot

import "time"

// Inbox is the core as a listening Platform sees it. It is safe for concurrent use.
type Inbox interface {
	// Connected reports that the service has accepted this call of Listen.
	Connected()

	// Receive stores the events in one transaction, in order. Nil means that
	// they are on disk; after an error none of them is. Events may be repeated,
	// and those that are not for lull cost no write.
	Receive(events ...Event) error

	// Cursors returns the latest Position of each Cursor received, by Name.
	Cursors() (map[string]string, error)
}

// Roster is an Inbox that can say whom lull knows, for a platform that must look for their private chats itself.
type Roster interface {
	// Known lists IDs, each once: the owners, then whatever else is allowed, then those who
	// have lately talked to lull in a group, the latest first. Not every ID is a person's.
	Known() ([]string, error)

	// LetIn returns since when lull answers a person in private, by the local clock. It is zero if lull does not.
	LetIn(person string) time.Time
}

// Event is a Message, Deletion, Reaction, Typing, Move, Cursor or Undecodable.
type Event interface{ event() }

// Message is something that a person wrote or changed. Adapters drop what bots
// write, and pass on all else: the core decides what is for lull. A press of a
// Button is a Message too, with the button's command as its text.
type Message struct {
	Chat       Chat
	ID         string // unique in its chat
	Author     string
	AuthorName string
	Scopes     []string  // other IDs that an allow list may name: parent channel, server, roles
	Sent       time.Time // by the service's clock; an edit does not change it

	// Text has the bot's own mention removed, so that a command reads
	// "/name argument". A forward must not start with a slash.
	Text      string
	Quote     string // the text that it replies to or quotes, if any
	Files     []File
	Addressed bool // in a group, it mentions the bot or replies to it
	Edited    bool // it replaces the message with the same ID

	// The rest is optional.
	RepliesToBot bool   // it replies to or quotes one of the bot's messages
	Untyped      int    // how many characters of Text nobody typed, such as a forward or a sticker's description
	Language     string // the author's language by the service's hint, as a BCP 47 tag
	Title        string // of the group, with that of the topic or thread
	Opening      string // the first message of the thread
	Parent       string // the ID of the chat that the thread belongs to

	// These say who wrote what, which decides whether a tool must ask first, and what an erasure reaches.
	Forwarded        bool   // its author did not write or say all of Text and Files, which may include the quoted message's
	QuoteID          string // of the quoted message, if that is in the same chat
	QuoteAuthor      string // the ID of whoever sent the quoted message; empty if that is the bot, or is not known
	QuoteForwarded   bool   // the quote is from a forward, from another bot, from another chat or by an unknown author
	TitleAuthor      string // the ID of whoever named the topic or thread
	OpeningAuthor    string // the ID of whoever wrote Opening; empty for the bot
	OpeningForwarded bool   // Opening is a forward, or another bot's
}

// Deletion says that a message was removed.
type Deletion struct {
	Chat Chat
	ID   string
}

// Reaction says that a person has put an emoji on a message.
type Reaction struct {
	Chat   Chat
	ID     string // of that message
	Author string
}

// Typing says that a person is writing.
type Typing struct {
	Chat   Chat
	Author string
	Lasts  time.Duration
}

// Move says that a group has a new chat ID, under which message IDs start afresh.
type Move struct{ From, To string }

// Cursor records how far the adapter has read. An empty Position removes it.
type Cursor struct{ Name, Position string }

// Undecodable is an event that the adapter could not read. It becomes a dead letter.
type Undecodable struct {
	Key     string // the same if the event is repeated
	Chat    Chat   // as far as it could be read
	Author  string // likewise
	Payload []byte
	Err     error
}

func (Message) event()     {}
func (Deletion) event()    {}
func (Reaction) event()    {}
func (Typing) event()      {}
func (Move) event()        {}
func (Cursor) event()      {}
func (Undecodable) event() {}
