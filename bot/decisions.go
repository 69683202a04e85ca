package bot

import (
	"slices"
	"time"

	"lull/internal/command"
	"lull/internal/notice"
	"lull/internal/pause"
)

// readAsDecision returns /yes or /no for a bare yes or no that answers lull's question, and otherwise nil.
// In a group it may answer someone else, so it must address lull or be the first line after the question.
func (in *intake) readAsDecision(m Message, quiet time.Duration) *command.Command {
	yes, isEither := notice.YesOrNo(m.Text)
	if !isEither || m.Edited || m.Untyped > 0 || len(m.Files) > 0 {
		return nil
	}
	stored := m.stored()
	age, follows := in.tx.QuestionAge(in.find(m.Chat), stored)
	if !follows || stored.Aside && (m.Quote != "" || quiet < age) {
		return nil
	}
	return command.Decision(yes)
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
