// Package tool says what a tool is, and which ones a person is offered. Below it, package
// builtin has those that keep their data in lull's database, and mcp and web reach outside.
package tool

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"

	"lull/bot/contract"
	"lull/internal/notice"
)

// Tool is something that the model may ask for.
type Tool struct {
	contract.ToolSpec
	Server  string          // the MCP server that it comes from, or empty for one of lull's own
	Effect  bool            // it changes something, so it runs at most once
	Confirm Confirm         // when it waits for the asker's yes
	Origin  contract.Origin // of its results; empty leaves that to each Result

	// Allows, unless nil, says who may use it, by the newest configuration. Nil allows everyone whom lull answers.
	Allows func(Asker) bool

	// Local marks an effect on lull's own database. It has no Run: builtin.Scope.Change
	// carries it out in the transaction that records it, so it happens exactly once.
	Local bool

	// Shared marks a call from a private chat that any member of a group could make there, so their words may lead to it.
	Shared bool

	// UndoneBy, on a Local tool, reports whether a later call took back the effect that had this result. Nil means that none can.
	UndoneBy func(result string, later contract.Call) bool

	// Keeps is set on a Local tool that may run without asking. It returns the words that a call would store.
	Keeps func(arguments string) string

	// Opens is set on a tool that requests an address. It reports whether the call's address is in the call's Given.
	Opens func(call Call) (given bool)

	Patience      time.Duration // how long a call may take, if that is more than the configuration gives
	ArgumentBytes int           // how long its arguments may be, if that is more than a question could show
	Missed        notice.Text   // what the chat is told if a burst's last call of it made no file

	// Narrow is set on a tool whose arguments decide whether it is an effect, or when it asks. It changes those fields.
	Narrow func(t *Tool, arguments string)

	// Check, unless nil, comes before a call is asked about or started. An error becomes the model's result.
	Check func(ctx context.Context, call Call) error

	// Run makes one try. An error becomes the model's result, so it is short and
	// holds no secret. Its class says what became of an effect: failure.NotYet if
	// the call provably never left, failure.Permanent if the other side reported
	// that it failed. With any other class, or none, the outcome is unknown.
	Run func(ctx context.Context, call Call) (Result, error)

	// Question, unless nil, asks for a yes in a plain sentence that shows all that the call would do.
	// An error says why the call cannot run, and becomes the model's result.
	Question func(call Call) (notice.Text, error)
}

// Result is what a tool returns to the model.
type Result struct {
	Text  string
	Files []contract.Upload   // for the chat
	Whole *contract.WholeText // to be kept, if Text is only its beginning

	// These describe a text that comes from lull's own database.
	Origin  contract.Origin // contract.FromCopy if a part of it is foreign
	Quoted  string          // the part that people in this chat wrote
	Authors []string        // those who wrote it, or for whom the model did
}

// For returns the tool as it is for one call.
func (t Tool) For(arguments string) Tool {
	if t.Narrow != nil {
		t.Narrow(&t, arguments)
	}
	return t
}

// Ask words the question for a call that waits for a yes.
func (t Tool) Ask(call Call) (notice.Text, error) {
	if t.Question != nil {
		return t.Question(call)
	}
	return notice.AskToRun.With(t.Name).Then(notice.Verbatim(Visible(call.Arguments))), nil
}

// Permits reports whether someone whom lull answers may use the tool.
func (t Tool) Permits(asker Asker) bool { return t.Allows == nil || t.Allows(asker) }

// Queued tells the model no more than is known of a file that has yet to leave.
func Queued(file contract.Upload) string {
	return fmt.Sprintf("[%q%s", file.Name, IsQueued)
}

// IsQueued ends the result of a call that has a file for the chat.
const IsQueued = " is queued for the chat. Do not repeat or link it.]"

// Visible spells out the characters that a chat would hide, or that would reorder their neighbours, so that a question shows all.
func Visible(text string) string {
	const joiners = "\u200c\u200d" // Persian, the Indic scripts and emoji need them
	var visible strings.Builder
	for _, r := range text {
		isHidden := unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point)
		if isHidden && !strings.ContainsRune(joiners, r) {
			fmt.Fprintf(&visible, "<%U>", r)
		} else {
			visible.WriteRune(r)
		}
	}
	return visible.String()
}

// Confirm is the part of the rule for consent that a tool chooses. Package consent has the rest.
type Confirm int

// The policies.
const (
	Never        Confirm = iota
	AfterForeign         // while foreign text is in the prompt
	Always
)

// Call is what a tool is run with.
type Call struct {
	Arguments string // a valid JSON object
	MaxResult int    // bytes; a longer result is cut

	Zone          *time.Location                        // the chat's; nil means the machine's
	NewestPicture func() (_ contract.Image, found bool) // in view

	// ReserveForFiles, unless it is nil, waits until so many bytes of the result's Files may stay in memory.
	ReserveForFiles func(ctx context.Context, bytes int64) error

	// Given is the text in which an address may have been given to the model:
	// what people wrote or had remembered, and what documents, searches and pages held.
	Given []string
}

// Asker is whom tools are offered to.
type Asker struct {
	IDs   []string // the person, the chat, and a thread's parent
	Owner bool

	// Awaits names a tool that is about to run. A Source that is still starting what would offer it waits for that.
	Awaits string
}

// Source offers tools. It is safe for concurrent use.
type Source interface {
	// Tools is called for every turn, so it is quick unless the asker Awaits a tool. It keeps the same order.
	// A source in trouble returns what it can.
	Tools(ctx context.Context, asker Asker) []Tool
}
