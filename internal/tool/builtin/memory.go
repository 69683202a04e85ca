package builtin

import (
	"fmt"
	"strings"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/internal/tool"
	"lull/store"
)

const (
	maxFacts     = 50
	maxFactBytes = 500
)

func (s Scope) memoryTools() []tool.Tool {
	return []tool.Tool{{
		ToolSpec: contract.ToolSpec{
			Name: "remember", Description: "Keep a short fact for good.",
			Parameters: `{"type":"object","properties":{"fact":{"type":"string"}},"required":["fact"]}`,
		},
		Effect: true, Confirm: tool.AfterUntrusted, Local: true, Question: askToRemember,
	}, {
		ToolSpec: contract.ToolSpec{Name: "forget_fact", Description: "Erase a kept fact.", Parameters: idSchema},
		Effect:   true, Local: true,
	}, {
		ToolSpec: contract.ToolSpec{
			Name: "search_history", Description: "Find this chat's older messages by words.",
			Parameters: `{"type":"object","properties":{"query":{"type":"string"}},"required":["query"]}`,
		},
		Run: s.searchHistory,
	}}
}

// fact is the argument as it is kept, on one line.
func (a arguments) fact() string { return strings.Join(strings.Fields(a.Fact), " ") }

func askToRemember(call tool.Call) notice.Text {
	a, _ := decode(call.Arguments) // what cannot be decoded is not kept either
	return notice.AskToRemember.With(a.fact())
}

func (s Scope) remember(kept store.Facts, a arguments) Outcome {
	text := a.fact()
	facts, size := kept.List(s.Conversation), len(text)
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
	return Outcome{Result: fmt.Sprintf("Kept as fact %d.", kept.Add(s.Conversation, s.Person, text))}
}

func (s Scope) forgetFact(kept store.Facts, a arguments) Outcome {
	if !kept.Delete(s.Conversation, int64(a.ID)) {
		return failed("there is no fact with that id here")
	}
	return Outcome{Result: "Erased."}
}
