package discord

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"lull/bot"
	"lull/bot/failure"
	fake "lull/internal/testkit/fakediscord"
)

func voiceNote(key string) bot.Outgoing {
	return bot.Outgoing{Chat: bot.Chat{ID: fake.DM}, Key: key, File: &bot.Upload{Kind: bot.Voice, Name: "voice.ogg", MediaType: "audio/ogg", Data: []byte("OggS")}}
}

func TestARefusedVoiceMessageGoesAsAFile(t *testing.T) {
	h := newHarness(t)
	for _, code := range []int{50013, 50161, 50173} {
		out := voiceNote(fmt.Sprint(code))
		h.server.Next(fake.SendRoute, fake.Reply(http.StatusBadRequest, fmt.Sprintf(`{"code":%d}`, code)))
		_, err := h.platform.Upload(t.Context(), out)
		_ = expectClass(t, err, failure.Adjust)
		out.Plain = true
		if id, err := h.platform.Upload(t.Context(), out); err != nil || h.Uploaded(id).Kind != bot.Document {
			t.Errorf("code %d: got %v and %+v", code, err, h.Uploaded(id))
		}
	}
	out := voiceNote("last")
	out.Plain = true
	h.server.Next(fake.SendRoute, fake.Reply(http.StatusForbidden, `{"code":50013}`))
	if _, err := h.platform.Upload(t.Context(), out); !errors.Is(err, bot.ErrForbiddenKind) {
		t.Errorf("without either permission, got %v", err)
	}
}

func TestAWaveformFits(t *testing.T) {
	h := newHarness(t)
	for given, want := range map[int]int{0: maxWaveform, 20: 20, 1000: maxWaveform} {
		out := voiceNote(fmt.Sprint(given))
		out.File.Waveform = make([]byte, given)
		if id, err := h.platform.Upload(t.Context(), out); err != nil || len(h.Uploaded(id).Waveform) != want {
			t.Errorf("%d points give %v and %+v", given, err, h.Uploaded(id))
		}
	}
}

func TestAFileOfTheBotsChangesNoCatchUp(t *testing.T) {
	expectCaughtUp(t, fake.Channel, map[string]string{"| q1 FILE line A:line": "", "| q1 FILE": "q1"})
	expectCaughtUp(t, fake.DM, map[string]string{"| q1 A q2 FILE": "q2", "| q1 A FILE q2 A": ""})
}

func TestAReplyToTheBotTakesOnlyItsPicture(t *testing.T) {
	h := newHarness(t)
	h.listen()
	for _, mediaType := range []string{"image/png", "audio/ogg"} {
		original := fake.Object{"id": "5", "author": fake.Object{"id": fake.BotID}, "attachments": []fake.Object{{"content_type": mediaType}}}
		h.server.Write(fake.DM, fake.Object{"content": "again", "type": replyMessage, "referenced_message": original})
	}
	if got := h.inbox.Messages(t, 2); len(got[0].Files) != 1 || !got[0].Forwarded || len(got[1].Files) != 0 || got[1].Forwarded {
		t.Errorf("got %+v", got)
	}
}
