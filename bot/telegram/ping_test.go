package telegram

import (
	"net/http"
	"slices"
	"testing"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/markup"
	fake "lull/internal/testkit/faketelegram"
)

func TestAPingKeepsTheFormattingAndMutesOtherNames(t *testing.T) {
	p, server, _ := start(t)
	out := bot.Outgoing{
		Part: p.Render("🙂 **call** @other_one, a@b.org")[0], Chat: bot.Chat{ID: "-5", Group: true},
		ReplyTo: "3", Ping: "1", PingName: "Zoë\n🦊",
	}
	if _, err := p.Send(t.Context(), out); err != nil {
		t.Fatal(err)
	}
	want := []markup.Entity{{Type: "text_mention", Length: 6}, {Type: "bold", Offset: 10, Length: 4}, {Type: "code", Offset: 15, Length: 10}}
	if got := server.Posts()[0]; got.Text != "Zoë 🦊\n"+out.Text || !slices.Equal(got.Entities, want) || got.ReplyTo != 0 {
		t.Errorf("posted %+v", got)
	}

	out.Plain = true
	server.Script("sendMessage", fake.Refuse(http.StatusBadRequest, "Bad Request: chat not found"))
	_, err := p.Send(t.Context(), out)
	_ = expectClass(t, err, failure.Permanent)
}
