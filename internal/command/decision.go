package command

import (
	"strings"
	"time"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/store"
)

// Bare is a message that is no command, and may be a plain yes or no.
type Bare struct {
	contract.Message
	Conversation int64
	Quiet        time.Duration // in a group, for how long nobody had written before it
}

// Decision returns /yes or /no if the message answers the question that waits for its author, and otherwise nil.
func (m Bare) Decision(tx store.Questions, yes bool) *Command {
	age, follows := tx.Age(m.Conversation, m.Message)
	if !follows || !m.pointsAtQuestion(tx, m.Quiet >= age) {
		return nil
	}
	name := "/no"
	if yes {
		name = "/yes"
	}
	command, _ := Parse(name)
	return command
}

// pointsAtQuestion keeps an "ok" to a reminder, or to someone else in a group, from running a tool.
func (m Bare) pointsAtQuestion(tx store.Questions, isNextLine bool) bool {
	if m.Quote != "" {
		return !m.Aside && strings.Contains(m.Quote, "/yes") // every question mentions /yes
	}
	return (!m.Aside || isNextLine) && !tx.HasSaidMore(m.Conversation, m.Author)
}

// MayBeYes reports whether a text is /yes, or a plain yes.
func MayBeYes(text string) bool {
	named, _ := Parse(text)
	typedYes, _ := notice.YesOrNo(text)
	return typedYes || named != nil && named.Name == "yes"
}
