package prompt

import (
	"testing"
)

func TestStrip(t *testing.T) {
	for _, tc := range []struct {
		text, rest string
		given      bool
	}{
		{"[replace] Pasta.", "Pasta.", true},
		{"[replace]Pasta.", "Pasta.", true},
		{"[REPLACE]: Pasta.", "Pasta.", true},
		{"[ Replace ]\n\n- Pasta\n- Rice", "- Pasta\n- Rice", true},
		{"Pasta. [replace]", "Pasta.", true},
		{"Pasta.\r\n\r\n[replace].", "Pasta.", true},
		{"**[replace]** **Pasta**", "**Pasta**", true},
		{"**[replace]:** Pasta", "Pasta", true},
		{"**[replace] Pasta**", "**Pasta**", true},
		{"**Pasta [replace]**", "**Pasta**", true},
		{"[**replace**] Pasta", "Pasta", true},
		{`\[replace\] Pasta`, "Pasta", true},
		{"_`[replace]`_ Pasta", "Pasta", true},
		{"### [replace]\n# Pasta", "# Pasta", true},
		{"# [replace] Pasta", "# Pasta", true},
		{"> [replace]\n\nPasta", "Pasta", true},
		{"```text\n[replace]\n```\nPasta", "Pasta", true},
		{"```go\nx := 1\n```\n[replace]", "```go\nx := 1\n```", true},
		{"[replace]\n```go\nx := 1\n```", "```go\nx := 1\n```", true},
		{"[replace] .5 litres", ".5 litres", true},
		{"[replace] .NET is a platform", ".NET is a platform", true},
		{"[replace] :) Pasta", ":) Pasta", true},
		{"42. [replace]", "42.", true},
		{"42\n[replace]", "42", true},
		{"[replace] Pasta [replace]", "Pasta", true},
		{"Pasta[replace]", "Pasta", true},
		{"```\n[replace]\nPasta\n```", "```\nPasta\n```", true},
		{"[replace]", "", true},
		{"**[replace]**", "", true},

		{"Sure.\n[replace]\nPasta.", "Sure.\nPasta.", false},
		{"I will not [replace] it.", "I will not it.", false},
		{"Use [replace](https://example.org).", "Use [replace](https://example.org).", false},
		{"Call run(modes[replace])", "Call run(modes[replace])", false},
		{"```toml\n[replace]\na = 1\n```", "```toml\n[replace]\na = 1\n```", false},
		{"Replace the meat. [silent]", "Replace the meat. [silent]", false},
	} {
		if rest, given := Replace.Strip(tc.text); rest != tc.rest || given != tc.given {
			t.Errorf("%q became %q, given %v; want %q, %v", tc.text, rest, given, tc.rest, tc.given)
		}
	}
}

func FuzzStrip(f *testing.F) {
	f.Add("[si[silent]lent] **[silent]**")
	f.Fuzz(func(t *testing.T, text string) {
		rest, _ := Silent.Strip(text)
		if !Silent.pattern().MatchString(text) && rest != text {
			t.Errorf("%q has no mark, but became %q", text, rest)
		}
		for _, at := range Silent.pattern().FindAllStringIndex(rest, -1) {
			if !isCode(rest[:at[0]], rest[at[1]:]) {
				t.Errorf("%q became %q, which has the mark", text, rest)
			}
		}
	})
}
