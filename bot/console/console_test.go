package console_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"lull/bot"
	"lull/bot/console"
	"lull/bot/failure"
	"lull/internal/notice"
	"lull/internal/testkit/conformance"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type harness struct {
	platform *console.Platform
	typed    chan string
	posts    []string
}

func (h *harness) Platform() bot.Platform { return h.platform }
func (h *harness) Say(text string)        { h.typed <- text + "\n" }
func (h *harness) Posts() []string        { return h.posts }

func (h *harness) Read(buffer []byte) (int, error) {
	line, ok := <-h.typed
	if !ok {
		return 0, io.EOF
	}
	return copy(buffer, line), nil
}

func (h *harness) Write(text []byte) (int, error) {
	h.posts = append(h.posts, strings.TrimSuffix(string(text), "\n"))
	return len(text), nil
}

func TestConformance(t *testing.T) {
	conformance.Run(t, func(t *testing.T) conformance.Harness {
		h := &harness{typed: make(chan string, 1000)}
		h.platform = console.New(console.Options{Name: "test", In: h, Out: h, Status: io.Discard})
		t.Cleanup(func() { close(h.typed) })
		return h
	})
}

func TestInputAsWindowsSavesIt(t *testing.T) {
	for _, input := range []string{"é\nb", "\xef\xbb\xbfé\r\nb\r\n", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00"} {
		platform, inbox := console.New(console.Options{In: strings.NewReader(input)}), &conformance.Inbox{}
		conformance.Listen(t, platform, inbox)
		<-platform.Ended()
		if got := inbox.Messages(t, 2); fmt.Sprint(len(got), got[0].Text, got[1].Text) != "2éb" {
			t.Errorf("%q gave %+v", input, got)
		}
	}
}

func TestShortFirstLineArrivesWithoutWaitingForMore(t *testing.T) {
	h, inbox := &harness{typed: make(chan string, 1)}, &conformance.Inbox{}
	defer close(h.typed)
	conformance.Listen(t, console.New(console.Options{In: h}), inbox)
	h.Say("?")
	if got := inbox.Messages(t, 1)[0].Text; got != "?" {
		t.Errorf("got %q", got)
	}
}

func TestEndlessLineIsRefused(t *testing.T) {
	err := console.New(console.Options{In: strings.NewReader(strings.Repeat("x", 2<<20))}).Listen(t.Context(), &conformance.Inbox{})
	if cause := failure.From(err, failure.Retryable); cause.Class != failure.Fatal || !strings.Contains(cause.Summary, "1 MB") {
		t.Errorf("Listen returned %v", err)
	}
}

func TestCrossingIsShownInWordsOnce(t *testing.T) {
	screen := &harness{}
	platform := console.New(console.Options{Out: screen})
	for _, id := range []string{"first", "first", "second"} {
		if err := platform.Remove(t.Context(), bot.Chat{}, id); err != nil {
			t.Fatal(err)
		}
	}
	crossed := notice.ConsoleCrossed.Text().String()
	if !slices.Equal(screen.posts, []string{crossed, crossed}) {
		t.Errorf("two removals and a repeat printed %q", screen.posts)
	}
}

func TestProgressIsShownInWords(t *testing.T) {
	screen, status := &harness{}, &harness{}
	platform := console.New(console.Options{Out: screen, Status: status})
	if _, err := platform.Typing(t.Context(), bot.Chat{}); err != nil {
		t.Fatal(err)
	}
	platform.Discarded(t.Context(), bot.Chat{})
	if !slices.Equal(status.posts, []string{"(thinking)"}) {
		t.Errorf("the status shows %q", status.posts)
	}
	if !slices.Equal(screen.posts, []string{notice.ConsoleDiscarded.Text().String()}) {
		t.Errorf("the screen shows %q", screen.posts)
	}
}
