package markup

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// spans lists a message's entities as "type(target):text".
func spans(m Message) []string {
	var list []string
	text := utf16.Encode([]rune(m.Text))
	for _, e := range m.Entities {
		name := e.Type
		if target := e.URL + e.Language; target != "" {
			name += "(" + target + ")"
		}
		list = append(list, name+":"+string(utf16.Decode(text[e.Offset:e.Offset+e.Length])))
	}
	return list
}

func TestRendering(t *testing.T) {
	const same = "" // as the input
	for _, c := range []struct{ in, telegram, entities, discord string }{
		{"/retry a1z @everyone <@&5> Done. (really!)", same, "", same},
		{"see https://a.example/_x_y/a__b and snake_case_name, 4 * 6 <br>", same, "", same},
		{"a | b, ~5, #1, C:\\dir, [1], a*b", same, "", same},
		{"🙂 **b** *i* ~~s~~ `x<y`", "🙂 b i s x<y", "bold:b;italic:i;strikethrough:s;code:x<y", same},
		{"**a *b* `c`**", "a b c", "bold:a b ;italic:b;code:c", same},
		{"**a**_b_", "ab", "bold:a;italic:b", "**a**\u200b*b*"},
		{"这是**重点**，GPT**很好**", "这是重点，GPT很好", "bold:重点;bold:很好", same},
		{"见https://a.example/x_，**好**", "见https://a.example/x_，好", "bold:好", "见<https://a.example/x_>，**好**"},
		{"2*3*4 (a+b)*c*d", same, "", `2\*3\*4 (a+b)\*c\*d`},
		{"__init__ and __two words__", "__init__ and two words", "bold:two words", `\_\_init\_\_ and **two words**`},
		{"5~10 or 20~30 ||x||", same, "", `5~10 or 20~30 \|\|x\|\|`},
		{"*a\nb*  \nc\\\nd", "a\nb\nc\nd", "italic:a;italic:b", "*a*\n*b*\nc\nd"},
		{`\*a\* &lt; \&amp; &amp;lt; &#x41;&#66; &nope; &#xD800; ?a&copy=1`, "*a* < &amp; &lt; AB &nope; \ufffd ?a&copy=1", "", "\\*a\\* < &amp; &lt; AB &nope; \ufffd ?a&copy=1"},
		{"a\r\nb\x00c\xff\u202e", "a\nb c\ufffd", "", "a\nb c\ufffd"},
		{"<div>\n**a**\n</div>", "<div>\na\n</div>", "bold:a", same},
		{"# A\n\n#### B\n\n---", "A\n\nB\n\n" + rule, "bold:A;bold:B", "# A\n\n**B**\n\n" + rule},
		{"> a\n>\n> > b\n\nc", "a\n\nb\n\nc", "blockquote:a\n\nb", "> a\n> \n> b\n\nc"},
		{"> ```\n> a\n> ```", "a", "blockquote:a;pre:a", same},
		{"- a\n  1. b\n     c\n- [x] d\n- [ ] e", "• a\n  1. b\n     c\n• ☑ d\n• ☐ e", "", "- a\n  1. b\n     c\n- ☑ d\n- ☐ e"},
		{"1. a\n1. b", "1. a\n2. b", "", "1. a\n2. b"},
		{"3. a\n2. b\n1. c", same, "", same},
		{"1. a\n   ```sh\n   ls\n   ```", "1. a\nls", "pre(sh):ls", "1. a\n```sh\nls\n```"},
		{"```go\n\tif a {\n\t\tb", "    if a {\n        b", "pre(go):    if a {\n        b", "```go\n\tif a {\n\t\tb\n```"},
		{"```py print(1)", "print(1)", "pre(py):print(1)", "```py\nprint(1)\n```"},
		{"````\n```\n````", "```", "pre:```", "```\n``\u200b`\n```"},
		{"`` a`b ``", "a`b", "code:a`b", same},
		{"[`a`](https://a.example/x_(y))", "a", "text_link(https://a.example/x_(y)):a", "[`a`](https://a.example/x_%28y%29)"},
		{"![cat](http://a.example/c)", "cat", "text_link(http://a.example/c):cat", "[cat](http://a.example/c)"},
		{"[a](docs/a.md) [b](http://localhost) [c.md](c.md)", "a (docs/a.md) b (http://localhost) c.md", "", "a (docs/a.md) b (http://localhost) c.md"},
		{"![](http://a.example) <http://b.example>", "http://a.example http://b.example", "", "http://a.example http://b.example"},
		{"[http://a.example](http://b.example)", "http://a.example (http://b.example)", "", "http://a.example (http://b.example)"},
		{"[a][1]\n\n[1]: http://a.example", "a", "text_link(http://a.example):a", "[a](http://a.example)"},
		{"[Note]: important", same, "", same},
		{`\[a\]\(b\)` + "\n\\# c\n1\\. d", "[a](b)\n# c\n1. d", "", "[a]\\(b)\n\\# c\n1\\. d"},
		{"#", same, "", `\#`},
		{"```", same, "", "\\`\\`\\`"},
		{"42.", same, "", same},
	} {
		got := Telegram(c.in)
		if want := cmp.Or(c.telegram, c.in); len(got) != 1 || got[0].Text != want || strings.Join(spans(got[0]), ";") != c.entities {
			t.Errorf("Telegram(%q) = %#v, want %q with %q", c.in, got, want, c.entities)
		}
		if got, want := Discord(c.in), cmp.Or(c.discord, c.in); !slices.Equal(got, []string{want}) {
			t.Errorf("Discord(%q) = %q, want %q", c.in, got, want)
		}
	}
}

func TestTable(t *testing.T) {
	got := Discord("| Name | N |\n|---|--:|\n| 日本語 | 1 |\n| **🙂** | 200 | extra |\n| `a\\|b` |")
	want := "```\nName   |   N\n-------+----\n日本語 |   1\n🙂     | 200 | extra\na|b    |\n```"
	if !slices.Equal(got, []string{want}) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInvisibleInputGivesNoParts(t *testing.T) {
	for _, in := range []string{"", " \n\t", "\u200b\u2800\ufeff\u3164\u00a0", "\x00\u202e"} {
		if n := len(Telegram(in)) + len(Discord(in)); n != 0 {
			t.Errorf("%q gave %d parts", in, n)
		}
	}
}

func TestWhereLongTextIsCut(t *testing.T) {
	const family = "👨‍👩‍👧" // 8 units
	x := func(n int) string { return strings.Repeat("x", n) }
	for name, c := range map[string]struct {
		in   string
		want []string
	}{
		"exact fit": {x(2000), []string{x(2000)}},
		"paragraph": {x(900) + "\n\n" + x(900) + "\n" + x(900), []string{x(900), x(900) + "\n" + x(900)}},
		"line":      {x(900) + "\n" + x(900) + " " + x(900), []string{x(900), x(900) + " " + x(900)}},
		"word":      {x(1500) + " " + x(900), []string{x(1500), x(900)}},
		"character": {x(1995) + family, []string{x(1995), family}},
		"emphasis":  {"**" + x(1500) + " " + x(900) + "**", []string{"**" + x(1500) + "**", "**" + x(900) + "**"}},
		"quote":     {"> " + x(1500) + " " + x(900), []string{"> " + x(1500), "> " + x(900)}},
		"code":      {"```go\n" + x(1500) + "\n  " + x(900), []string{"```go\n" + x(1500) + "\n```", "```go\n  " + x(900) + "\n```"}},
		"giant":     {"e" + strings.Repeat("\u0301", 2001), []string{"e" + strings.Repeat("\u0301", 1999), "\u0301\u0301"}},
	} {
		if got := Discord(c.in); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestEntityLimitsCostNoFormatting(t *testing.T) {
	for _, unit := range []string{"**a** ", "[a](https://a.example/" + strings.Repeat("p", 900) + ") "} {
		in, entities := strings.Repeat(unit, 250), 0
		checkRendering(t, in)
		for _, m := range Telegram(in[:len(unit)*120]) {
			entities += len(m.Entities)
		}
		if entities != 120 {
			t.Errorf("%.10q: %d of 120 entities", unit, entities)
		}
	}
}

// awkward holds inputs of about the given size that make a naive parser or layout quadratic.
func awkward(size int) map[string]string {
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	return map[string]string{
		"prose":         fill("Some **bold** words and a [link](https://a.example).\n\n- item\n\n"),
		"word":          fill("x"),
		"code":          "```\n" + fill("\tif a[i] < b {\n"),
		"quotes":        fill(">"),
		"lists":         fill("- ") + "a",
		"stars":         fill("*") + "a" + fill("*"),
		"unmatched":     fill("*a_ "),
		"brackets":      fill("[a]("),
		"paragraphs":    fill(strings.Repeat("[a](", 60) + "\n\n"),
		"entities":      fill("*a* `b`\n\n"),
		"citations":     "[a]: " + fill("p") + "\n\n" + fill("[a]\n\n"),
		"wide table":    fill("|a") + "\n" + fill("|-") + "\n" + fill("a\n"),
		"pipe tables":   fill("a|b\n-|-\n`\\|`|c\n\n"),
		"padded table":  strings.Repeat("|"+strings.Repeat("a", maxColumn), 20) + "\n" + strings.Repeat("|-", 20) + "\n" + strings.Repeat("a\n", 1000),
		"deep list":     strings.Repeat("123456789. ", 11) + fill("a\n"),
		"titles":        "[a]: b '" + fill("p") + "'\n\n" + fill("[a]\n\n"),
		"cited address": "[a]: https://a.example/" + fill("p") + "\n\n" + fill("[a]\n\n"),
		"addresses":     fill("*a.bc/) "),
		"slashes":       fill("a/"),
		"mailboxes":     fill("a_@"),
		"openers":       fill(`\(\[$$ \begin{a} \a{`),
		"fractions":     fill("$" + strings.Repeat(`\frac{`, 50) + "a" + strings.Repeat("}{b}", 50) + "$ "),
		"marks":         "e" + fill("\u0301"),
	}
}

func TestAwkwardInputsStayInProportion(t *testing.T) {
	for name, in := range awkward(1 << 14) {
		t.Run(name, func(t *testing.T) {
			checkRendering(t, in)
			if size := len(parse(in).text); size > 10*len(in) {
				t.Errorf("%d bytes became %d", len(in), size)
			}
		})
	}
}

func TestOnlyTheStartOfAHugeTextIsFormatted(t *testing.T) {
	const unit = "**a** b\n\n"
	d := parse(strings.Repeat(unit, 2*maxFormatted/len(unit)))
	if strings.Count(d.text, "a") != 2*maxFormatted/len(unit) || !strings.HasPrefix(d.text, "a b\n\n") || !strings.HasSuffix(d.text, unit) {
		t.Errorf("got %d bytes in %d runs", len(d.text), len(d.runs))
	}
}

func BenchmarkRender(b *testing.B) {
	inputs := awkward(1 << 20)
	inputs["short plain"] = "Sure, that works. See you at 5 (really!)"
	inputs["short formatted"] = "Sure, **that** works:\n\n- run `lull`\n- wait"
	for name, in := range inputs {
		b.Run(name+"/telegram", func(b *testing.B) {
			for b.Loop() {
				Telegram(in)
			}
		})
		b.Run(name+"/discord", func(b *testing.B) {
			for b.Loop() {
				Discord(in)
			}
		})
	}
}
