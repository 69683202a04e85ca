package speech

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWords(t *testing.T) {
	for markdown, want := range map[string]string{
		"a2z in **bold**, *italics* and ~~struck~~":                  "a2z in bold, italics and struck",
		"# Plan\n\n- eggs\n- [x] milk\n\n---\n> Enjoy!":              "Plan.\neggs.\nmilk.\nEnjoy!",
		"1. First\n2. Second":                                        "1. First.\n2. Second",
		"Try:\n```go\nx := 1\n```\nDone.":                            "Try:\nDone.",
		"Try:\n- this\n  ~~~\n  secret()":                            "Try:\nthis",
		"😀 Run `git status` or `rm -rf /tmp/x`.":                     "Run git status or.",
		"See [the manual](https://example.org/a_(b)) now.":           "See the manual now.",
		"See [this](/relative), ![a fox](https://example.org/f.png)": "See this, a fox",
		"It is here (https://example.org/a_(b)?c=1), truly.":         "It is here, truly.",
		"Ask <https://example.org>, www.example.org or a_b@mail.org": "Ask, or",
		"Go to example.org/path. Then rest.":                         "Go to. Then rest.",
		"请看https://example.org/a。谢谢":                                 "请看 。谢谢",
		"Hi 👨‍👩‍👧 all 👍🏽 🇩🇪 ❤️ 1️⃣":                                  "Hi all 1",
		"It is -5 °C, 3 < 4, 2*3*4, $5 & 10% at 9 km/h":              "It is -5 °C, 3 < 4, 2*3*4, $5 & 10% at 9 km/h",
		"| Day | Dish |\n|---|:-:|\n| Monday | **soup** |":           "Day, Dish.\nMonday, soup",
		"one<br>two <b>three</b> &amp; four":                         "one two three & four",
		"می\u200cخواهم":                                              "می\u200cخواهم",
		"```\nonly code\n```":                                        "",
		"```\n```":                                                   "",
		"👍 https://example.org !":                                    "",
		"":                                                           "",
	} {
		if got := Words(markdown); got != want {
			t.Errorf("%q: got %q, want %q", markdown, got, want)
		}
	}
}

func TestLongWordsAreCutAtTheBestPlace(t *testing.T) {
	for piece, ending := range map[string]string{"This is a sentence. ": "sentence.", "これは文です。": "です。", "endless ": "endless", "字": "字"} {
		got := Words(strings.Repeat(piece, 5000))
		if n := utf8.RuneCountInString(got); n > maxCharacters || n < maxCharacters-30 || !strings.HasSuffix(got, ending) {
			t.Errorf("%q: %d characters, ending in %q", piece, n, got[max(len(got)-30, 0):])
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add("# a\n`b` 😀 [c](http://d.org/)\n```\ne")
	f.Fuzz(func(t *testing.T, markdown string) {
		if got := Words(markdown); !utf8.ValidString(got) || utf8.RuneCountInString(got) > maxCharacters {
			t.Errorf("got %q", got)
		}
	})
}
