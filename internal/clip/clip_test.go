package clip

import "testing"

func TestClippingKeepsWholeCharacters(t *testing.T) {
	for _, c := range []struct{ name, got, want string }{
		{"a short text keeps its end", End("tea", 3), "tea"},
		{"half a character is dropped", End("añb", 2), "a"},
		{"no room", End("tea", 0), ""},
		{"a short text keeps its middle", Middle("0123456789", 10), "0123456789"},
		{"both ends stay", Middle("abcdefghijklmnopqrstuvwxyz", 13), "abc\n[…]\nxyz"},
		{"neither end has half a character", Middle("ééééééééééééé", 13), "é\n[…]\né"},
		{"less room than the gap takes", Middle("abcdefgh", 3), "\n[…]\n"},
		{"line breaks become spaces", Line(" a\n\tb ", 3), "a b"},
		{"characters are counted, not bytes", Line("ééé", 3), "ééé"},
		{"a broken character is replaced", Line("a\xffb", 3), "a\ufffdb"},
		{"a cut line says so", Line("one two", 3), "one…"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, c.got, c.want)
		}
	}
}

func TestCharsCountsItsEllipsis(t *testing.T) {
	for text, want := range map[string]string{"": "", "é\né": "é\né", "éééé": "éé…"} {
		if got := Chars(text, 3); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
