package cli

import (
	"bufio"
	"errors"
	"io"
	"os"
	"testing"
	"testing/synctest"
	"time"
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

func TestOptionalQuestionsWaitForAPersonButNotForAScript(t *testing.T) {
	for thinking, want := range map[time.Duration]time.Duration{0: scriptPatience, 5 * time.Second: pipePatience} {
		synctest.Test(t, func(t *testing.T) {
			in, typed := io.Pipe()
			defer func() { _ = typed.Close() }()
			time.AfterFunc(thinking, func() { _, _ = io.WriteString(typed, "1\n") })
			i := &interview{lines: bufio.NewScanner(in), out: io.Discard, patience: pipePatience}
			if _, err := i.ask("Number: "); err != nil {
				t.Fatal(err)
			}
			i.beginOptional()
			asked := time.Now()
			_, err := i.ask("Language: ")
			if waited := time.Since(asked); !errors.Is(err, errNoAnswer) || waited != want {
				t.Errorf("after an answer that took %v: waited %v, and got %v", thinking, waited, err)
			}
		})
	}
}
