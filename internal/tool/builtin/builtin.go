// Package builtin has the tools that keep their data in lull's own database: reminders, facts, lists, the history and its documents.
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
	"lull/internal/share"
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
	Title                 string        // of the chat
	ReplyTo               string        // what a reminder is attached to
	FactBytes             int           // how much of a prompt the facts may take
	Running               int64         // the task whose run this is, or 0
	TaskInterval          time.Duration // the shortest repeat of a task
	CanWatch              bool          // pages may be read
	UploadLimit           int64         // of one file that is sent; 0 if the platform takes none
	PicturesPerDay        int           // 0 means no limit
	Painting              *share.Pool   // for the pictures that are being made
	TextMemory            *share.Pool   // for the whole texts that are in memory at a time

	// Reaches reports whether the person still has access to a group's conversation, and the platform shows them as a member.
	Reaches func(ctx context.Context, conversation int64) bool

	otherTitle       string // of the group that Conversation is, if the person is elsewhere
	afterForeignText bool   // the model may have taken the words that it stores from there
}

// Offer returns all of a kit's tools for the scope, the built-in ones first.
func (s Scope) Offer(ctx context.Context, kit *tool.Kit) []tool.Tool {
	const usualCount = 12
	tools := make([]tool.Tool, 0, usualCount)
	if kit.Reminders {
		tools = append(tools, s.reminderTool())
	}
	if kit.Tasks && s.Running == 0 {
		tools = append(tools, s.taskTool())
	}
	if kit.Reminders || kit.Tasks {
		tools = append(tools, s.agendaTools()...)
	}
	if kit.Memory {
		tools = append(tools, s.memoryTools()...)
	}
	if kit.Lists {
		tools = append(tools, s.listTool())
	}
	if kit.Calculator {
		tools = append(tools, s.calculator(kit.Documents))
	}
	if kit.Files && s.UploadLimit > 0 {
		tools = append(tools, fileTool())
	}
	if kit.Painter != nil && s.UploadLimit > 0 {
		tools = append(tools, s.pictureTool(kit.Painter))
	}
	return append(tools, kit.Offer(ctx, s.Asker)...)
}

// Outcome is what came of a change.
type Outcome struct {
	Result string      // for the model
	Told   notice.Text // for the chat, in lull's own words
	Undo   Undo
	Files  []contract.Upload
	Failed bool

	// These describe a Result that quotes what others have stored.
	Foreign bool
	Authors []string
}

// Undo is the command that takes a change back, and the number that it needs. The zero value means none.
type Undo struct {
	Command string
	ID      int64
}

func failed(why string) Outcome { return Outcome{Result: why, Failed: true} }

// Change carries out the call of a Local tool. Each gets only the view that it needs.
func (s Scope) Change(tx *store.Tx, call contract.Call) Outcome {
	a, err := decode(call.Arguments)
	if err != nil {
		return failed(err.Error())
	}
	s.afterForeignText = call.Origin.IsForeign()
	switch call.Tool {
	case "send_file":
		return sendFile(a)
	case "use_list":
		return s.inChat(tx.People, a, func(there Scope) Outcome { return there.changeList(tx.Lists, a) })
	case "remember":
		return s.inChat(tx.People, a, func(there Scope) Outcome { return there.remember(tx.Facts, a) })
	case "forget_fact":
		return s.forgetFact(tx.Facts, a)
	case "set_reminder":
		return s.setReminder(tx.Reminders, tx.People, a)
	case "schedule_task":
		return s.scheduleTask(tx.Reminders, tx.Tasks, a)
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
	Text, When, Repeat, Until, For string
	Prompt, Watch, Content         string
	Edit                           flag
	Fact, Query, Code              string
	Name, Chat                     string
	Add, Remove                    items
	ID, Page                       number
}

// flag is a truth value, which models write with or without quotes.
type flag bool

func (f *flag) UnmarshalJSON(data []byte) error {
	value, err := strconv.ParseBool(strings.Trim(string(data), `"`))
	if err != nil && string(data) != "null" {
		return fmt.Errorf("%.40s must be true or false", data)
	}
	*f = flag(value)
	return nil
}

// items is a list of texts, which models also write as one text.
type items []string

func (list *items) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		data = []byte(one) // it may be a list in quotes
	}
	if json.Unmarshal(data, (*[]string)(list)) != nil {
		*list = items{one}
		if one == "" && len(data) > 0 {
			return errors.New("add and remove must be lists of strings")
		}
	}
	for i, text := range *list {
		(*list)[i] = oneLine(text)
	}
	*list = slices.DeleteFunc(*list, func(text string) bool { return text == "" })
	return nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// number is an ID or a page, which models write with or without quotes.
type number int64

func (n *number) UnmarshalJSON(data []byte) error {
	digits := strings.Trim(string(data), `"#`)
	value, err := strconv.ParseInt(digits, 10, 64)
	if err != nil && digits != "null" && digits != "" {
		return fmt.Errorf("a page or an id must be a number, not %.40s", data)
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
