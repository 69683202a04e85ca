// Package tool says what a tool is, and which ones a person is offered. Below it, package
// builtin has those that keep their data in lull's database, and mcp and web reach outside.
package tool

import (
	"context"

	"lull/bot/contract"
	"lull/internal/notice"
)

// Tool is something that the model may ask for.
type Tool struct {
	contract.ToolSpec
	Effect  bool            // it changes something, so it runs at most once
	Confirm Confirm         // when it waits for the asker's yes
	Origin  contract.Origin // of its results; empty means contract.FromTool

	// Local marks an effect on lull's own database. It has no Run: builtin.Scope.Change
	// carries it out in the transaction that records it, so it happens exactly once.
	Local bool

	// Run makes one try. An error becomes the model's result, so it is short and
	// holds no secret. Its class says what became of an effect: failure.NotYet if
	// the call provably never left, failure.Permanent if the other side reported
	// that it failed. With any other class, or none, the outcome is unknown.
	Run func(ctx context.Context, call Call) (Result, error)

	// Question, unless nil, asks for a yes in a plain sentence that shows all that the call would do.
	Question func(call Call) notice.Text
}

// Result is what a tool returns to the model.
type Result struct {
	Text   string
	Quoted string // the part of the text that people in this chat wrote
}

// Ask words the question for a call that waits for a yes.
func (t Tool) Ask(call Call) notice.Text {
	if t.Question != nil {
		return t.Question(call)
	}
	return notice.AskToRun.With(t.Name).Then(notice.Verbatim(call.Arguments))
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
