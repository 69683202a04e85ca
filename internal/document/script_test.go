package document

import (
	"fmt"
	"strings"
	"testing"

	"lull/internal/calculate"
)

// statement returns a CSV of that size, and the sum of its second column.
func statement(size int) (script calculate.Script, sum string) {
	var text strings.Builder
	text.WriteString("shop;euros\n")
	cents := int64(0)
	for n := 0; text.Len() < size; n++ {
		fmt.Fprintf(&text, "Shop %d;%d,%02d\n", n%7, n%100, n%97)
		cents += int64(n%100*100 + n%97)
	}
	return calculate.Script{
		Code:      `print("%.2f" % sum([float(row[1]) for row in rows("bank.csv")[1:]]))`,
		Documents: []calculate.Document{{Name: "other", Text: "é"}, {Name: "bank.csv", Text: text.String()}},
	}, fmt.Sprintf("%d.%02d", cents/100, cents%100)
}

func TestAScriptSumsADocumentInTheChild(t *testing.T) {
	script, want := statement(100 << 10)
	if got, err := NewReader().Calculate(t.Context(), t.TempDir(), script); got != want || err != nil {
		t.Errorf("got %q, %v; want %s", got, err, want)
	}
}

func BenchmarkSumOfTheLargestDocument(b *testing.B) {
	script, want := statement(5 << 20)
	for b.Loop() {
		if got, err := NewReader().Calculate(b.Context(), b.TempDir(), script); got != want {
			b.Fatalf("got %q, %v; want %s", got, err, want)
		}
	}
}
