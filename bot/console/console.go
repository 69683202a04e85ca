// Package console is the terminal as a platform: each line read is a message.
package console

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/markup"
	"lull/internal/notice"
	"lull/internal/terminal"
)

const (
	person          = "you" // the ID of the one chat, and of its one author
	thinkingRenewal = time.Minute
)

// Options configure a Platform.
type Options struct {
	Name     string // consoles with one name share their history
	In       io.Reader
	Out      io.Writer // answers and notices
	Status   io.Writer // what lull is doing meanwhile
	Folder   string    // for the files that lull sends; empty for lull-files in the working directory
	Language string    // of the console's own remarks, as a BCP 47 tag; empty for English
}

// Platform is a bot.Platform with one private chat. It is also a Typist, a
// Discarder, a Remover and an Uploader.
type Platform struct {
	options Options

	startReading sync.Once
	lines        chan string // closed at the end of input, after readErr is set
	readErr      error
	unstored     *bot.Message // read, but the inbox has not taken it yet
	ended        chan struct{}
	closeEnded   sync.Once

	writing sync.Mutex

	removing    sync.Mutex
	lastRemoved string
}

// New returns a Platform that reads nothing until Listen.
func New(options Options) *Platform {
	return &Platform{options: options, lines: make(chan string), ended: make(chan struct{})}
}

// Identity implements bot.Platform.
func (p *Platform) Identity() bot.Identity {
	return bot.Identity{Platform: "console", Bot: p.options.Name}
}

// PrivateChat implements bot.Platform.
func (p *Platform) PrivateChat(string) string { return person }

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

// Send implements bot.Platform. It leaves out buttons, whose commands can be typed.
func (p *Platform) Send(_ context.Context, out bot.Outgoing) (string, error) {
	if err := p.print(p.options.Out, terminal.Text(out.Text)); err != nil {
		return "", failure.From(err, failure.Fatal)
	}
	return out.Key, nil
}

// Remove implements bot.Remover. What is printed stays, so it says in words
// that the reply is taken back, and only once if the removal is repeated.
func (p *Platform) Remove(_ context.Context, _ bot.Chat, id string) error {
	p.removing.Lock()
	defer p.removing.Unlock()
	if id == p.lastRemoved {
		return nil
	}
	if err := p.remark(p.options.Out, notice.ConsoleCrossed); err != nil {
		return failure.From(err, failure.Fatal)
	}
	p.lastRemoved = id
	return nil
}

// Typing implements bot.Typist.
func (p *Platform) Typing(context.Context, bot.Chat) (time.Duration, error) {
	return thinkingRenewal, p.remark(p.options.Status, notice.ConsoleThinking)
}

// Discarded implements bot.Discarder. It writes to Out, since it is part of the conversation.
func (p *Platform) Discarded(context.Context, bot.Chat) {
	_ = p.remark(p.options.Out, notice.ConsoleDiscarded) // the next send reports a broken output
}

func (p *Platform) remark(to io.Writer, sentence notice.Sentence) error {
	return p.print(to, sentence.Text().In(p.options.Language))
}

func (p *Platform) print(to io.Writer, line string) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	_, err := fmt.Fprintln(to, line)
	return err
}
