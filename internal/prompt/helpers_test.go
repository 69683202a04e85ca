package prompt_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/internal/prompt"
)

const stamp = "[Monday 2026-03-02 09:30 UTC]"

var (
	usual = prompt.Capacity{Bytes: 3072 * contract.BytesPerToken, CallsTools: true}
	tools = []contract.ToolSpec{{Name: "look", Description: "Looks.", Parameters: "{}"}}
)

type messages = []contract.Message

func message(origin contract.Origin, exchange int64, text string) contract.Message {
	return contract.Message{Content: contract.Content{Text: text}, Origin: origin, Exchange: exchange, AuthorName: "Ann"}
}

func person(exchange int64, text string) contract.Message {
	return message(contract.FromPerson, exchange, text)
}

func model(exchange int64, text string) contract.Message {
	return message(contract.FromModel, exchange, text)
}

func reminder(exchange int64, text string) contract.Message {
	return message(contract.FromLull, exchange, text)
}

func stamped(m contract.Message) contract.Message {
	m.Stamp = stamp
	return m
}

// talk makes exchanges 1 to n. Each asks "q" and its number, and has an answer of the given size.
func talk(n int64, answerBytes int) (history messages) {
	for i := range n {
		history = append(history, person(i+1, fmt.Sprint("q", i+1)), model(i+1, strings.Repeat("a", answerBytes)))
	}
	return history
}

// after is an input whose burst is "now".
func after(history ...contract.Message) prompt.Input {
	return prompt.Input{Memory: contract.Memory{History: history}, Messages: messages{person(0, "now")}}
}

func done(round int, result string) contract.Call {
	return contract.Call{Round: round, Tool: "look", Arguments: "{}", State: contract.CallDone, Result: result, Origin: contract.FromTool}
}

func pictures(n int) (all []contract.Picture) {
	for id := range int64(n) {
		all = append(all, contract.Picture{ID: id + 1, Size: 1000})
	}
	return all
}

func request(l *prompt.Layout) contract.Prompt {
	return l.Prompt(func(int64) (contract.Image, bool) { return contract.Image{}, true })
}

// turns words each turn on one line, which begins with "> " if it is the user's.
func turns(l *prompt.Layout) (lines []string) {
	for _, turn := range request(l).Turns {
		line := turn.Preface + turn.Text
		if !turn.Assistant {
			line = "> " + line
		}
		if len(turn.Images) > 0 {
			line += fmt.Sprintf(" +%d", len(turn.Images))
		}
		for _, c := range turn.Calls {
			line += fmt.Sprintf("{%s: %s}", c.Name, c.Result)
		}
		lines = append(lines, line)
	}
	return lines
}

// asked joins the user's turns.
func asked(l *prompt.Layout) string {
	var lines []string
	for _, line := range turns(l) {
		if text, isUsers := strings.CutPrefix(line, "> "); isUsers {
			lines = append(lines, text)
		}
	}
	return strings.Join(lines, ", ")
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}
