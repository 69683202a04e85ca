package tool

import (
	"fmt"
	"strings"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/store"
)

const (
	maxFacts     = 50
	maxFactBytes = 500
)

func (s Scope) memoryTools() []Tool {
	return []Tool{{
		ToolSpec: contract.ToolSpec{
			Name: "remember", Description: "Keep a short fact for good.",
			Parameters: `{"type":"object","properties":{"fact":{"type":"string"}},"required":["fact"]}`,
		},
		Effect: true, Confirm: AfterUntrusted, Change: change(s.remember), Question: askToRemember,
	}, {
		ToolSpec: contract.ToolSpec{Name: "forget_fact", Description: "Erase a kept fact.", Parameters: idSchema},
		Effect:   true, Change: change(s.forgetFact),
	}, {
		ToolSpec: contract.ToolSpec{
			Name: "search_history", Description: "Find this chat's older messages by words.",
			Parameters: `{"type":"object","properties":{"query":{"type":"string"}},"required":["query"]}`,
		},
		Run: s.searchHistory, PeoplesWords: withoutAnswers,
	}}
}

// fact is the argument as it is kept, on one line.
func (a arguments) fact() string { return strings.Join(strings.Fields(a.Fact), " ") }

func askToRemember(call Call) notice.Text {
	a, _ := decode(call) // what cannot be decoded is not kept either
	return notice.AskToRemember.With(a.fact())
}

func (s Scope) remember(tx *store.Tx, a arguments) Outcome {
	text := a.fact()
	facts, size := tx.Facts.List(s.Conversation), len(text)
	for _, fact := range facts {
		if fact.Text == text {
			return Outcome{Result: fmt.Sprintf("That is fact %d already.", fact.ID)}
		}
		size += len(fact.Text)
	}
	switch {
	case text == "":
		return failed("fact is missing")
	case len(text) > maxFactBytes:
		return failed("that is too long for a fact; keep it to one sentence")
	case len(facts) >= maxFacts:
		return failed(fmt.Sprintf("this chat has its limit of %d facts; erase one first", maxFacts))
	case size > s.FactBytes:
		return failed("this chat's facts fill their share of the prompt; erase one first")
	}
	return Outcome{Result: fmt.Sprintf("Kept as fact %d.", tx.Facts.Add(s.Conversation, text))}
}

func (s Scope) forgetFact(tx *store.Tx, a arguments) Outcome {
	if !tx.Facts.Delete(s.Conversation, int64(a.ID)) {
		return failed("there is no fact with that id here")
	}
	return Outcome{Result: "Erased."}
}
