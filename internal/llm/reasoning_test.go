package llm

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	fake "lull/internal/testkit/fakemodel"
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
		"\n<think>hm ` ```</think>\n\nYes":                                                                  "Yes",
		"A<think>hm</think>B<think>unclosed":                                                                "AB",
		"1 < 2 ~ `a\n<think>hm</think>b <":                                                                  "1 < 2 ~ `a\nb <",
		"<thought>hm</thought>A[THINK]hm[/THINK]B<thinking>hm</thinking> [1]":                               "AB [1]",
		"<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>Yes<|return|>": "Yes",
		"<think>a </thought> b</think>OK":                                                                   "OK",
		"A <thought> tag, `<|channel|>` and [THIN":                                                          "",
		"It opens a <think> tag. Then more.":                                                                "",
		"It ends at </think>.":                                                                              "",
		"It uses <think>...</think> tags.":                                                                  "",
		"Well <think>hm</think>yes":                                                                         "Well yes",
		"Use `<think>` and ``</think>``.":                                                                   "",
		"```\n<think>\n```\n~~~\n</think>":                                                                  "",
		"<think>hm</think>`<think>x</think>` ok":                                                            "`<think>x</think>` ok",
	} {
		if want == "" {
			want = text
		}
		run(t, text, func(t *testing.T, b *bench) {
			b.server.Script(fake.Reply{Text: text})
			if got := b.mustAnswer(t, hello).Text; got != want {
				t.Errorf("in one piece, got %q", got)
			}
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

func TestReasoningIsNotKept(t *testing.T) {
	var text answerText
	for range 1000 {
		text.write("<think>" + strings.Repeat("hm ", 1000))
	}
	if text.size() > 0 {
		t.Errorf("%d bytes are held", text.size())
	}
}

// Ten times the tokens should take ten times as long.
func BenchmarkLongAnswer(b *testing.B) {
	for name, token := range map[string]string{"words": "word ", "marks": "`a` < ", "spaces": "  ", "one backtick": "` "} {
		for _, tokens := range []int{4000, 40000} {
			b.Run(fmt.Sprintf("%s/%d", name, tokens), func(b *testing.B) {
				for b.Loop() {
					r := reply{progress: func(string) {}}
					_ = r.add(nil, Event{Wrote: true, Text: "<think>hm</think>Well ``"})
					for range tokens {
						_ = r.add(nil, Event{Wrote: true, Text: token})
					}
				}
			})
		}
	}
}
