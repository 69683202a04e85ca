package telegram

import (
	"errors"
	"testing"

	"lull/bot"
	"lull/bot/failure"
	fake "lull/internal/testkit/faketelegram"
)

func TestRemovalThatCannotWorkIsPermanent(t *testing.T) {
	for _, outcome := range []fake.Outcome{
		fake.Refuse(400, "Bad Request: message can't be deleted"),
		fake.Refuse(400, "Bad Request: chat not found"), // says nothing about the message
		fake.Migrated(-100),
	} {
		p, server, _ := start(t)
		server.Script("deleteMessage", outcome)
		_ = expectClass(t, p.Remove(t.Context(), group, "4"), failure.Permanent)
	}
}

func TestEditOfAMessageOutOfReachIsGone(t *testing.T) {
	for _, outcome := range []fake.Outcome{fake.Refuse(400, "Bad Request: MESSAGE_ID_INVALID"), fake.Migrated(-100)} {
		p, server, _ := start(t)
		server.Script("editMessageText", outcome)
		if err := p.Edit(t.Context(), "4", formattedReply); !errors.Is(err, bot.ErrGone) {
			t.Errorf("%s gave %v", outcome.Body, err)
		}
	}
}

func TestEditReplacesFormattingAndButtons(t *testing.T) {
	p, server, _ := start(t)
	id, err := p.Send(t.Context(), bot.Outgoing{Chat: group, Part: bot.Part{Text: "draft"}})
	if err != nil {
		t.Fatal(err)
	}
	reply := formattedReply
	reply.Buttons = []bot.Button{{Label: "Retry", Command: "/retry"}}
	if err := p.Edit(t.Context(), id, reply); err != nil {
		t.Fatal(err)
	}
	if post := server.Posts()[0]; post.Text != "hello" || len(post.Entities) != 1 || len(post.Buttons) != 1 {
		t.Errorf("the message became %+v", post)
	}
}

func TestEditWithRefusedFormattingIsAdjusted(t *testing.T) {
	p, server, _ := start(t)
	id, err := p.Send(t.Context(), hello)
	if err != nil {
		t.Fatal(err)
	}
	out := bot.Outgoing{Chat: private, Part: bot.Part{Text: "hi", Format: `[{"type":"bold","offset":0,"length":9}]`}}
	_ = expectClass(t, p.Edit(t.Context(), id, out), failure.Adjust)
	out.Plain = true
	err = p.Edit(t.Context(), id, out)
	if text := server.Posts()[0].Text; err != nil || text != "hi" {
		t.Errorf("the plain edit gave %q, %v", text, err)
	}
}
