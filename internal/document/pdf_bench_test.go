package document

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func BenchmarkTheLongestPDF(b *testing.B) {
	var page strings.Builder
	for line := range 40 {
		page.WriteString(textAt(50, 750-14*line, "Stew the leeks slowly, add the stock, and stir until it boils."))
	}
	file := stored(b, pdfOf("", slices.Repeat([]string{page.String()}, maxPages)...))
	reader := NewReader()
	reader.timeLimit = 10 * time.Minute // a slow machine is measured too
	for b.Loop() {
		got, err := reader.Read(b.Context(), file, "", Limits{TextBytes: 5 << 20})
		if err != nil || got.Partial != nil || !strings.Contains(got.Text, "\n[page 2000]\n") {
			b.Fatalf("got %d bytes, %q, %v", len(got.Text), got.Partial, err)
		}
	}
}
