package conformance

import (
	"context"
	"errors"
	"slices"
	"testing"

	"lull/bot"
)

func checkReactions(t *testing.T, h Harness) {
	reactions := need[Reactions](t, h)
	inbox, asked := openChatWithInbox(t, h)
	first := send(t, h, outgoing(asked.Chat, "first"))
	second := send(t, h, outgoing(asked.Chat, "second"))

	reactions.React(first)
	h.Say("between")
	reactions.Unreact(first)
	reactions.React(second)
	h.Say("last")
	expectTexts(t, inbox, asked.Text, "between", "last")
	want := []string{asked.Text, "reaction to " + first, "between", "reaction to " + second, "last"}
	if got := story(t, inbox, asked); !slices.Equal(got, want) {
		t.Errorf("received %q, want %q", got, want)
	}
}

// story lists what a person did in a chat, and fails for anything else but a cursor.
func story(t *testing.T, inbox *Inbox, opening bot.Message) (told []string) {
	t.Helper()
	for _, event := range inbox.Events(t, 0) {
		switch e := event.(type) {
		case bot.Cursor:
		case bot.Message:
			told = append(told, e.Text)
		case bot.Reaction:
			told = append(told, "reaction to "+e.ID)
			if e.Chat != opening.Chat || e.Author != opening.Author {
				t.Errorf("got %+v, want a reaction by the person of %+v", e, opening.Chat)
			}
		default:
			t.Errorf("got %+v", e)
		}
	}
	return told
}

func checkRefusedReaction(t *testing.T, h Harness) {
	reactions, inbox := need[Reactions](t, h), &Inbox{}
	ended := make(chan struct{})
	Listen(t, endReporter{h.Platform(), ended}, inbox)
	h.Say("hello")
	asked := inbox.Messages(t, 1)[0]
	id := send(t, h, outgoing(asked.Chat, "reply"))

	inbox.Fail(errors.New("the disk is full"))
	reactions.React(id)
	inbox.AwaitRefusal(t)
	<-ended

	inbox.Fail(nil)
	Listen(t, h.Platform(), inbox)
	h.Say("last")
	expectTexts(t, inbox, "hello", "last")
	if got, want := story(t, inbox, asked), []string{"hello", "reaction to " + id, "last"}; !slices.Equal(got, want) {
		t.Errorf("received %q, want %q", got, want)
	}
}

// endReporter lets Listen end by itself, as it does under the core, rather than be cancelled.
type endReporter struct {
	bot.Platform
	ended chan<- struct{}
}

func (p endReporter) Listen(ctx context.Context, inbox bot.Inbox) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	defer close(p.ended)
	return p.Platform.Listen(ctx, inbox)
}
