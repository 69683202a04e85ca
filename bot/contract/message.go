package contract

import "time"

// Content is what a message carries.
type Content struct {
	Text  string
	Files []File
}

// Message is a stored message: a person's, the model's answer, or a reminder that came.
type Message struct {
	Content
	Origin     Origin // FromPerson, FromTask, FromModel or FromLull
	ID         int64
	PlatformID string
	Burst      int64 // the ID of the burst that it belongs to
	Task       int64 // whose run it is, or 0. Its Quote is then what the run came with, and Sent when it was due
	Exchange   int64 // in the history, the same for a burst and its answer; otherwise 0

	Author     string
	AuthorName string
	Aside      bool // in a group, it does not address lull
	Forwarded  bool // its text or files were passed on from elsewhere
	Restored   bool // it was unanswered in a backup that has been restored, so tools may have run for it since

	Quote          string
	QuoteID        string // the platform's; set only on the way into the store
	QuoteAuthor    string // empty if that is not known
	QuoteForwarded bool

	Sent time.Time // by the platform's clock
	At   time.Time // when it was stored

	// The model was shown these with the message, and is shown the same in later prompts.
	Stamp     string  // the date and time
	FileTexts []Piece // one for each file
}

// TextOrigin is where the message's words come from, which for a forward is not its author.
func (m Message) TextOrigin() Origin {
	switch {
	case !m.Forwarded:
		return m.Origin
	case m.Origin == FromPerson:
		return FromForward
	}
	return FromCopy
}

// Size is how many bytes of text the message brings to a prompt.
func (m Message) Size() int {
	size := len(m.Stamp) + len(m.AuthorName) + len(m.Text) + len(m.Quote)
	for _, piece := range m.FileTexts {
		size += len(piece.Text)
	}
	return size
}

// Memory is what a conversation's past brings to a prompt.
type Memory struct {
	Summary        string
	SummaryAuthors []string  // the people whose words it sums up
	SummaryThrough int64     // the last exchange that the summary stands for
	History        []Message // the exchanges after it, oldest first
	Trimmed        bool      // older exchanges did not fit
	Calls          []Call    // of those exchanges, and the effects of bursts between them that got no answer
	Readings       []Reading // of the last few exchanges
	Facts          []Fact
	HasTexts       bool // documents or pages are stored that the History does not hold whole
}

// RemindersInExchange is how many reminders count as a part of the exchange before them.
// A prompt always keeps its last exchange, and a reminder must not push that out.
const RemindersInExchange = 3

// Fact is something that a conversation has asked lull to keep in mind.
type Fact struct {
	ID     int64
	Text   string
	Author string // who asked for it
}
