package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"lull/internal/document"
	"lull/store"
)

// Kit is all the tools that a bot has, and the bounds on their use.
type Kit struct {
	Reminders bool // set_reminder, list_reminders and cancel_reminder
	Memory    bool // remember, forget_fact and search_history
	Web       []Tool
	Sources   []Source

	// Documents is the reader that the Web tools use. Attachments go through it too, so that one child runs at a time.
	Documents *document.Reader

	MaxSteps int           // rounds of calls in one burst
	Timeout  time.Duration // one call
}

// Reader returns the kit's Documents, or else a new reader.
func (k *Kit) Reader() *document.Reader {
	if k == nil || k.Documents == nil {
		return document.NewReader()
	}
	return k.Documents
}

// Scope is all that a built-in tool can reach: one person in one conversation.
type Scope struct {
	Asker
	Store                 *store.Store
	Account, Conversation int64
	Person                string
	Zone                  *time.Location
	ReplyTo               string // what a reminder is attached to
	FactBytes             int    // how much of a prompt the facts may take
}

// Offer returns the tools for a scope, always in the same order. A nil Kit has none.
func (k *Kit) Offer(ctx context.Context, s Scope) (tools []Tool) {
	if k == nil {
		return nil
	}
	const builtIn = 6
	tools = make([]Tool, 0, builtIn+len(k.Web))
	if k.Reminders {
		tools = append(tools, s.reminderTools()...)
	}
	if k.Memory {
		tools = append(tools, s.memoryTools()...)
	}
	tools = append(tools, k.Web...)
	for _, source := range k.Sources {
		tools = append(tools, source.Tools(ctx, s.Asker)...)
	}
	return tools
}

// arguments are those of all the built-in tools.
type arguments struct {
	Text, When, Repeat string
	Fact, Query        string
	ID                 number
}

// number is an ID, which models write with or without quotes.
type number int64

func (n *number) UnmarshalJSON(data []byte) error {
	value, err := strconv.ParseInt(strings.Trim(string(data), `"#`), 10, 64)
	if err != nil {
		return fmt.Errorf("id must be a number, not %.40s", data)
	}
	*n = number(value)
	return nil
}

func decode(call Call) (a arguments, _ error) {
	err := json.Unmarshal([]byte(call.Arguments), &a)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return a, fmt.Errorf("%s must be a string", strings.ToLower(mismatch.Field))
	}
	return a, err
}

// change makes a Change of a function that takes the arguments decoded.
func change(apply func(*store.Tx, arguments) Outcome) func(*store.Tx, Call) Outcome {
	return func(tx *store.Tx, call Call) Outcome {
		a, err := decode(call)
		if err != nil {
			return failed(err.Error())
		}
		return apply(tx, a)
	}
}

func failed(why string) Outcome { return Outcome{Result: why, Failed: true} }

const idSchema = `{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"]}`
