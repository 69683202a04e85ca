package console

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/crash"
)

const (
	megabyte = 1 << 20
	maxLine  = 1 * megabyte
)

// Ended is closed once the input has ended and all of it is stored.
func (p *Platform) Ended() <-chan struct{} { return p.ended }

// Listen implements bot.Platform.
func (p *Platform) Listen(ctx context.Context, inbox bot.Inbox) error {
	p.startReading.Do(func() { go p.readLines() })
	inbox.Connected()
	for {
		if p.unstored != nil {
			if err := inbox.Receive(*p.unstored); err != nil {
				return err
			}
			p.unstored = nil
		}
		select {
		case line, more := <-p.lines:
			if !more {
				return p.finish(ctx)
			}
			p.unstored = newMessage(line)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func newMessage(text string) *bot.Message {
	return &bot.Message{
		Chat:       bot.Chat{ID: person},
		ID:         rand.Text(),
		Author:     person,
		AuthorName: person,
		Sent:       time.Now(),
		Text:       text,
	}
}

func (p *Platform) finish(ctx context.Context) error {
	if p.readErr != nil {
		return &failure.Error{Class: failure.Fatal, Summary: "cannot read the input: " + p.readErr.Error()}
	}
	p.closeEnded.Do(func() { close(p.ended) })
	<-ctx.Done()
	return ctx.Err()
}

// readLines runs on a goroutine of its own, because a read from a terminal cannot be cancelled.
func (p *Platform) readLines() {
	defer crash.Guard()
	defer close(p.lines)
	scanner := bufio.NewScanner(decoded(p.options.In))
	scanner.Buffer(nil, maxLine)
	for scanner.Scan() {
		p.lines <- scanner.Text()
	}
	p.readErr = scanner.Err()
	if errors.Is(p.readErr, bufio.ErrTooLong) {
		p.readErr = fmt.Errorf("a line is longer than the limit of %d MB", maxLine/megabyte)
	}
}

// decoded reads UTF-8, or what a byte order mark announces. Looking for a mark
// waits for three bytes, which would stall a typed "?", so ASCII skips that.
func decoded(input io.Reader) io.Reader {
	buffered := bufio.NewReader(input)
	var decoder transform.Transformer = unicode.UTF8.NewDecoder()
	first, _ := buffered.Peek(1)
	if len(first) > 0 && first[0] >= utf8.RuneSelf {
		decoder = unicode.BOMOverride(decoder)
	}
	return transform.NewReader(buffered, decoder)
}
