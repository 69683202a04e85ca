package terminal

import "testing"

func TestControlCharactersAreSpelledOut(t *testing.T) {
	if got, want := Text("a\x1b[2J\r\u009b\u202e\n\té🙂"), `a\u001b[2J\u000d\u009b\u202e`+"\n\té🙂"; got != want {
		t.Errorf("Text gave %q, want %q", got, want)
	}
	if got, want := Line("één\n\ttwee drie", 8), "één twe…"; got != want {
		t.Errorf("Line gave %q, want %q", got, want)
	}
}
