package llm

import (
	"slices"
	"strings"
	"testing"

	fake "lull/internal/fake/fakemodel"
)

// spelled streams text one character at a time, so that every tag is split.
func spelled(text, finish string) (reply fake.Reply) {
	for _, character := range text {
		reply.Events = append(reply.Events, fake.Delta(string(character)))
	}
	reply.Events = append(reply.Events, fake.Finish(finish))
	return reply
}

func TestReasoningIsHidden(t *testing.T) {
	for text, want := range map[string]string{
		"\n<think>hm ` ```</think>\n\nYes":       "Yes",
		"A<think>hm</think>B<think>unclosed":     "AB",
		"1 < 2 ~ `a\n<think>hm</think>b <":       "1 < 2 ~ `a\nb <",
		"It opens a <think> tag. Then more.":     "",
		"It ends at </think>.":                   "",
		"It uses <think>...</think> tags.":       "",
		"Well <think>hm</think>yes":              "Well yes",
		"Use `<think>` and ``</think>``.":        "",
		"```\n<think>\n```\n~~~\n</think>":       "",
		"<think>hm</think>`<think>x</think>` ok": "`<think>x</think>` ok",
	} {
		if want == "" {
			want = text
		}
		run(t, text, func(t *testing.T, b *bench) {
			b.server.Script(spelled(text, "stop"))
			prompt, shown := hello, 0
			prompt.Progress = func(soFar string) {
				shown = max(shown, len(soFar))
				if !strings.HasPrefix(want, soFar) {
					t.Errorf("showed %q", soFar)
				}
			}
			if got := b.mustAnswer(t, prompt).Text; got != want || shown == 0 {
				t.Errorf("got %q after showing %d bytes", got, shown)
			}
		})
	}
}

func TestOnlyAClosingTag(t *testing.T) {
	run(t, "is remembered", func(t *testing.T, b *bench) {
		b.server.Script(spelled("hm</think>\nOK", "stop"), spelled("hm, hm", "length"), spelled("hm</think>\nOK", "stop"))
		first := b.mustAnswer(t, hello)
		prompt, shown := hello, []string{}
		prompt.Progress = func(soFar string) { shown = append(shown, soFar) }
		second := b.mustAnswer(t, prompt)
		if first.Text != "OK" || second.Text != "OK" || !slices.Equal(slices.Compact(shown), []string{"", "O", "OK"}) {
			t.Errorf("got %q and %q, showing %q", first.Text, second.Text, shown)
		}
	})
}
