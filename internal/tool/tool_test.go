package tool

import (
	"context"
	"slices"
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/internal/notice"
)

func named(name string) Tool { return Tool{ToolSpec: contract.ToolSpec{Name: name}} }

// source offers one tool, which is named after it and the asker.
type source string

func (s source) Tools(_ context.Context, asker Asker) []Tool {
	return []Tool{named(string(s) + " for " + asker.IDs[0])}
}

func TestEachAskerIsOfferedTheWebAndThenTheSources(t *testing.T) {
	roomy := slices.Grow([]Tool{named("search"), named("page")}, 8) // an append to it would be shared between askers
	kit := Kit{Web: roomy, Sources: []Source{source("lamp"), source("door")}}
	offers := map[string][]Tool{}
	for _, person := range []string{"ann", "bob"} {
		offers[person] = kit.Offer(t.Context(), Asker{IDs: []string{person}})
	}
	for person, offer := range offers {
		want := []string{"search", "page", "lamp for " + person, "door for " + person}
		if !slices.EqualFunc(offer, want, func(got Tool, name string) bool { return got.Name == name }) {
			t.Errorf("%s is offered %+v, want %q", person, offer, want)
		}
	}
}

func TestTheQuestionShowsTheWholeCall(t *testing.T) {
	plain, worded := named("lamp"), named("lamp")
	worded.Question = func(call Call) (notice.Text, error) { return notice.Verbatim("Light " + call.Arguments + "?"), nil }
	for want, tool := range map[string]Tool{
		"May I run lamp with these arguments?\n{\"level\":\"50%s\"}": plain,
		`Light {"level":"50%s"}?`:                                    worded,
	} {
		if got, err := tool.Ask(Call{Arguments: `{"level":"50%s"}`}); err != nil || got.String() != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAQuestionHidesNoCharacter(t *testing.T) {
	for text, want := range map[string]string{
		"pay\u202eevil":        "pay<U+202E>evil",
		"a\U000E0041\u200bb":   "a<U+E0041><U+200B>b",
		"\u3164":               "<U+3164>",
		"می\u200cروم 👩\u200d💻": "می\u200cروم 👩\u200d💻",
	} {
		if got, _ := named("lamp").Ask(Call{Arguments: text}); !strings.HasSuffix(got.String(), "\n"+want) {
			t.Errorf("%+q is asked as %+q, want %+q", text, got, want)
		}
	}
}
