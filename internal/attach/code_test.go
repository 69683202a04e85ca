package attach

import (
	"strings"
	"testing"

	"lull/internal/markup"
)

var script = strings.Repeat("if x:\n    print('one more line')\n", 150)

func oneMessage(markdown string) bool { return len(markup.Telegram(markdown)) == 1 }

func prefixed(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}

func TestLongCode(t *testing.T) {
	block := "```python\n" + script + "```\n"
	for _, c := range []struct{ markdown, rest, code string }{
		{"Here:\n\n" + block + "\nEnjoy.", "Here:\n\n`code.py`\n\nEnjoy.", script},
		{strings.TrimSpace(block), "`code.py`", script},
		{"Cut:\n```Go\n" + strings.TrimSpace(script), "Cut:\n`code.go`", script},
		{"~~~\n" + script + "```\n~~~~\nend", "`code.txt`\nend", script + "```\n"},
		{"````md\n" + block + "````", "`code.md`", block},
		{"1. Save:\n" + prefixed("   ", block) + "2. Run.", "1. Save:\n   `code.py`\n2. Run.", script},
		{"- a\n" + prefixed("\t", block) + "- b", "- a\n\t`code.py`\n- b", script},
		{"- ```js\n" + prefixed("  ", script) + "\nend", "- `code.js`\n\nend", script + "\n"},
		{prefixed("> ", block+"more"), "> `code.py`\n> more\n", script},
		{prefixed("> ", "```c\n"+script) + "```\nshort\n```", "> `code.c`\n```\nshort\n```", script},
		{strings.ReplaceAll(block+"end", "\n", "\r\n"), "`code.py`\r\nend", strings.ReplaceAll(script, "\n", "\r\n")},
		{"```py the main part\n" + script + "```", "`code.py` the main part", script},
		{"```bat\n" + script + "```", "`code.bat.txt`", script},
	} {
		rest, files := LongCode(c.markdown, oneMessage)
		if rest != c.rest || len(files) != 1 || string(files[0].Data) != c.code || !strings.Contains(rest, "`"+files[0].Name+"`") {
			t.Errorf("%.30q: got %.80q and %d files", c.markdown, rest, len(files))
		}
	}
}

func TestAtMostFiveBlocksBecomeFiles(t *testing.T) {
	python, shell := "```python\n"+script+"```\n", "```bash\n"+script+"```\n"
	rest, files := LongCode(python+shell+strings.Repeat(python, 4), oneMessage)
	if want := "`code.py`\n`code.sh`\n`code-2.py`\n`code-3.py`\n`code-4.py`\n" + python; rest != want || len(files) != 5 {
		t.Errorf("got %.100q and %d files", rest, len(files))
	}
}

func TestOtherTextStays(t *testing.T) {
	for markdown, wantAsked := range map[string]int{
		script:                                  0,
		script + "```\nshort\n```":              0,
		prefixed("    ", "```\n"+script+"```"):  0,
		"a ``` b\n" + script + "c ```":          0,
		"```\n" + script[:alwaysFits+1] + "```": 1,
	} {
		asked := 0
		rest, files := LongCode(markdown, func(block string) bool {
			asked++
			return oneMessage(block)
		})
		if rest != markdown || files != nil || asked != wantAsked {
			t.Errorf("%.30q: %d files, and fits was called %d times", markdown, len(files), asked)
		}
	}
}

func FuzzLongCodeLosesNoLetter(f *testing.F) {
	f.Add("q\n- ```py q\n", "  ", "  ```\nq")
	f.Add(">\t~~~\n", ">\t", "q")
	f.Fuzz(func(t *testing.T, before, prefix, after string) {
		markdown := before + prefixed(prefix, strings.Repeat("Ω", 800)+"\nΩ") + after
		rest, files := LongCode(markdown, func(string) bool { return false })
		for _, file := range files {
			rest += string(file.Data)
		}
		if strings.Count(rest, "Ω") != strings.Count(markdown, "Ω") {
			t.Errorf("got %q", rest)
		}
	})
}

func BenchmarkLongCode(b *testing.B) {
	for name, markdown := range map[string]string{"no fence": script, "fence": "```\n" + script, "nested": strings.Repeat("> - ", 30_000) + "```"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				LongCode(markdown, func(string) bool { return false })
			}
		})
	}
}
