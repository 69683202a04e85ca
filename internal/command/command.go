// Package command is the table of chat commands: each one's name, who may use it, and what it does.
package command

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"lull/bot/contract"
	"lull/internal/models"
	"lull/internal/notice"
	"lull/internal/tool"
	"lull/internal/tool/builtin"
	"lull/store"
)

// Command is a row of the table.
type Command struct {
	Name     string
	argument string // one word for its optional argument, if it takes one
	may      permission
	run      func(Request) Outcome
}

type permission int

const (
	everyone       permission = iota
	ownersInGroups            // it changes what the whole chat shares
	owners
)

// table is a function because /help reads it.
func table() []Command {
	return []Command{
		{"start", "code", everyone, start},
		{"help", "", everyone, help},
		{"new", "", ownersInGroups, startAfresh},
		{"stop", "", everyone, stop},
		{"retry", "", everyone, retry},
		{"resend", "", everyone, resend},
		{"yes", "", everyone, yes},
		{"no", "", everyone, no},
		{"remind", "text", everyone, remind},
		{"task", "text", everyone, task},
		{"watch", "text", everyone, watch},
		{"reminders", "cancel", everyone, reminders},
		{"memory", "forget", everyone, memory},
		{"lists", "remove", everyone, lists},
		{"tools", "", everyone, tools},
		{"model", "name", everyone, model},
		{"prompt", "text", everyone, instruct},
		{"listen", "mode", everyone, listen},
		{"voice", "mode", everyone, voice},
		{"language", "code", everyone, language},
		{"timezone", "name", everyone, timezone},
		{"usage", "", everyone, usage},
		{"forget", "", ownersInGroups, forget},
		{"invite", "", owners, invite},
		{"allow", "id", owners, allow},
		{"revoke", "id", owners, revoke},
		{"status", "", owners, status},
		{"reload", "", owners, reload},
	}
}

// Menu lists the commands, in English.
func Menu() (menu []contract.Command) {
	for _, c := range table() {
		menu = append(menu, contract.Command{Name: c.Name, Description: notice.Menu(c.Name).String(), Argument: c.argument, OwnersOnly: c.may == owners})
	}
	return menu
}

// Parse returns nil for all but lull's own commands: "/etc/hosts is empty" is a question.
func Parse(text string) (command *Command, argument string) {
	name, ok := strings.CutPrefix(strings.TrimSpace(text), "/")
	if !ok {
		return nil, ""
	}
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name, argument = name[:end], strings.TrimSpace(name[end:])
	}
	all := table()
	i := slices.IndexFunc(all, func(c Command) bool { return strings.EqualFold(c.Name, name) })
	if i < 0 {
		return nil, ""
	}
	return &all[i], argument
}

// Request is a command being carried out, in the transaction that stores its message's key.
type Request struct {
	builtin.Scope // who asks, and where
	Setup
	Tx       *store.Tx
	Chat     contract.Chat
	Message  contract.Message
	Argument string
	Language string // the asker's

	Listening store.Listening // in a group, how lull listens now

	HearsAll  func(context.Context) bool // false if the platform keeps the group's other talk from the bot
	StartLink func(code string) string   // "" where the platform has no such links
}

// Setup is what commands know of the running bot.
type Setup struct {
	Models       *models.Set
	Tools        *tool.Kit
	Limits       contract.Limits
	SystemPrompt string
	PromptBytes  int
	Speaks       bool // there is a speech server
	DefaultZone  *time.Location

	Health func(language string) []string
	Reload func() (needRestart []string, err error) // nil if there is nothing to reload
}

// Outcome is what is left to do once a command has changed the database.
type Outcome struct {
	Reply   notice.Text // nil if an answer will follow by itself
	Private notice.Text // for the asker's eyes only

	// Later, unless nil, runs after the commit, and so may wait and use the Store. Its reply and private text are sent.
	Later func(context.Context) Outcome
}

func say(text notice.Text) Outcome { return Outcome{Reply: text} }

// Run carries a command out, if the asker may use it.
func (c *Command) Run(r Request) Outcome {
	if c.may == owners && !r.Owner || c.may == ownersInGroups && !r.mayChange() {
		return say(notice.OwnersOnly.Text())
	}
	return c.run(r)
}

// mayChange reports whether the asker may change what the whole chat shares.
func (r Request) mayChange() bool { return !r.Chat.Group || r.Owner }

// resets reports whether the argument asks for the default back.
func (r Request) resets() bool { return strings.EqualFold(r.Argument, "default") }

// confide keeps a text out of a group.
func (r Request) confide(text notice.Text) Outcome {
	if r.Chat.Group {
		return Outcome{Reply: notice.SentInPrivate.Text(), Private: text}
	}
	return say(text)
}

func help(r Request) Outcome {
	var lines notice.Text
	for _, c := range table() {
		if c.may != owners || r.Owner {
			lines = lines.Then(notice.Verbatim("/" + c.Name + ": " + notice.Menu(c.Name).In(r.Language)))
		}
	}
	return say(lines)
}
