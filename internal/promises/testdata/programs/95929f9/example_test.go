package bot_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"strings"
	"time"

	"lull/bot"
	"lull/bot/failure"
	"lull/debounce"
	"lull/store"
)

// script is a Platform on which ann writes some lines. It prints the first message that the bot sends.
type script struct {
	lines []string
	done  func()
}

func (script) Identity() bot.Identity         { return bot.Identity{Platform: "script", Bot: "1"} }
func (script) PrivateChat(user string) string { return user }

// Render only drops Markdown's escapes. A real one also converts the formatting and splits a long text.
func (script) Render(markdown string) []bot.Part {
	return []bot.Part{{Text: strings.ReplaceAll(markdown, `\`, "")}}
}

func (p script) Listen(ctx context.Context, inbox bot.Inbox) error {
	inbox.Connected()
	var events []bot.Event
	for i, line := range p.lines {
		events = append(events, bot.Message{Chat: bot.Chat{ID: "ann"}, ID: fmt.Sprint(i), Author: "ann", Text: line, Sent: time.Now()})
	}
	// A real platform acknowledges its messages only after this has returned nil.
	if err := inbox.Receive(events...); err != nil {
		return err
	}
	<-ctx.Done()
	return ctx.Err()
}

func (p script) Send(_ context.Context, out bot.Outgoing) (id string, err error) {
	fmt.Println(out.Text)
	p.done()
	return out.Key, nil
}

// shouter is a Model that repeats the burst in capitals, once its errors are used up.
type shouter struct{ errors []error }

func (*shouter) Name() string { return "shouter" }

func (m *shouter) Generate(_ context.Context, prompt bot.Prompt) (bot.Answer, error) {
	if len(m.errors) > 0 {
		err := m.errors[0]
		m.errors = m.errors[1:]
		return bot.Answer{}, err
	}
	burst := prompt.Turns[len(prompt.Turns)-1].Text
	return bot.Answer{Text: strings.ToUpper(burst)}, nil
}

// serve runs a bot until it has sent one message.
func serve(model bot.Model, lines ...string) error {
	// With a file's path instead, the work outlasts a crash.
	db, err := store.Open(store.InMemory, store.Options{
		Window: debounce.Rule{Quiet: 20 * time.Millisecond, MaxWait: time.Second},
	})
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	return bot.New(bot.Options{
		Store:           db,
		Attachments:     []bot.Attachment{{Platform: script{lines, stop}, Allow: []string{"ann"}}},
		Model:           model,
		RetrySchedule:   []time.Duration{10 * time.Millisecond},
		ShutdownTimeout: 5 * time.Second,
		Log:             slog.New(slog.DiscardHandler),
	}).Run(ctx)
}

// A whole bot is a Platform, a Model and a Store. A burst of lines gets one answer.
func Example() {
	if err := serve(&shouter{}, "a good pasta dish", "without meat"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// A GOOD PASTA DISH
	// WITHOUT MEAT
}

// An error that may pass is followed by another try, after the RetrySchedule's wait.
func Example_retryableError() {
	busy := &failure.Error{Class: failure.Retryable, Summary: "HTTP 503"}
	if err := serve(&shouter{errors: []error{busy}}, "hello"); err != nil {
		log.Fatal(err)
	}
	// Output: HELLO
}

// An error that will not pass makes a dead letter at once, and the chat is told.
func Example_permanentError() {
	refused := &failure.Error{Class: failure.Permanent, Summary: "HTTP 400"}
	if err := serve(&shouter{errors: []error{fmt.Errorf("asking the server: %w", refused)}}, "hello"); err != nil {
		log.Fatal(err)
	}
	// Output: Sorry, I couldn't get an answer to that; send /retry to try again.
}
