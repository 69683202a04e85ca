package bot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"lull/store"
)

// Command describes a chat command for a platform's menu.
type Command struct {
	Name        string // without the slash
	Description string
	Argument    string // one lower-case word for its optional argument, if it takes one
	OwnersOnly  bool
}

var commands = []Command{
	{Name: "start", Description: "Say hello, or join with a code", Argument: "code"},
	{Name: "help", Description: "List the commands"},
	{Name: "new", Description: "Start a new conversation"},
	{Name: "stop", Description: "Stop answering what you just wrote"},
	{Name: "retry", Description: "Try what failed again, or redo the last answer"},
	{Name: "resend", Description: "Send an answer that may not have arrived"},
	{Name: "model", Description: "Show or choose the model", Argument: "name"},
	{Name: "prompt", Description: "Show or set the model's instructions", Argument: "text"},
	{Name: "usage", Description: "Show how much you have used"},
	{Name: "forget", Description: "Erase all stored text of this conversation"},
	{Name: "invite", Description: "Make a one-time code for a guest", OwnersOnly: true},
	{Name: "revoke", Description: "List the guests, or remove one", Argument: "id", OwnersOnly: true},
	{Name: "status", Description: "Show what is waiting and what has failed", OwnersOnly: true},
}

// Commands lists the chat commands.
func Commands() []Command { return slices.Clone(commands) }

const (
	greeting   = "Write as you like, in one message or several: I wait for a pause, then answer once. /help lists the commands."
	ownersOnly = "Only an owner can do that here."
	resetWord  = "default"
)

// parseCommand returns nil for all but lull's own commands: "/etc/hosts is empty" is a question.
func parseCommand(text string) (command *Command, argument string) {
	name, ok := strings.CutPrefix(strings.TrimSpace(text), "/")
	if !ok {
		return nil, ""
	}
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name, argument = name[:end], strings.TrimSpace(name[end:])
	}
	if i := slices.IndexFunc(commands, func(c Command) bool { return strings.EqualFold(c.Name, name) }); i >= 0 {
		return &commands[i], argument
	}
	return nil, ""
}

// request is a command being carried out, in the transaction that stores its message's key.
type request struct {
	*receipt
	Message
	conversation int64
	argument     string
}

func (r *receipt) obey(command *Command, q request) {
	answer := ownersOnly
	if !command.OwnersOnly || q.fromOwner() {
		answer = q.run(command.Name)
	}
	if answer != "" {
		r.account.notify(r.tx, q.conversation, answer)
	}
	r.checkTurn(q.conversation)
}

// run returns what to tell the chat, or "" if an answer will follow by itself.
func (q request) run(name string) string {
	switch name {
	case "start":
		return q.start()
	case "new":
		q.tx.StartAfresh(q.conversation)
		return "This is a new conversation."
	case "stop":
		if q.tx.Stop(q.conversation) {
			return "Stopped."
		}
		return "There was nothing to stop."
	case "retry":
		return q.retry()
	case "resend":
		if q.tx.ReplayAll(q.conversation, store.KindSend) > 0 {
			return ""
		}
		return "There is nothing to send again."
	case "model":
		return q.chooseModel()
	case "prompt":
		return q.setPrompt()
	case "usage":
		return q.usage()
	case "forget":
		return q.forget()
	case "invite":
		return q.invite()
	case "revoke":
		return q.revoke()
	case "status":
		return q.status()
	}
	return q.help()
}

func (q request) fromOwner() bool { return q.account.isOwner(q.tx, q.Author) }

// mayChange reports whether the author may change what the whole chat shares.
func (q request) mayChange() bool { return !q.Chat.Group || q.fromOwner() }

// start redeems a code for someone whom only this group lets in. An owner can try a link without using it up.
func (q request) start() string {
	if q.argument == "" || !q.Chat.Group || q.fromOwner() {
		return greeting
	}
	return q.account.redeem(q.tx, q.Message, q.argument) + greeting
}

func (q request) help() string {
	var lines []string
	for _, c := range commands {
		if !c.OwnersOnly || q.fromOwner() {
			lines = append(lines, fmt.Sprintf("/%s: %s", c.Name, c.Description))
		}
	}
	return joinLines(lines)
}

func (q request) retry() string {
	if reached := q.limitFor(q.tx, q.account, q.conversation, q.Author); reached != nil {
		return reached.notice
	}
	switch {
	case q.tx.ReplayAll(q.conversation, store.KindTurn) > 0:
	case q.tx.RetryNow(q.conversation):
		return "I'm on it."
	case !q.tx.AskAgain(q.conversation, q.Author):
		return "There is nothing of yours to retry."
	}
	return ""
}

func (q request) chooseModel() string {
	var names []string
	for _, model := range q.models {
		if !slices.Contains(names, model.Name()) {
			names = append(names, model.Name())
		}
	}
	choices := "Choose with /model and one of: " + strings.Join(names, ", ")
	settings := q.tx.Settings(q.conversation)
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, q.argument) })
	switch {
	case q.argument == "":
		return fmt.Sprintf("The model is %s. %s", q.chosen(settings.Model).Name(), choices)
	case !q.mayChange():
		return ownersOnly
	case i > 0:
		settings.Model = names[i]
	case i == 0 || strings.EqualFold(q.argument, resetWord):
		settings.Model = ""
	default:
		return "There is no such model. " + choices
	}
	q.tx.SaveSettings(q.conversation, settings)
	return fmt.Sprintf("The model is now %s.", q.chosen(settings.Model).Name())
}

func (q request) setPrompt() string {
	settings := q.tx.Settings(q.conversation)
	answer := "The model has its new instructions."
	switch longest := q.promptBytes() / 2; {
	case q.argument == "":
		return "Set the instructions with /prompt and your text, or go back with /prompt default. They are now:\n" +
			cmp.Or(settings.Prompt, "the default ones")
	case !q.mayChange():
		return ownersOnly
	case len(q.argument) > longest:
		return fmt.Sprintf("That is too long: instructions can have about %d characters.", longest)
	case strings.EqualFold(q.argument, resetWord):
		settings.Prompt, answer = "", "The model has its default instructions again."
	default:
		settings.Prompt = q.argument
	}
	q.tx.SaveSettings(q.conversation, settings)
	return answer
}

func (q request) usage() string {
	today, month := q.tx.UsageToday(q.account.id, q.Author), q.tx.UsageThisMonth(q.account.id, q.Author)
	lines := []string{
		fmt.Sprintf("Today: %s, %d tokens.", count(int(today.Replies), "answer"), today.Tokens),
		fmt.Sprintf("This month: %s, %d tokens.", count(int(month.Replies), "answer"), month.Tokens),
	}
	if most := q.options.Limits.RepliesPerDay; most > 0 && !q.fromOwner() {
		lines = append(lines, fmt.Sprintf("Your limit is %s a day.", count(most, "answer")))
	}
	if most := q.options.Limits.TokensPerMonth; most > 0 {
		lines = append(lines, fmt.Sprintf("Everyone together has used %d of this month's %d tokens.", q.tx.TokensThisMonth(), most))
	}
	return joinLines(lines)
}

func (q request) forget() string {
	if !q.mayChange() {
		return ownersOnly
	}
	q.tx.Forget(q.conversation)
	q.erased = true
	return "I've erased everything that I had stored of this conversation."
}
