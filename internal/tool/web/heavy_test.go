// The race detector slows the child so much that it would use up its CPU.
//go:build !race

package web

import (
	"fmt"
	"strings"
	"testing"
)

// heavyPages are those that cost a parser the most for their size.
func heavyPages() map[string]string {
	var unclosed strings.Builder
	for i := range 400 {
		fmt.Fprintf(&unclosed, "<b id=%d>", i)
	}
	return map[string]string{
		"tiny paragraphs":     strings.Repeat("<p>Stew, stir.", 250_000),
		"unclosed formatting": "<p>" + unclosed.String() + strings.Repeat("<p>Stew, stir.", 50_000),
		"unclosed link":       "<p><a href=/" + strings.Repeat("x", 900) + ">" + strings.Repeat("<p>Stew, stir.", 50_000),
		"tags as raw text":    "<p>Soup<math><textarea>" + strings.Repeat("<p>Stew, stir.", 250_000),
		"deep":                strings.Repeat(strings.Repeat("<div>Stew, stir. ", 450)+strings.Repeat("</div>", 450), 100),
		"deep and long":       strings.Repeat("<div><p>Stew, stir.</p>", 450) + strings.Repeat("<p>"+stew, 3000),
		"table":               "<table>" + strings.Repeat("<tr><td>Stew<td>stir", 100_000),
	}
}

func TestAHeavyPageGivesItsBeginning(t *testing.T) {
	for name, page := range heavyPages() {
		got, err := read(t, localReader(), serve(t, content("text/html", page)))
		if !strings.Contains(got, "Stew") || !strings.Contains(got, cutMark) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func BenchmarkHeavyPages(b *testing.B) {
	for name, page := range heavyPages() {
		b.Run(name, func(b *testing.B) {
			site := serve(b, content("text/html", page))
			for b.Loop() {
				if _, err := read(b, localReader(), site); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
