package telegram

import (
	"net/http"
	"testing"

	"lull/bot"
	fake "lull/internal/testkit/faketelegram"
)

func TestMembership(t *testing.T) {
	p, server, _ := start(t)
	status := func(fields string) fake.Outcome {
		return fake.Outcome{Status: http.StatusOK, Body: `{"ok":true,"result":{"status":` + fields + `}}`}
	}
	for _, c := range []struct {
		answer        fake.Outcome
		member, known bool
	}{
		{status(`"creator"`), true, true},
		{status(`"administrator"`), true, true},
		{status(`"restricted","is_member":true`), true, true},
		{status(`"restricted","is_member":false`), false, true},
		{status(`"kicked"`), false, true},
		{fake.Refuse(http.StatusBadRequest, "Bad Request: PARTICIPANT_ID_INVALID"), false, true},
		{status(`"novel"`), false, false},
		{status(`7`), false, false},
		{fake.Refuse(http.StatusBadRequest, "Bad Request: chat not found"), false, false},
		{fake.Migrated(-6), false, false},
		{fake.Outcome{HangUp: true}, false, false},
	} {
		server.Script("getChatMember", c.answer)
		member, err := p.IsMember(t.Context(), bot.Chat{ID: "-5", Group: true}, "1")
		if member != c.member || (err == nil) != c.known {
			t.Errorf("%+v gives %t, %v", c.answer, member, err)
		}
	}
}

func TestAnAdminHearsAllDespitePrivacyMode(t *testing.T) {
	p, server, _ := start(t)
	server.SetPrivacyMode()
	server.SetStatus(fake.BotID, "administrator")
	if !p.HearsAll(t.Context(), bot.Chat{ID: "-5", Group: true}) {
		t.Error("an admin is taken to miss messages")
	}
}
