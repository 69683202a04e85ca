package builtin

import (
	"errors"
	"fmt"
	"slices"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/internal/tool"
	"lull/store"
)

const (
	maxFacts     = 50
	maxFactBytes = 500
)

var errNoSuchFact = errors.New("there is no fact with that id here")

func (s Scope) memoryTools() []tool.Tool {
	return []tool.Tool{{
		ToolSpec: contract.ToolSpec{
			Name: "remember", Description: "Keep a fact that you are asked to remember or note.",
			Parameters: `{"type":"object","properties":{"fact":{"type":"string"}` + s.chatParameter() + `},"required":["fact"]}`,
		},
		Effect: true, Local: true, UndoneBy: removedBy("forget_fact"), Confirm: tool.AfterForeign, Question: s.askToRemember,
		Check: s.checkChat,
		Narrow: func(t *tool.Tool, arguments string) {
			if a, _ := decode(arguments); s.namesOtherChat(a) { // it carries words from one chat to another
				t.Confirm = tool.Always
			}
		},
	}, {
		ToolSpec: contract.ToolSpec{Name: "forget_fact", Description: "Erase a kept fact.", Parameters: idSchema},
		Effect:   true, Local: true, Confirm: tool.AfterForeign, Question: s.askToForget,
		Allows: func(asker tool.Asker) bool { return asker.Owner || !s.Group }, // as for /memory forget
	}, s.searchTool(), s.documentTool()}
}

// fact is the argument as it is kept, on one line.
func (a arguments) fact() string { return oneLine(a.Fact) }

func (s Scope) askToRemember(call tool.Call) (notice.Text, error) {
	a, err := decode(call.Arguments)
	if err != nil || !s.namesOtherChat(a) {
		return notice.AskToRemember.With(tool.Visible(a.fact())), err
	}
	group, err := s.lookUpGroup(a.Chat)
	return notice.AskToRememberThere.With(tool.Visible(group.Title), tool.Visible(a.fact())), err
}

func (s Scope) askToForget(call tool.Call) (notice.Text, error) {
	a, err := decode(call.Arguments)
	if err != nil {
		return nil, err
	}
	var facts []contract.Fact
	if err := s.Store.View(func(tx *store.Tx) { facts = tx.Facts.List(s.Conversation) }); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(facts, func(f contract.Fact) bool { return f.ID == int64(a.ID) })
	if i < 0 {
		return nil, errNoSuchFact
	}
	return notice.AskToForget.With(facts[i].Text), nil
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
		return failed(errNoSuchFact.Error())
	}
	return Outcome{Result: "Erased."}
}
