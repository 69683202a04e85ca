package markup

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"pgregory.net/rapid"
)

// TestMain fixes rapid's seed. The -rapid.seed flag still overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// visible drops what a cut may drop.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if blank(string(r)) {
			return -1
		}
		return r
	}, text)
}

func checkTelegram(t rapid.TB, m Message) {
	text := utf16.Encode([]rune(m.Text))
	if blank(m.Text) || !utf8.ValidString(m.Text) || len(text) > 4096 || len(m.Entities) > 100 || strings.ContainsAny(m.Text, "\t\r\x00") {
		t.Fatalf("invalid message %#v", m)
	}
	data, exclusiveEnd := 0, 0
	for _, e := range m.Entities {
		end := e.Offset + e.Length
		if e.Offset < 0 || e.Length <= 0 || end > len(text) || text[e.Offset]&0xfc00 == 0xdc00 || text[end-1]&0xfc00 == 0xd800 {
			t.Fatalf("entity %v is misplaced in %q", e, m.Text)
		}
		if e.Type == "text_link" || e.Type == "code" || e.Type == "pre" {
			if e.Offset < exclusiveEnd {
				t.Fatalf("links and code overlap: %v", m.Entities)
			}
			exclusiveEnd = end
		}
		if e.Type == "text_link" && (!strings.HasPrefix(strings.ToLower(e.URL), "http") || !strings.Contains(e.URL, ".")) {
			t.Fatalf("bad link %q", e.URL)
		}
		data += len(e.URL) + len(e.Language)
	}
	if data > 9000 {
		t.Fatalf("%d bytes of entity data", data)
	}
}

// checkRendering asserts what must hold for any input.
func checkRendering(t rapid.TB, in string) {
	telegram, discord := Telegram(in), Discord(in)
	if empty := blank(strings.Map(clean, in)); empty != (len(telegram) == 0) || empty != (len(discord) == 0) {
		t.Fatalf("%q gave %d and %d parts", in, len(telegram), len(discord))
	}
	var all strings.Builder
	for _, m := range telegram {
		checkTelegram(t, m)
		all.WriteString(m.Text)
	}
	if strings.ContainsAny(all.String()+strings.Join(discord, ""), maskOpen+maskClose) {
		t.Fatalf("a mask is shown for %q", in)
	}
	if got, want := visible(all.String()), visible(parse(expandTabs(in)).text); got != want {
		t.Fatalf("the parts hold %q, want %q", got, want)
	}
	for _, m := range discord {
		if blank(m) || !utf8.ValidString(m) || len(utf16.Encode([]rune(m))) > 2000 || strings.Count(m, "```")%2 != 0 {
			t.Fatalf("invalid message %q", m)
		}
	}
}

// checkSplit cuts text for an emitter that charges extra for each "x".
func checkSplit(t rapid.TB, text string, limit int) {
	load := func(s string) float64 { return float64(units(s)+strings.Count(s, "x")) / float64(limit) }
	parts := split(unstyled(text), limit, func(p part) (part, float64) { return p, load(p.String()) })
	end := 0
	for _, p := range parts {
		if p.start < end || !blank(text[end:p.start]) || blank(p.String()) || load(p.String()) > 1 || !utf8.ValidString(p.String()) {
			t.Fatalf("bad part %q at %d, after %d", p, p.start, end)
		}
		end = p.end
	}
	if !blank(text[end:]) {
		t.Fatalf("lost %q", text[end:])
	}
	for g := uniseg.NewGraphemes(text); g.Next(); {
		from, to := g.Positions()
		if load(g.Str()) > 1 || len(g.Str()) > 1 && strings.ContainsAny(g.Str(), spaces) {
			return // too large, or its space is trimmed, and either moves the boundaries after it
		}
		if slices.ContainsFunc(parts, func(p part) bool { return from < p.end && p.end < to }) {
			t.Fatalf("cut inside %q", g.Str())
		}
	}
}

var fragments = []string{
	" ", "\n", "\n\n", "\t", "    ", "*", "**", "_", "__", "~~", "`", "``", "\n```", "\n```go\n", "> ", "\n> ", "\n- ", "\n1. ",
	"\n# ", "[", "]", "![", "](https://a.example)", "](a.md)", "|", "\n\na|b\n-|-\n", "\\", "&amp;", "&#10;", "<b>",
	"$", "$$", `\(`, `\)`, `\[`, `\]`, "^2", `\bar{`, "}", "https://a.example/", "_@a.example",
	"x", "é", "e\u0301", "🙂", "👨‍👩‍👧", "🇩🇪", "日本", "\u200b",
}

func soup(from []string, most int) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(from), 1, most).Draw(t, "fragments"), "")
	})
}

func TestEveryPartIsValid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkRendering(t, strings.Repeat(soup(fragments, 40).Draw(t, "text"), rapid.IntRange(1, 400).Draw(t, "times")))
	})
}

func TestEveryWordAppearsOnceInOrder(t *testing.T) {
	word := regexp.MustCompile(`w\d+z`)
	rapid.Check(t, func(t *rapid.T) {
		between := rapid.SliceOfN(soup(fragments, 4), 1, 20).Draw(t, "between")
		var in, telegram strings.Builder
		for i := range rapid.IntRange(1, 1200).Draw(t, "words") {
			// The comma keeps a word from being a fence's language.
			fmt.Fprintf(&in, "%s, w%dz ", between[i%len(between)], i)
		}
		for _, m := range Telegram(in.String()) {
			telegram.WriteString(m.Text + "\n")
		}
		want := word.FindAllString(in.String(), -1)
		for _, out := range []string{telegram.String(), strings.Join(Discord(in.String()), "\n")} {
			if got := word.FindAllString(out, -1); !slices.Equal(got, want) {
				t.Fatalf("%d words became %d in %q", len(want), len(got), out)
			}
		}
	})
}

func TestEscapedTextComesOutUnchanged(t *testing.T) {
	escape := regexp.MustCompile(`\\([[:punct:]])`)
	rapid.Check(t, func(t *rapid.T) {
		text := "a" + rapid.StringMatching(`[ -~\né]{0,80}`).Draw(t, "text") + "z"
		in := Escape(text)
		if got := Telegram(in); len(got) != 1 || got[0].Text != text || got[0].Entities != nil {
			t.Fatalf("Telegram shows %#v", got)
		}
		if got := Discord(in); len(got) != 1 || escape.ReplaceAllString(got[0], "$1") != text {
			t.Fatalf("Discord gets %q", got)
		}
	})
}

func TestSplitKeepsTextAndCharactersWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.SampledFrom([][]string{fragments, fragments[len(fragments)-8:]}).Draw(t, "from")
		checkSplit(t, soup(from, 100).Draw(t, "text"), rapid.IntRange(2, 40).Draw(t, "limit"))
	})
}

func FuzzRender(f *testing.F) {
	f.Add(strings.Join(fragments, ""), uint8(0))
	f.Add("> 1. **a** [b][c] `d`\n\n[c]: http://a.example 't'\n\n|a|b|\n|-|:-:|\n|`\\|`|2|3|\n\n~~~go\n\tx\n~~~\n", uint8(2))
	f.Fuzz(func(t *testing.T, in string, repeats uint8) {
		checkRendering(t, strings.Repeat(in, min(int(repeats), 5000/(len(in)+1))+1))
	})
}

func FuzzSplit(f *testing.F) {
	f.Add(strings.Join(fragments, ""), uint8(7))
	f.Add("x👨‍👩‍👧🇩🇪🇫🇷e\u0301x", uint8(6))
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		checkSplit(t, strings.Map(clean, text), int(limit)+2)
	})
}
