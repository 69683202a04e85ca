package discord

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bwmarrin/discordgo"

	"lull/bot"
	"lull/internal/clip"
	"lull/internal/notice"
	fake "lull/internal/testkit/fakediscord"
)

func TestAPressIsACommand(t *testing.T) {
	h := newHarness(t)
	h.listen()
	if name := h.platform.BotName(); name != "lull" {
		t.Errorf("the bot is called %q", name)
	}
	first := h.server.Press(fake.Channel, "/yes #7")
	second := h.server.Press(fake.DM, "/retry")
	for i, m := range h.expectTexts("/yes #7", "/retry") {
		id := []string{first, second}[i]
		if m.ID != id || m.Author != fake.User || !m.Addressed || !m.Sent.Equal(parseID(id).time()) || m.Chat.Group != (i == 0) {
			t.Errorf("got %+v", m)
		}
	}
	if body := h.expectRequests(fake.CallbackRoute, 2)[0].Body; body != `{"type":6}` {
		t.Errorf("acknowledged with %s", body)
	}
}

func TestSlashCommand(t *testing.T) {
	h := newHarness(t)
	h.listen()
	id := h.server.Interact(fake.Thread, fake.Object{
		"type": 2, "locale": "es-ES", "data": fake.Object{"name": "allow", "options": []fake.Object{{"value": "<@42>"}}},
	})
	m := h.expectTexts("/allow 42")[0]
	if m.ID != id || m.Author != fake.User || !m.Addressed || m.Parent != fake.Channel || m.Language != "es-ES" {
		t.Errorf("got %+v", m)
	}
	h.expectPrivateAcknowledgement(notice.DiscordReceived.Text().In("es"))
}

func (h *harness) expectPrivateAcknowledgement(want string) {
	h.t.Helper()
	sent := h.expectRequests(fake.CallbackRoute, 1)[0]
	var got acknowledgement
	_ = json.Unmarshal([]byte(sent.Body), &got)
	if !strings.HasSuffix(sent.Path, "/once/callback") || got.Data.Content != want || got.Data.Flags != discordgo.MessageFlagsEphemeral|discordgo.MessageFlagsSuppressEmbeds {
		h.t.Errorf("acknowledged with %v, want %q in private", sent, want)
	}
}

func TestCommandThatCouldGetNoAnswerIsNotRun(t *testing.T) {
	const view, send, sendInThreads = 1 << 10, 1 << 11, 1 << 38
	for _, c := range []struct {
		channel string
		granted int64
		runs    bool
	}{
		{fake.Channel, view | send, true},
		{fake.Channel, view | sendInThreads, false},
		{fake.Channel, send, false},
		{fake.Channel, discordgo.PermissionAdministrator, true},
		{fake.Thread, view | sendInThreads, true},
		{fake.Thread, view | send, false},
		{fake.DM, 0, true},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			h := newHarness(t)
			h.listen()
			h.server.Interact(c.channel, fake.Object{"type": 2, "app_permissions": fmt.Sprint(c.granted), "data": fake.Object{"name": "new"}})
			h.Say("after")
			if c.runs {
				h.expectTexts("/new", "after")
				h.expectPrivateAcknowledgement(notice.DiscordReceived.Text().String())
			} else {
				h.expectTexts("after")
				h.expectPrivateAcknowledgement(notice.DiscordCannotPost.Text().String())
			}
		})
	}
}

func TestMenuIsTranslated(t *testing.T) {
	h := newHarness(t)
	h.listen()
	var menu []discordgo.ApplicationCommand
	_ = json.Unmarshal([]byte(h.expectRequests("PUT /applications/{application}/commands", 1)[0].Body), &menu)
	if len(menu) != len(bot.Commands()) {
		t.Fatalf("%d commands are registered, want %d", len(menu), len(bot.Commands()))
	}
	listed := strings.Fields("es-ES es-419 pt-BR zh-CN zh-TW fr de ru uk hi id")
	for i, entry := range menu {
		if len(*entry.DescriptionLocalizations) != len(listed) || (len(entry.Options) > 0) != (bot.Commands()[i].Argument != "") {
			t.Errorf("registered %+v", entry)
		}
		for locale, got := range *entry.DescriptionLocalizations {
			want := clip.Chars(notice.Menu(entry.Name).In(string(locale)), maxDescription)
			if got != want || got == "" || !slices.Contains(listed, string(locale)) {
				t.Errorf("/%s in %s is %q, want %q", entry.Name, string(locale), got, want)
			}
		}
	}
}
