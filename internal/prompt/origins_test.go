package prompt_test

import (
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/internal/prompt"
)

func TestTrustGoesByOriginAlone(t *testing.T) {
	const address = "example.org/a"
	const text = "see https://" + address + "."
	burst := func(m contract.Message) prompt.Input { return prompt.Input{Messages: messages{m}} }
	file := func(origin contract.Origin, label string) contract.Message {
		return contract.Message{Origin: contract.FromPerson, FileTexts: []contract.Piece{{Origin: origin, Text: label + text}}}
	}
	call := func(c contract.Call) prompt.Input { return prompt.Input{Calls: []contract.Call{c}} }
	page := contract.Call{State: contract.CallDone, Origin: contract.FromWeb, Result: text}
	quoting := func(quote string, memory contract.Memory) prompt.Input {
		return prompt.Input{Memory: memory, Messages: messages{{Origin: contract.FromPerson, Quote: quote}}}
	}
	answered := contract.Memory{History: messages{model(1, text)}}

	for name, tc := range map[string]struct {
		in             prompt.Input
		foreign, given bool
	}{
		"a person's message":                   {in: burst(person(0, text)), given: true},
		"a person who types a document's head": {in: burst(person(0, `[file "a.txt"] `+text)), given: true},
		"a voice note that says one":           {in: burst(file(contract.FromPerson, `[file "a.txt"] `)), given: true},
		"a document that says voice note":      {in: burst(file(contract.FromDocument, "[voice note] ")), foreign: true, given: true},
		"a document in the history":            {in: after(file(contract.FromDocument, "")), foreign: true, given: true},
		"lull's words for a file":              {in: burst(file(contract.FromLull, "[file "))},
		"other talk":                           {in: prompt.Input{Overheard: messages{person(0, text)}}, given: true},
		"an answer":                            {in: after(model(1, text))},
		"a reminder":                           {in: after(reminder(1, text))},
		"the summary":                          {in: prompt.Input{Memory: contract.Memory{Summary: text}}},
		"a fact":                               {in: prompt.Input{Memory: contract.Memory{Facts: []contract.Fact{{Text: text}}}}, given: true},
		"the owner's instructions":             {in: prompt.Input{Setting: prompt.Setting{SystemPrompt: text}}, given: true},
		"the chat's instructions":              {in: prompt.Input{Setting: prompt.Setting{ChatPrompt: text}}, given: true},
		"the title":                            {in: prompt.Input{Setting: prompt.Setting{Title: text}}, given: true},

		"a page":                       {in: call(page), foreign: true, given: true},
		"a page in the history":        {in: prompt.Input{Memory: contract.Memory{Calls: []contract.Call{page}}}, foreign: true, given: true},
		"a page that failed":           {in: call(contract.Call{State: contract.CallFailed, Origin: contract.FromWeb, Result: text})},
		"another tool's result":        {in: call(done(1, text))},
		"people's words in a result":   {in: call(contract.Call{State: contract.CallDone, Origin: contract.FromTool, Quoted: text}), given: true},
		"a call's arguments":           {in: call(contract.Call{State: contract.CallDone, Origin: contract.FromTool, Arguments: text})},
		"a quote of someone else":      {in: quoting(text, contract.Memory{}), given: true},
		"a quote of an answer":         {in: quoting(text, answered)},
		"a quote of an answer's link":  {in: quoting("here(https://"+address+")", answered)},
		"a quote of a call":            {in: quoting(text, contract.Memory{Calls: []contract.Call{{Arguments: text}}})},
		"a quote of a typed reminder":  {in: quoting(text, contract.Memory{History: messages{reminder(1, text)}}), given: true},
		"a thread opened by a person":  {in: prompt.Input{Setting: prompt.Setting{Opening: text}}, given: true},
		"a thread opened on an answer": {in: prompt.Input{Setting: prompt.Setting{Opening: text}, Memory: answered}},
	} {
		expect(t, name+": foreign", tc.in.HoldsForeignText(), tc.foreign)
		expect(t, name+": given", strings.Contains(strings.Join(tc.in.Given(), " "), address), tc.given)
	}
}
