// Package console is the terminal as a platform: each line read is a message.
package console

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lull/bot"
	"lull/internal/crash"
	"lull/internal/failure"
	"lull/internal/markup"
	"lull/internal/terminal"
)

const (
	person  = "you"
	maxLine = 1 << 20
)

// Options configure a Platform.
type Options struct {
	Name   string // consoles with one name share their history
	In     io.Reader
	Out    io.Writer // answers and notices
	Status io.Writer // what lull is doing meanwhile
}

// Platform is a bot.Platform with one private chat.
type Platform struct {
	options Options
	start   sync.Once
	lines   chan string // closed at the end of input, after readErr is set
	readErr error
	pending *bot.Message // read, but not stored yet
	ended   chan struct{}
	end     sync.Once
	writing sync.Mutex
}

// New returns a Platform that reads nothing until Listen.
func New(options Options) *Platform {
	return &Platform{options: options, lines: make(chan string), ended: make(chan struct{})}
}

// Ended is closed once the input has ended and all of it is stored.
func (p *Platform) Ended() <-chan struct{} { return p.ended }

// Identity implements bot.Platform.
func (p *Platform) Identity() bot.Identity {
	return bot.Identity{Platform: "console", Bot: p.options.Name}
}

// PrivateChat implements bot.Platform.
func (p *Platform) PrivateChat(string) string { return person }

// read runs on a goroutine of its own, because a read from a terminal cannot be cancelled.
func (p *Platform) read() {
	defer crash.Guard()
	defer close(p.lines)
	in := bufio.NewReader(p.options.In)
	var decoder transform.Transformer = unicode.UTF8.NewDecoder()
	if first, _ := in.Peek(1); len(first) > 0 && first[0] >= utf8.RuneSelf {
		decoder = unicode.BOMOverride(decoder) // it waits for three bytes, which would stall a typed "?"
	}
	scanner := bufio.NewScanner(transform.NewReader(in, decoder))
	scanner.Buffer(nil, maxLine)
	for scanner.Scan() {
		p.lines <- scanner.Text()
	}
	if p.readErr = scanner.Err(); errors.Is(p.readErr, bufio.ErrTooLong) {
		p.readErr = fmt.Errorf("a line is longer than the limit of %d MB", maxLine>>20)
	}
}

// Listen implements bot.Platform.
func (p *Platform) Listen(ctx context.Context, inbox bot.Inbox) error {
	p.start.Do(func() { go p.read() })
	inbox.Connected()
	for {
		if p.pending != nil {
			if err := inbox.Receive(*p.pending); err != nil {
				return err
			}
			p.pending = nil
		}
		select {
		case line, ok := <-p.lines:
			if !ok {
				return p.finish(ctx)
			}
			p.pending = &bot.Message{Chat: bot.Chat{ID: person}, ID: rand.Text(), Author: person, AuthorName: person, Sent: time.Now(), Text: line}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (p *Platform) finish(ctx context.Context) error {
	if p.readErr != nil {
		return &failure.Error{Class: failure.Fatal, Summary: "cannot read the input: " + p.readErr.Error()}
	}
	p.end.Do(func() { close(p.ended) })
	<-ctx.Done()
	return ctx.Err()
}

// Render implements bot.Platform. It gives the bare text, with the links' targets after it.
func (p *Platform) Render(markdown string) (parts []bot.Part) {
	for _, message := range markup.Telegram(markdown) {
		for _, entity := range message.Entities {
			if entity.URL != "" {
				message.Text += "\n" + entity.URL
			}
		}
		parts = append(parts, bot.Part{Text: message.Text})
	}
	return parts
}

// Send implements bot.Platform.
func (p *Platform) Send(_ context.Context, out bot.Outgoing) (string, error) {
	if err := p.print(p.options.Out, terminal.Text(out.Text)); err != nil {
		return "", failure.From(err, failure.Fatal)
	}
	return out.Key, nil
}

// Typing implements bot.Typist.
func (p *Platform) Typing(context.Context, bot.Chat) (time.Duration, error) {
	return time.Minute, p.print(p.options.Status, "(thinking)")
}

// Discarded implements bot.Discarder. It writes to Out, since it is part of the conversation.
func (p *Platform) Discarded(context.Context, bot.Chat) {
	_ = p.print(p.options.Out, "(reply discarded, because you wrote more)") // the next send reports a broken output
}

func (p *Platform) print(to io.Writer, line string) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	_, err := fmt.Fprintln(to, line)
	return err
}
