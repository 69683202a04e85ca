package markup

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func telegramText(markdown string) string {
	var texts []string
	for _, m := range Telegram(markdown) {
		texts = append(texts, m.Text)
	}
	return strings.Join(texts, "\n")
}

// discordText is what Discord is sent, without its escapes. It leaves code and addresses as they are.
func discordText(markdown string) string {
	return escapeOrRaw.ReplaceAllString(strings.Join(Discord(markdown), "\n"), "$1$2")
}

var escapeOrRaw = regexp.MustCompile("(```[^`]*```|`[^`]*`|https?://[^\\s<]*)|\\\\([[:punct:]])")

type rendering struct{ in, text, entities string } // an empty text is the same as in

func expectRenderings(t *testing.T, cases []rendering) {
	t.Helper()
	for _, c := range cases {
		got, want := Telegram(c.in), cmp.Or(c.text, c.in)
		if len(got) != 1 || got[0].Text != want || strings.Join(spans(got[0]), ";") != c.entities {
			t.Errorf("Telegram(%q) = %#v, want %q with %q", c.in, got, want, c.entities)
		}
		if got := discordText(c.in); c.entities == "" && got != want {
			t.Errorf("Discord shows %q as %q", c.in, got)
		}
	}
}

func TestAddresses(t *testing.T) {
	expectRenderings(t, []rendering{
		{in: "See https://a.example/_static/map.png and https://a.example/v/k3_ too."},
		{in: "https://a.example/*/x/* https://a.example/~~a~~ https://a.example/?a[0](b)&copy;=$x$"},
		{in: "www.a.example/_a_/?_b_ _me_@a.example @_me_ ftp://a/__b__ src/_a_/*.go, b/*.md"},
		{in: "A _private name, and https://a.example/k_"},
		{`https://a.example/a\_b`, "https://a.example/a_b", ""},
		{"**https://a.example/_a_**: _https://a.example/b_.", "https://a.example/_a_: https://a.example/b.", "bold:https://a.example/_a_;italic:https://a.example/b"},
		{"*see (https://a.example/a_(b))* ~~a.example/x~~", "see (https://a.example/a_(b)) a.example/x", "italic:see (https://a.example/a_(b));strikethrough:a.example/x"},
		{"_From https://a.example/b_", "From https://a.example/b", "italic:From https://a.example/b"},
		{"_a_b@c.example_ <a_b@c.example>", "a_b@c.example a_b@c.example", "italic:a_b@c.example"},
		{"见https://a.example/_a_，和**重点**", "见https://a.example/_a_，和重点", "bold:重点"},
		{"[https://a.example/_a_](https://a.example/_a_)", "https://a.example/_a_", ""},
		{"`https://a.example/\\_a` *b*", `https://a.example/\_a b`, `code:https://a.example/\_a;italic:b`},
	})
	address := "https://a.example/" + strings.Repeat("p", 50)
	if got := Discord(strings.Repeat("字", 1970) + address); len(got) != 2 || got[1] != address {
		t.Errorf("the address was divided: %q", got[1:])
	}
}

func TestFormulas(t *testing.T) {
	expectRenderings(t, []rendering{
		{"\\[\n\\bar{x}_{1} + y_{2}\n=\n7\n\\]", "x̄₁ + y₂\n=\n7", ""},
		{`Let \(x\) be $a^2 + b_1 \le 90^\circ$, the $n$th, $$ 2*3*4 $$ or $ y = 1 $.`, "Let x be a² + b₁ ≤ 90°, the nth, 2*3*4 or y = 1.", ""},
		{`$x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}$`, "x = (-b ± √(b² - 4ac))/(2a)", ""},
		{`\(\frac{1}{2}mv^2 = \frac{3}{4} \times \sqrt{2}x\,\text{ kg} \in \mathbb{R}\)`, "(1/2)mv² = 3/4 × √(2)x kg ∈ ℝ", ""},
		{"面积是$\\pi r^2$。", "面积是π r²。", ""},
		{`**$x_1$** and $e^{i\pi}$, $2\frac12$, $x^10$`, `x₁ and e^{i\pi}, 2\frac12, x^10`, `bold:x₁;code:e^{i\pi};code:2\frac12;code:x^10`},
		{"> So $$\n> a_b \\\\\n> - c\n> $$", "So \na_b \\\\\n- c", "blockquote:So \na_b \\\\\n- c;pre:a_b \\\\\n- c"},
		{"\\begin{x}\na &= b \\\\\n\\end{x}", "", "pre:\\begin{x}\na &= b \\\\\n\\end{x}"},
		{"|a|b|\n|-|-|\n|$|x|$|$5|\n|$6|$y_q$|", "a   | b\n----+----\n|x| | $5\n$6  | y_q", "pre:a   | b\n----+----\n|x| | $5\n$6  | y_q"},
		{"`$x^2$` `$a` $b$\n```\n\\[\nx_1\n\\]\n```", "$x^2$ $a b\n\n\\[\nx_1\n\\]", "code:$x^2$;code:$a;pre:\\[\nx_1\n\\]"},
		{in: `\bar{x}_{1} + y_{2} \, \{a\} * \hat{b}_{3}, x^* y^* and (a)_{1} + (b)_{2}`},
		{`\[1\] and \$x\$ \(see above\)`, "[1] and $x$ (see above)", ""},
	})
}

func TestPricesAreNoFormulas(t *testing.T) {
	for _, in := range []string{
		"$5 and $10", "$5-$10, $1,000/$2,000", "5$ or 10$", "$5 or 5$", "$5, so x = 5$", "US$5, R$ 20 and R$ 30", "$10 (US$)", "$5 + $3 = $8", "$ 5 + $ 3 = $ 8",
		"$HOME/$USER ${A}/${B} $a_b,$c", "Cheap ($), dear ($$) or very dear ($$$)", "A: $$\nB: $$", "$$ for Al, $$ for Bo", "苹果$5，梨$ 6",
	} {
		expectRenderings(t, []rendering{{in: in}})
	}
	expectRenderings(t, []rendering{{"**$5** or **$6**, *$7*/*$*", "$5 or $6, $7/*$*", "bold:$5;bold:$6;italic:$7"}})
}

func TestEmphasisWithoutSpaces(t *testing.T) {
	expectRenderings(t, []rendering{
		{"**注意：**不要，这是**“重点”**的", "注意：不要，这是“重点”的", "bold:注意：;bold:“重点”"},
		{"これは**「大事」**です。~~（旧）~~版", "これは「大事」です。（旧）版", "bold:「大事」;strikethrough:（旧）"},
		{"**스크립트(script)**는", "스크립트(script)는", "bold:스크립트(script)"},
		{"คือ**(สำคัญ)**มาก", "คือ(สำคัญ)มาก", "bold:(สำคัญ)"},
		{"**他说：*好*。**用**`ls`**吧", "他说：好。用ls吧", "bold:他说：好。;italic:好;code:ls"},
		{"و**مهم** **Note:**text", "ومهم Note:text", "bold:مهم;bold:Note:"},
		{in: "2*π*r, α*β*γ, 文件_名称_版本"},
	})
}

func TestNothingVanishes(t *testing.T) {
	expectRenderings(t, []rendering{
		{in: "a\n=\nb\n-\nc\n==\nd\n\n+\n\n>\n\n#\n\ne"},
		{in: "12\n\n+ 3"},
		{in: "handlers[i](event)"},
		{in: `[Note]: <a> "b"`},
		{`[a](https://a.example "b")`, "a (b)", "text_link(https://a.example):a"},
		{"Title\n===", "Title", "bold:Title"},
	})
}

// surroundings are places where a model puts an address or a formula, at the %.
var surroundings = []string{
	"%", "See % and % too.", "a _b_ % *c* % __d e__", "**%**", "~~a %~~", "(%)", "- %\n- %", "1. a\n   %", "> %", "# %", "见 % ，**好**",
	"| a | b |\n|---|---|\n| % | % |", "[a](https://b.example) % `c`", "costs $5, so % and $6",
}

// expectEverywhere checks that both platforms show want wherever source stands.
func expectEverywhere(t *rapid.T, source, want string) {
	surrounding := rapid.SampledFrom(surroundings).Draw(t, "surrounding")
	in := strings.ReplaceAll(surrounding, "%", source)
	for _, shown := range []string{telegramText(in), discordText(in)} {
		if strings.Count(shown, want) < strings.Count(surrounding, "%") {
			t.Fatalf("%q is shown as %q, without %q", in, shown, want)
		}
	}
}

func TestNoCharacterOfAnAddressIsLost(t *testing.T) {
	pieces := strings.Fields("a 1 é / _ __ *a **a ~a ~~a - . ? & = # @ ! $ + ; : (a) [a] [a](b) &amp; &#65; %20 $x$")
	rapid.Check(t, func(t *rapid.T) {
		address := rapid.SampledFrom([]string{"https://a.example/", "http://10.0.0.1:80/", "www.a.example/"}).Draw(t, "host") + soup(pieces, 12).Draw(t, "path")
		expectEverywhere(t, address, address)
	})
}

func TestNoCharacterOfAFormulaIsLost(t *testing.T) {
	pieces := append(strings.Fields(`x 1 _ __ ^ * ** ~~ { } _{1} \{ \\ \, | < > # [a](b) &amp; = - \bar{x} \frac`), " + ")
	rapid.Check(t, func(t *rapid.T) {
		tex := `\odd ` + soup(pieces, 12).Draw(t, "tex") + " z"
		marks := rapid.SampledFrom([][2]string{{"$", "$"}, {"$$", "$$"}, {`\(`, `\)`}, {`\[ `, ` \]`}}).Draw(t, "marks")
		expectEverywhere(t, marks[0]+tex+marks[1], tex)
	})
}

func TestNoLineOfAFormulaIsLost(t *testing.T) {
	lines := []string{"=\n", "---\n", "===\n", "- a\n", "+ b\n", "1. c\n", "# d\n", "> e\n", "a_{1} \\\\\n", "    *f*\n", "[g]: h\n", "\n"}
	rapid.Check(t, func(t *rapid.T) {
		tex := "\\odd\n" + soup(lines, 8).Draw(t, "tex") + "z"
		in := rapid.SampledFrom([]string{"$$\n%\n$$", "So:\n\\[\n%\n\\]\nDone.", "So \\[%\\] it is."}).Draw(t, "surrounding")
		in = strings.Replace(in, "%", tex, 1)
		if !strings.Contains(telegramText(in), tex) || !strings.Contains(discordText(in), tex) {
			t.Fatalf("%q is shown as %q and %q", in, telegramText(in), discordText(in))
		}
	})
}

func TestUnicodeKeepsEveryTerm(t *testing.T) {
	terms := map[string]string{"x": "x", "^2 ": "²", "_{1}": "₁", `\alpha `: "α", "+": "+", "*": "*", `\frac{a}{b}`: "a/b", `\sqrt{y}`: "√y", `\{`: "{", "7": "7"}
	names := slices.Sorted(maps.Keys(terms))
	rapid.Check(t, func(t *rapid.T) {
		tex, want := "q", "q"
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(names), 1, 10).Draw(t, "terms") {
			tex, want = tex+name, want+terms[name]
		}
		shown := telegramText(`\(` + tex + `\)`)
		if shown != strings.TrimSpace(tex) && strings.NewReplacer(" ", "", "(", "", ")", "").Replace(shown) != want {
			t.Fatalf("%q is shown as %q", tex, shown)
		}
	})
}
