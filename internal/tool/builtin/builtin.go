// Package builtin has the tools that keep their data in lull's own database: reminders, facts and the search of the history.
package builtin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/internal/tool"
	"lull/store"
)

// Scope is all that a built-in tool can reach: one person in one conversation.
type Scope struct {
	tool.Asker
	Store                 *store.Store
	Account, Conversation int64
	Person                string
	Group                 bool
	Zone                  *time.Location
	ReplyTo               string // what a reminder is attached to
	FactBytes             int    // how much of a prompt the facts may take

	afterForeignText bool // the model may have taken a reminder's words from there
}

// Offer returns all of a kit's tools for the scope, the built-in ones first.
func (s Scope) Offer(ctx context.Context, kit *tool.Kit) (tools []tool.Tool) {
	if kit.Reminders {
		tools = append(tools, s.reminderTools()...)
	}
	if kit.Memory {
		tools = append(tools, s.memoryTools()...)
	}
	return append(tools, kit.Offer(ctx, s.Asker)...)
}

// Outcome is what came of a change.
type Outcome struct {
	Result string      // for the model
	Told   notice.Text // for the chat, in lull's own words
	Undo   int64       // the reminder that was set, or 0
	Failed bool
}

func failed(why string) Outcome { return Outcome{Result: why, Failed: true} }

// Change carries out the call of a Local tool. Each gets only the view that it needs.
func (s Scope) Change(tx *store.Tx, call contract.Call) Outcome {
	a, err := decode(call.Arguments)
	if err != nil {
		return failed(err.Error())
	}
	switch call.Tool {
	case "remember":
		return s.remember(tx.Facts, a)
	case "forget_fact":
		return s.forgetFact(tx.Facts, a)
	case "set_reminder":
		s.afterForeignText = call.Origin.IsForeign()
		return s.setReminder(tx.Reminders, a)
	case "cancel_reminder":
		return s.CancelReminder(tx.Reminders, int64(a.ID))
	}
	return failed("there is no such tool")
}

// removedBy is the UndoneBy of a tool that makes something. The first number in its result is that thing's ID,
// unless the removal has erased the result too.
func removedBy(remover string) func(string, contract.Call) bool {
	return func(result string, later contract.Call) bool {
		numbers := strings.FieldsFunc(result, func(r rune) bool { return !unicode.IsDigit(r) })
		a, err := decode(later.Arguments)
		isNamed := err == nil && slices.Index(numbers, fmt.Sprint(a.ID)) == 0
		return later.Tool == remover && (isNamed || result == contract.ErasedResult)
	}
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

func decode(text string) (a arguments, _ error) {
	err := json.Unmarshal([]byte(text), &a)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return a, fmt.Errorf("%s must be a string", strings.ToLower(mismatch.Field))
	}
	return a, err
}

const idSchema = `{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"]}`
