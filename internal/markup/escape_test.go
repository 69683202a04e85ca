package markup

import "testing"

func TestBackslashes(t *testing.T) {
	for source, want := range map[string]string{
		`Open C:\Users\me\.ssh or C:\temp\*.log`: "",
		`Match \d+\.\d+ there`:                   "",
		`A real \*escape\* in C:\\Users`:         `A real *escape* in C:\Users`,
		"| a |\n|---|\n| b<br>c |":               "a\n---\nb c",
	} {
		if want == "" {
			want = source
		}
		if got := Telegram(source)[0].Text; got != want {
			t.Errorf("%q became %q", source, got)
		}
		if got := Telegram(Escape(source))[0].Text; got != source {
			t.Errorf("%q, escaped, became %q", source, got)
		}
	}
}
