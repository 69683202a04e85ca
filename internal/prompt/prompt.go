// Package prompt decides what a model is shown of a conversation, and in which words.
// It is pure: it reads no clock, database or network.
package prompt

import "lull/bot/contract"

// Input is all that a prompt can be made of.
type Input struct {
	Setting
	Memory    contract.Memory
	Overheard []contract.Message // a group's other talk

	// The burst, with what has been read and called for it so far.
	Messages []contract.Message
	Passages []contract.Piece // of long documents, that match its words
	Pictures []contract.Picture
	Calls    []contract.Call

	Tools      []contract.ToolSpec
	OutOfSteps bool // the model has had all its rounds of calls

	Run *Run // nil unless the burst is a task's

	Mark    *Mark // that the model may give; nil for none
	Crossed int64 // the exchange whose reply the burst crossed, or 0
}

// Setting is where a conversation takes place, and with whom.
type Setting struct {
	Platform   string
	BotName    string
	PersonName string
	Owner      bool // the person is one

	SendsFiles, Speaks bool // what lull can send beside text

	Group     bool
	Overhears bool   // the group's other talk is kept
	Title     string // of the group or the thread
	Opening   string // a thread's first message

	TitleAuthor      string // empty unless a member has named a topic or a thread
	OpeningAuthor    string // empty if that is the bot
	OpeningForwarded bool

	SystemPrompt string // the owner's instructions
	ChatPrompt   string // the chat's own
}

// Capacity is what a model can take. Its sizes are in bytes of plain English, as contract.Bulk measures them.
type Capacity struct {
	Bytes         int // the size that a prompt is made to fit
	WithDocuments int // the size to which documents and tools may take it, if that is larger
	Ceiling       int // the size above which the server would refuse or cut it; 0 if that is not known

	Rates contract.Rates

	// Refused is a lower size for each kind of prompt that the model has found too long, and otherwise 0.
	Refused [contract.StuffKinds]int

	CallsTools bool
}

// Largest is the most that any prompt is made to fit.
func (c Capacity) Largest() int { return max(c.Bytes, c.WithDocuments) }
