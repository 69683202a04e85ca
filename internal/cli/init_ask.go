package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"

	"lull/internal/crash"
	"lull/internal/terminal"
)

const (
	// pipePatience ends the wait for an input that nobody writes to and nobody closes.
	pipePatience = 15 * time.Second
	// scriptPatience is longer than a script takes to answer, and shorter than a person does.
	scriptPatience = 2 * time.Second
)

var (
	errNoAnswer    = errors.New("no answer came, so nothing was written; 'lull init --help' lists the flags that replace the questions")
	errInterrupted = errors.New("interrupted, so nothing was written")
)

// interview asks questions, of a terminal or of piped lines.
type interview struct {
	in         *os.File
	lines      *bufio.Scanner
	out        io.Writer
	onTerminal bool
	patience   time.Duration // with a pipe
	slowest    time.Duration // the longest that an answer has taken
}

func newInterview(in *os.File, out io.Writer) *interview {
	return &interview{in: in, lines: bufio.NewScanner(in), out: out, onTerminal: term.IsTerminal(int(in.Fd())), patience: pipePatience}
}

// beginOptional shortens the wait for answers if a script is giving them, because it may have no more and leave its pipe open.
func (i *interview) beginOptional() {
	if i.slowest < scriptPatience {
		i.patience = scriptPatience
	}
}

func (i *interview) say(format string, args ...any) {
	fmt.Fprintln(i.out, terminal.Text(fmt.Sprintf(format, args...)))
}

func (i *interview) ask(question string) (string, error) {
	fmt.Fprint(i.out, terminal.Text(question))
	var expired <-chan time.Time
	if !i.onTerminal {
		expired = time.After(i.patience)
		defer fmt.Fprintln(i.out)
	}
	asked := time.Now()
	scanned := make(chan bool, 1)
	go func() {
		defer crash.Guard()
		scanned <- i.lines.Scan()
	}()
	select {
	case ok := <-scanned:
		if ok {
			i.slowest = max(i.slowest, time.Since(asked))
			// Decoded by line: on the stream, the decoder would hold back a first line shorter than a byte order mark.
			line, err := unicode.UTF8BOM.NewDecoder().String(i.lines.Text())
			return strings.TrimSpace(line), err
		}
	case <-expired:
	}
	return "", errNoAnswer
}

// askOr offers an answer, which Enter takes.
func (i *interview) askOr(question, usual string) (string, error) {
	answer, err := i.ask(question + " [" + usual + "]: ")
	return cmp.Or(answer, usual), err
}

// insist repeats a question until its answer is not empty.
func insist(ask func(question string) (string, error), question string) (string, error) {
	for {
		answer, err := ask(question)
		if err != nil || answer != "" {
			return answer, err
		}
	}
}

// askSecret asks without echo. It uses raw mode, where Ctrl-C is an error, so that the echo is always restored.
func (i *interview) askSecret(question string) (string, error) {
	if !i.onTerminal {
		return i.ask(question)
	}
	state, err := term.MakeRaw(int(i.in.Fd()))
	if err != nil {
		return "", err
	}
	answer, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{i.in, i.out}, "").ReadPassword(question)
	if err != nil {
		fmt.Fprint(i.out, "\r\n")
		err = errInterrupted
	}
	return strings.TrimSpace(answer), errors.Join(err, term.Restore(int(i.in.Fd()), state))
}
