package telegram

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/testkit/conformance"
	fake "lull/internal/testkit/faketelegram"
)

func fileOf(kind bot.FileKind) bot.Outgoing {
	return bot.Outgoing{Chat: bot.Chat{ID: "-5", Topic: "4", Group: true}, ReplyTo: "3", File: &bot.Upload{Kind: kind, Data: []byte("x")}}
}

func TestARefusedPhotoGoesAsADocument(t *testing.T) {
	p, server, _ := start(t)
	out := fileOf(bot.Photo)
	out.ReplyTo = ""
	server.Script("sendPhoto", fake.Refuse(http.StatusBadRequest, "Bad Request: PHOTO_INVALID_DIMENSIONS"))
	_, err := p.Upload(t.Context(), out)
	_ = expectClass(t, err, failure.Adjust)
	out.Plain = true
	if _, err := p.Upload(t.Context(), out); err != nil || server.Posts()[0].File.Kind != bot.Document {
		t.Errorf("got %v and the posts %+v", err, server.Posts())
	}
}

func TestAForbiddenVoiceNoteIsNotTriedAgain(t *testing.T) {
	p, server, _ := start(t)
	for _, description := range []string{"VOICE_MESSAGES_FORBIDDEN", "user restricted receiving of voice note messages"} {
		server.Script("sendVoice", fake.Refuse(http.StatusBadRequest, "Bad Request: "+description))
		_, err := p.Upload(t.Context(), fileOf(bot.Voice))
		if _ = expectClass(t, err, failure.Permanent); !errors.Is(err, bot.ErrForbiddenKind) {
			t.Errorf("%s gives %v", description, err)
		}
	}
}

func TestAnUploadKeepsItsPlace(t *testing.T) {
	p, server, _ := start(t)
	server.Script("sendVoice", fake.Migrated(-6))
	if _, err := p.Upload(t.Context(), fileOf(bot.Voice)); !chatHasMoved(err) {
		t.Errorf("a move gives %v", err)
	}
	_, err := p.Upload(t.Context(), fileOf(bot.Voice))
	if post := server.Posts()[0]; err != nil || post.Chat != -5 || post.Topic != 4 || post.ReplyTo != 3 {
		t.Errorf("got %v and %+v", err, post)
	}
}

func TestAReplyToTheBotTakesOnlyItsPicture(t *testing.T) {
	p, server, _ := start(t)
	inbox := &conformance.Inbox{}
	conformance.Listen(t, p, inbox)
	for _, file := range []string{`"photo":[{"file_id":"a"}]`, `"voice":{"file_id":"b"}`} {
		target := fmt.Sprintf(`"reply_to_message":{"message_id":9,"from":{"id":%d,"is_bot":true},%s}`, fake.BotID, file)
		server.Deliver(fake.Message{Chat: personID, Text: "again", Extra: target})
	}
	if got := inbox.Messages(t, 2); len(got[0].Files) != 1 || !got[0].Forwarded || len(got[1].Files) != 0 || got[1].Forwarded {
		t.Errorf("got %+v", got)
	}
}
