package cli

import (
	"bufio"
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

// pipePatience ends the wait for an input that nobody writes to and nobody closes.
const pipePatience = 15 * time.Second

var errNoAnswer = errors.New("no answer came, so nothing was written; 'lull init --help' lists the flags that replace the questions")

// interview asks questions, of a terminal or of piped lines.
type interview struct {
	in         *os.File
	lines      *bufio.Scanner
	out        io.Writer
	onTerminal bool
}

func newInterview(in *os.File, out io.Writer) *interview {
	return &interview{in, bufio.NewScanner(in), out, term.IsTerminal(int(in.Fd()))}
}

func (i *interview) say(format string, args ...any) {
	fmt.Fprintln(i.out, terminal.Text(fmt.Sprintf(format, args...)))
}

func (i *interview) ask(question string) (string, error) {
	fmt.Fprint(i.out, terminal.Text(question))
	var expired <-chan time.Time
	if !i.onTerminal {
		expired = time.After(pipePatience)
		defer fmt.Fprintln(i.out)
	}
	scanned := make(chan bool, 1)
	go func() {
		defer crash.Guard()
		scanned <- i.lines.Scan()
	}()
	select {
	case ok := <-scanned:
		if ok {
			// Decoded by line: on the stream, the decoder would hold back a first line shorter than a byte order mark.
			line, err := unicode.UTF8BOM.NewDecoder().String(i.lines.Text())
			return strings.TrimSpace(line), err
		}
	case <-expired:
	}
	return "", errNoAnswer
}

// askSecret uses raw mode, in which Ctrl-C is an error and so cannot leave the echo off.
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
		err = errNoAnswer
	}
	return strings.TrimSpace(answer), errors.Join(err, term.Restore(int(i.in.Fd()), state))
}
