package discord

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"lull/bot"
	fake "lull/internal/testkit/fakediscord"
)

func TestEveryWayInCarriesTheCurrentRoles(t *testing.T) {
	for channel, place := range map[string][]string{fake.Channel: {fake.Guild}, fake.Thread: {fake.Channel, fake.Guild}} {
		t.Run(channel, func(t *testing.T) {
			h := newHarness(t)
			stop := h.listen()
			var id string
			for n, act := range []func(){
				func() { id = h.server.Say(channel, fake.Mention+" live") },
				func() { h.server.Rewrite(channel, id, "edited") },
				func() { h.server.Slash(channel, "retry") },
				func() { h.server.Press(channel, "/retry") },
				func() {
					stop()
					h.server.Say(channel, "missed, and without a mention")
					h.restart(time.Hour)
					h.listen()
				},
			} {
				role := snowflake(n + 1).String()
				h.server.SetRoles(role)
				act()
				m := h.inbox.Messages(t, n+1)[n]
				elsewhere := New(Options{Token: fake.Token, APIURL: h.server.URL})
				asked, err := elsewhere.Scopes(t.Context(), m.Chat, m.Author)
				if want := slices.Concat(place, []string{role}); err != nil || !slices.Equal(m.Scopes, want) || !slices.Equal(asked, want) {
					t.Errorf("%q carries %v, and Scopes returns %v, %v; want %v", m.Text, m.Scopes, asked, err, want)
				}
			}
		})
	}
}

func TestOnlyAMemberWhoHasLeftHasNoScopes(t *testing.T) {
	h := newHarness(t)
	chat := bot.Chat{ID: fake.Channel, Group: true}
	answers := []struct {
		status int
		body   string
		left   bool
	}{
		{http.StatusNotFound, `{"code":10007}`, true},
		{http.StatusNotFound, `{"code":0}`, false},
		{http.StatusNotFound, `<html>`, false},
		{http.StatusForbidden, `{"code":50001}`, false},
		{http.StatusBadGateway, ``, false},
		{http.StatusTooManyRequests, `{"retry_after":1}`, false},
	}
	for _, a := range answers {
		h.server.Next(fake.MemberRoute, fake.Reply(a.status, a.body))
		if scopes, err := h.platform.Scopes(t.Context(), chat, fake.User); scopes != nil || (err == nil) != a.left {
			t.Errorf("%+v gives %v, %v", a, scopes, err)
		}
	}
	if scopes, err := h.platform.Scopes(t.Context(), bot.Chat{ID: fake.DM}, fake.User); scopes != nil || err != nil {
		t.Errorf("a DM gives %v, %v", scopes, err)
	}
	h.expectRequests(fake.MemberRoute, len(answers))
	h.expectRequests(fake.ChannelRoute, 1)
}

func TestAMissedFollowUpHasRolesThoughAnotherAskedSince(t *testing.T) {
	h := newHarness(t)
	stop := h.listen()
	h.SayInGroup("question", true)
	h.server.Write(fake.Channel, fake.Object{"author": fake.Object{"id": "7"}, "content": "/help"})
	h.inbox.Messages(t, 2)
	stop()
	h.server.Write(fake.Channel, fake.Object{"author": fake.Object{"id": "8"}, "content": "other talk"})
	h.SayInGroup("and more", false)
	h.restart(time.Hour)
	h.listen()
	if m := h.expectTexts("question", "/help", "other talk", "and more")[3]; !slices.Contains(m.Scopes, fake.Role) {
		t.Errorf("got %+v", m)
	}
	h.expectRequests(fake.MemberRoute, 1)
}
