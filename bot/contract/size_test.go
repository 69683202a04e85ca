package contract

import (
	"strings"
	"testing"
)

func TestARunOfSpacesCostsATokenForEachSixteen(t *testing.T) {
	for spaces, want := range map[int]int{1: 1, 3: 3, 16: 3, 17: 4, 64: 12} {
		if got := BulkOf(strings.Repeat(" ", spaces))[Letters]; got != want {
			t.Errorf("%d spaces cost %d; want %d", spaces, got, want)
		}
	}
	if prose := "one two three four five six"; BulkOf(prose)[Letters] != len(prose) {
		t.Errorf("%q costs %v; want each of its bytes", prose, BulkOf(prose))
	}
}
