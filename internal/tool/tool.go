// Package tool says what a tool is, and holds those that keep their data in
// lull's own database. Packages mcp and web, below it, reach outside.
package tool

import (
	"context"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/store"
)

// Tool is something that the model may ask for.
type Tool struct {
	contract.ToolSpec
	Effect    bool    // it changes something, so it runs at most once
	Confirm   Confirm // when it waits for the asker's yes
	Untrusted bool    // its result is strangers' text, which may give the model orders

	// Run makes one try. An error becomes the model's result, so it is short and
	// holds no secret. Its class says what became of an effect: failure.NotYet if
	// the call provably never left, failure.Permanent if the other side reported
	// that it failed. With any other class, or none, the outcome is unknown.
	Run func(ctx context.Context, call Call) (result string, err error)

	// Change takes the place of Run for an effect on lull's own database. It runs
	// in the transaction that records it, so it happens exactly once.
	Change func(tx *store.Tx, call Call) Outcome

	// Question, unless nil, asks for a yes in a plain sentence that shows all that the call would do.
	Question func(call Call) notice.Text

	// PeoplesWords, unless nil, returns the part of a result that people in this chat wrote.
	PeoplesWords func(result string) string
}

// Ask words the question for a call that waits for a yes.
func (t Tool) Ask(call Call) notice.Text {
	if t.Question != nil {
		return t.Question(call)
	}
	return notice.AskToRun.With(t.Name).Then(notice.Verbatim(call.Arguments))
}

// Outcome is what came of a Change.
type Outcome struct {
	Result string      // for the model
	Told   notice.Text // for the chat, in lull's own words
	Failed bool
}

// Confirm says when a tool waits for a yes. Whatever it says, an effect waits
// once its burst has a call whose outcome is unknown.
type Confirm int

// The policies.
const (
	Never          Confirm = iota
	AfterUntrusted         // while a page, a search result or a document is in the prompt
	Always
)

// Call is what a tool is run with.
type Call struct {
	Arguments string // a valid JSON object
	MaxResult int    // bytes; a longer result is cut

	// Given is the text in which an address may have been given to the model:
	// what people wrote or had remembered, and what searches and pages returned.
	Given []string
}

// Asker is whom tools are offered to.
type Asker struct {
	IDs   []string // the person, the chat, and a thread's parent
	Owner bool
}

// Source offers tools. It is safe for concurrent use.
type Source interface {
	// Tools is called for every turn, so it is quick, and keeps the same order.
	// A source in trouble returns what it can.
	Tools(ctx context.Context, asker Asker) []Tool
}
