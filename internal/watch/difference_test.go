package watch

import (
	"strings"
	"testing"
)

func TestDifference(t *testing.T) {
	filler := strings.Repeat("Nothing happens here. ", 500)
	for name, c := range map[string]struct{ before, after, want string }{
		"only spaces":      {"Lamp\n349 euros", "Lamp \r\n\n349  euros\n", ""},
		"a price":          {"Shop\nLamp\n349", "Shop\nLamp\n279", "  Lamp\n- 349\n  Lamp\n+ 279"},
		"a new item":       {"News\nOld", "News\nNew\nOld", "  News\n+ New"},
		"swapped prices":   {"Shop\nLamp\n1\nDesk\n2\nEnd", "Shop\nLamp\n2\nDesk\n1\nEnd", "- Lamp\n- 1\n- Desk\n- 2\n+ Lamp\n+ 2\n+ Desk\n+ 1"},
		"amid a long line": {filler + "Open. " + filler, filler + "Shut. " + filler, "  Nothing happens here.\n- Open.\n  Nothing happens here.\n+ Shut."},
	} {
		if got := Difference(c.before, c.after, 1000); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestALargeDifferenceKeepsToItsRoomAndShowsBothSides(t *testing.T) {
	got := Difference(strings.Repeat("old\n", 5000), strings.Repeat("new\n", 5000), 900)
	if len(got) > 900 || !strings.Contains(got, "- old") || !strings.Contains(got, "+ new") {
		t.Errorf("got %d bytes: %q", len(got), got)
	}
}
