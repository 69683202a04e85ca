package bot

import (
	"slices"
	"strings"
	"time"

	"lull/internal/command"
	"lull/internal/notice"
	"lull/internal/pause"
)

// readAsDecision returns /yes or /no for a bare yes or no that answers lull's question, and otherwise nil.
func (in *intake) readAsDecision(m Message, quiet time.Duration) *command.Command {
	yes, isEither := notice.YesOrNo(m.Text)
	if !isEither || m.Edited || m.Untyped > 0 || len(m.Files) > 0 {
		return nil
	}
	conversation := in.find(m.Chat)
	age, follows := in.tx.Questions.Age(conversation, m.stored())
	if !follows || !in.pointsAtQuestion(conversation, m, quiet >= age) {
		return nil
	}
	return command.Decision(yes)
}

// pointsAtQuestion keeps an "ok" to a reminder, or to someone else in a group, from running a tool.
func (in *intake) pointsAtQuestion(conversation int64, m Message, isNextLine bool) bool {
	addressesLull := !m.Chat.Group || m.Addressed
	if m.Quote != "" {
		return addressesLull && strings.Contains(m.Quote, "/yes") // every question names it
	}
	return (addressesLull || isNextLine) && !in.tx.Questions.HasSaidMore(conversation, m.Author)
}

// awaitQuestions lets the verdict on a question that is being sent come in
// before a yes to it, since only a yes to a delivered question counts.
func (in *inbox) awaitQuestions(events []Event) {
	const step, steps = 10 * time.Millisecond, 25
	isYes := func(event Event) bool {
		m, _ := event.(Message)
		named, _ := command.Parse(m.Text)
		typedYes, _ := notice.YesOrNo(m.Text)
		return typedYes || named != nil && named.Name == "yes"
	}
	for range steps {
		if in.account.sends.questions.Load() == 0 || !slices.ContainsFunc(events, isYes) {
			return
		}
		pause.Sleep(in.bot.serving, step)
	}
}
