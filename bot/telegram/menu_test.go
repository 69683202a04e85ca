package telegram

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/internal/notice"
	"lull/internal/testkit/conformance"
	fake "lull/internal/testkit/faketelegram"
)

func TestEachLanguageHasItsMenuOrFallsBackOnEnglish(t *testing.T) {
	menus := buildMenus()
	if len(menus) != len(notice.Languages) || menus[0].language != "" {
		t.Fatalf("got %+v, want the default and one for each other language", menus)
	}
	for i, m := range menus {
		encoded := m.commands
		if i > 0 && encoded == menus[0].commands {
			t.Errorf("%s repeats the English menu", m.language)
		}
		if encoded == "" {
			encoded = menus[0].commands
		}
		var commands []tgbotapi.BotCommand
		if err := json.Unmarshal([]byte(encoded), &commands); err != nil || len(commands) != len(bot.Commands()) {
			t.Fatalf("%q has the menu %s: %v", m.language, encoded, err)
		}
		for _, command := range commands {
			if want := notice.Menu(command.Command).In(m.language); command.Description != want {
				t.Errorf("%q describes /%s as %q, want %q", m.language, command.Command, command.Description, want)
			}
		}
	}
}

func TestOnlyChangedMenusAreSet(t *testing.T) {
	p, server, _ := start(t)
	inbox := &conformance.Inbox{}
	expectCalls := func(menus []menu, want ...string) {
		t.Helper()
		before := len(server.Calls("setMyCommands"))
		_ = p.setMenus(t.Context(), menus, inbox) // a failure shows in the calls that follow
		var got []string
		for _, call := range server.Calls("setMyCommands")[before:] {
			got = append(got, call.Get("language_code")+":"+call.Get("commands"))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("set %q, want %q", got, want)
		}
	}
	menus := []menu{{"", "[1]"}, {"es", "[2]"}, {"fr", ""}, {"de", "[3]"}}
	server.Script("setMyCommands", fake.Outcome{Apply: true}, fake.RateLimit(60))
	expectCalls(menus, ":[1]", "es:[2]")
	expectCalls(menus, "es:[2]", "de:[3]")
	expectCalls(menus)

	menus = []menu{{"", "[1]"}, {"es", ""}, {"fr", ""}, {"de", "[4]"}}
	expectCalls(menus, "de:[4]")
	expectCalls(menus)
	if deleted := server.Calls("deleteMyCommands"); len(deleted) != 1 || deleted[0].Get("language_code") != "es" {
		t.Errorf("deleted %v, want the Spanish menu once", deleted)
	}
}

func TestMenuIsSetAfterAPauseAndNotAgainAtTheNextStart(t *testing.T) {
	p, server, log := start(t)
	inbox := &conformance.Inbox{}
	server.Script("setMyCommands", fake.RateLimit(1))
	p.keepSettingMenus(t.Context(), inbox)
	calls := len(server.Calls("setMyCommands"))
	if calls < 2 || len(log) > 0 {
		t.Fatalf("%d calls and %d warnings, want a second try and no warning", calls, len(log))
	}

	restarted := New(Options{Token: fake.Token, APIURL: server.URL})
	restarted.keepSettingMenus(t.Context(), inbox)
	if again := len(server.Calls("setMyCommands")) - calls; again > 0 {
		t.Errorf("the next start made %d calls", again)
	}
}

func TestMenuNeverHoldsUpPolling(t *testing.T) {
	p, server, log := start(t)
	inbox := &conformance.Inbox{}
	server.Script("setMyCommands", fake.Outcome{Stall: true}, fake.Refuse(400, "Bad Request"))
	stop := conformance.Listen(t, p, inbox)
	server.AwaitCalls("setMyCommands", 1)
	server.Say(1, "during the stall")
	inbox.Messages(t, 1)
	stop()

	stop = conformance.Listen(t, p, inbox)
	if line := <-log; !strings.Contains(line, "menu") {
		t.Errorf("logged %q", line)
	}
	stop()

	conformance.Listen(t, p, inbox)
	server.Say(1, "after the refusal")
	inbox.Messages(t, 2)
	if n := len(server.Calls("setMyCommands")); n != 2 {
		t.Errorf("%d tries at the menu, want the interrupted one and the refused one", n)
	}
}
