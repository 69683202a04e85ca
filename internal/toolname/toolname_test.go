package toolname

import (
	"strings"
	"testing"
)

func TestSafe(t *testing.T) {
	long := strings.Repeat("a", MaxBytes)
	for name, want := range map[string]string{
		"get-time_2": "get-time_2", "": "_", "1 a.b": "_1_a_b", "-é": "_-_", long: long, long + "b": long,
	} {
		if got := Safe(name); got != want {
			t.Errorf("%q became %q", name, got)
		}
	}
}
