package debounce

import (
	"testing"
	"time"
)

func TestCrosses(t *testing.T) {
	const ms, s = time.Millisecond, time.Second
	for name, tc := range map[string]struct {
		line Line
		want bool
	}{
		"it came before the reply":            {Line{After: -5 * s, Chars: 2}, true},
		"nothing typed, just inside 2 s":      {Line{After: 2*s - ms}, true},
		"nothing typed, at 2 s":               {Line{After: 2 * s}, false},
		"12 characters, just inside 4 s":      {Line{After: 4*s - ms, Chars: 12}, true},
		"12 characters, at 4 s":               {Line{After: 4 * s, Chars: 12}, false},
		"part of a second counts":             {Line{After: 2400 * ms, Chars: 3}, true},
		"a long text, just inside 15 s":       {Line{After: 15*s - ms, Chars: 4000}, true},
		"a long text may have been pasted":    {Line{After: 15*s + ms, Chars: 4000}, false},
		"typing since before the reply":       {Line{After: 9 * s, Chars: 2, Typing: 10 * s}, true},
		"typing since the very moment":        {Line{After: 9 * s, Chars: 2, Typing: 9 * s}, true},
		"typing is no guess, so has no bound": {Line{After: 40 * s, Chars: 2, Typing: 41 * s}, true},
		"typing that began after the reply":   {Line{After: 9 * s, Chars: 2, Typing: 8 * s}, false},
		"typing that showed late":             {Line{After: 3 * s, Chars: 60, Typing: s}, true},
		"a reaction, however quick":           {Line{After: ms, Chars: 60, Reacts: true}, false},
		"a reaction, whatever the typing":     {Line{After: s, Typing: 10 * s, Reacts: true}, false},
	} {
		if got := Crosses(tc.line); got != tc.want {
			t.Errorf("%s: Crosses(%+v) is %v", name, tc.line, got)
		}
	}
}
