package cli

import (
	"io"
	"os"
	"testing"
)

func TestShortAnswerNeedsNoFurtherInput(t *testing.T) {
	in, typed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = typed.Close(), in.Close() })
	if _, err := typed.WriteString("y\n"); err != nil {
		t.Fatal(err)
	}
	if answer, err := newInterview(in, io.Discard).ask("Replace it? "); answer != "y" || err != nil {
		t.Errorf("got %q, %v", answer, err)
	}
}
