package discord

import (
	"encoding/json"
	"strings"
	"testing"

	"lull/bot"
	fake "lull/internal/testkit/fakediscord"
)

func readMessage(t *testing.T, fields string) bot.Message {
	t.Helper()
	events := read("MESSAGE_CREATE", messageWith(fields))
	if len(events) != 1 {
		t.Fatalf("%s gives %+v", fields, events)
	}
	return events[0].(bot.Message)
}

func saying(content string) string {
	quoted, _ := json.Marshal(content)
	return `"mentions":[{"id":"1"},{"id":"8","username":"bo","member":{"nick":"Bo"}}],"content":` + string(quoted)
}

func TestMentionsAndTags(t *testing.T) {
	for content, want := range map[string]string{
		"<@1> is it raining?":       "is it raining?",
		"<@!1>, hello":              "hello",
		"<@&3> <@1>: hello":         "hello",
		"<@1>":                      "@lull",
		"is <@1> better than <@8>?": "is @lull better than @Bo?",
		"what do you think of <@1>": "what do you think of @lull",
		"<@1>'s answer was wrong":   "@lull's answer was wrong",
		"<@1> or <@8>, who won?":    "@lull or @Bo, who won?",
		"<@1>/new":                  "/new",
		"/new <@1>":                 "/new",
		"/prompt you are <@1>":      "/prompt you are @lull",
		"<@1> /revoke <@8>":         "/revoke 8",

		"<@&4> meet in <#6>, not <#99>": "@cooks meet in #general, not #unknown-channel",
		"<@99> and <@&99>":              "@unknown-user and @unknown-role",
		"<:tea:12> <a:wave:13>":         ":tea: :wave:",
		"at <t:86400:R> or <t:0>":       "at Fri 1970-01-02 00:00 UTC or Thu 1970-01-01 00:00 UTC",
		"</forget:12> does what?":       "`/forget` does what?",
		"see <id:guide>":                "see #guide",
		"`<@8>` is ```\n<@8>``` ` <@8>": "`<@8>` is ```\n<@8>``` ` @Bo",
		"1 < 2 <@8> <b> <12> <t:x> <":   "1 < 2 @Bo <b> <12> <t:x> <",
		"<https://example.org:8080>":    "<https://example.org:8080>",
	} {
		if m := readMessage(t, saying(content)); m.Text != want || !m.Addressed {
			t.Errorf("%q gives %q, want %q", content, m.Text, want)
		}
	}
}

func TestTagsAreNotTyped(t *testing.T) {
	for content, typed := range map[string]string{
		"<@1> invite <@8> or <@&4> to <#6>": "invite  or  to ",
		"so <:tea:12><a:wave:13>":           "so ",
		"try </forget:12> at <t:0:R>":       "try  at ",
		"<@1>":                              "",
	} {
		m := readMessage(t, saying(content))
		if got := characters(m.Text) - m.Untyped; got != len(typed) {
			t.Errorf("%d characters of %q count as typed, want those of %q", got, m.Text, typed)
		}
	}
}

func TestWhatIsNotText(t *testing.T) {
	for _, c := range []struct{ fields, want string }{
		{`"sticker_items":[{"name":"wave"}]`, "[sticker: wave]"},
		{`"poll":{"question":{"text":"Tea?"},"allow_multiselect":true,"results":{"answer_counts":[{"id":1,"count":2}]},
			"answers":[{"answer_id":1,"poll_media":{"text":"Yes","emoji":{"name":"🍵"}}},{"answer_id":2,"poll_media":{"text":"No"}}]}`,
			"[poll, several answers allowed: Tea? | 🍵 Yes (votes: 2) | No]"},
		{`"components":[{"type":17,"components":[{"type":9,"components":[{"type":10,"content":"Pick"}],"accessory":{"type":2,"label":"Go"}},
			{"type":14},{"type":3,"options":[{"label":"A"}]},{"type":12,"items":[{"description":"a cat"}]},{"type":13,"name":"a.pdf"},{"type":99}]}]`,
			"Pick\n[button: Go]\n[menu: A]\n[pictures or videos, not read: a cat]\n[file, not read: a.pdf]\n[element of an unknown kind, not read]"},
		{`"activity":{"type":1},"application":{"name":"Chess"}`, "[invitation to an activity: Chess]"},
		{`"shared_client_theme":{}`, "[colour theme, not read]"},
		{`"attachments":[{"filename":"a.png","description":"a cat"}]`, "[description of a.png: a cat]"},
		{`"message_snapshots":[{"message":{"content":"/new <#6>","embeds":[{"title":"News"}],"attachments":[{"filename":"a.pdf"}]}}]`,
			"[forwarded] /new #general\n[file: a.pdf]\n[embed: News]"},
		{`"message_snapshots":[{"message":{"content":""}}]`, "[forwarded] " + unreadMessage},
		{`"message_reference":{"type":1}`, "[forwarded] " + unreadMessage},
		{`"embeds":"a shape from the future"`, unreadPart},
	} {
		m := readMessage(t, `"content":"see this",`+c.fields)
		typed := characters(m.Text) - m.Untyped
		if m.Text != "see this\n"+c.want || typed != len("see this") {
			t.Errorf("%s\n gives %q, of which %d typed\n want %q", c.fields, m.Text, typed, c.want)
		}
	}
}

func TestUnknownKinds(t *testing.T) {
	if m := readMessage(t, `"mentions":[{"id":"1"}],"content":"","hologram":{}`); m.Text != unreadMessage || m.Untyped != len(m.Text) {
		t.Errorf("a message to lull with nothing to read gives %+v", m)
	}
	if m := readMessage(t, `"type":200,"content":"hello"`); m.Text != "hello" {
		t.Errorf("a new type gives %+v", m)
	}
}

func TestEmbedsAreReadOnlyWhereTheyAreForeign(t *testing.T) {
	for _, c := range []struct{ fields, want string }{
		{`"embeds":[{"type":"article","url":"u","provider":{"name":"Post"},"title":"News","thumbnail":{"url":"p"}}]`,
			"[link preview: Post | News]\n[picture, not read]"},
		{`"embeds":[{"type":"gifv","video":{}}]`, "[GIF, not read]"},
		{`"embeds":[{"type":"rich","url":"u","author":{"name":"CI"},"fields":[{"name":"Team","value":"<@&4>"}],"footer":{"text":"end"}}]`,
			"[embed: CI | u | Team: @cooks | end]"},
	} {
		reply := func(author string) bot.Message {
			return readMessage(t, `"type":19,"content":"why","referenced_message":{"content":"u","author":`+author+`,`+c.fields+`}`)
		}
		if m := reply(`{"id":"8","bot":true}`); m.Quote != "u\n"+c.want || !m.QuoteForwarded {
			t.Errorf("%s from a bot gives %+v, want %q", c.fields, m, c.want)
		}
		for _, author := range []string{`{"id":"7"}`, `{"id":"1","bot":true}`} {
			if m := reply(author); m.Quote != "u" || m.QuoteForwarded {
				t.Errorf("%s from %s gives %+v", c.fields, author, m)
			}
		}
		if m := readMessage(t, `"content":"u",`+c.fields); m.Text != "u" || m.Forwarded {
			t.Errorf("%s under a pasted link gives %+v", c.fields, m)
		}
	}
}

func TestAStickerIsNoPartOfACommand(t *testing.T) {
	const command = "/prompt be brief"
	if m := readMessage(t, saying(command)+`,"sticker_items":[{"name":"wave"}]`); m.Text != command {
		t.Errorf("got %q", m.Text)
	}
}

func TestQuotes(t *testing.T) {
	const bo = `"author":{"id":"8","username":"bo"}`
	for _, c := range []struct {
		original, want string
		lulls          bool
	}{
		{`{"author":{"id":"1"},"content":"so"}`, "so", true},
		{`{` + bo + `,"content":"<@1> hi","reactions":[{"emoji":{"name":"👍"},"count":2}]}`, "bo: @lull hi\n[reactions: 👍 2]", false},
		{`{` + bo + `,"content":""}`, "bo: " + unreadMessage, false},
		{`{` + bo + `,"content":"so","embeds":1}`, "bo: so\n" + unreadPart, false},
		{`null`, deletedMessage, false},
	} {
		m := readMessage(t, `"type":19,"content":"why","referenced_message":`+c.original)
		if m.Text != "why" || m.Quote != c.want || m.RepliesToBot != c.lulls || m.Addressed != c.lulls {
			t.Errorf("%s gives %+v", c.original, m)
		}
	}
	if m := readMessage(t, `"type":19,"content":"why"`); m.Quote != unreadMessage {
		t.Errorf("an original that was left out gives %q", m.Quote)
	}
	m := readMessage(t, saying("<@1>")+`,"type":19,"referenced_message":{"id":"4",`+bo+`,"attachments":[{"id":"8","filename":"a.png"}]}`)
	if m.Text != "@lull" || m.Quote != "bo: [file: a.png]" || len(m.Files) != 1 || m.Files[0].Ref != "5/messages/4/8" {
		t.Errorf("a bare mention under a picture gives %+v", m)
	}
}

func TestOpenings(t *testing.T) {
	h := newHarness(t)
	h.listen()
	thread := h.server.Say(fake.Channel, "Where shall we go?")
	h.server.OpenThread(thread, fake.Channel, "Holiday")
	h.server.Say(thread, "small talk")
	h.inbox.Messages(t, 2)
	h.expectRequests(fake.MessageRoute, 0)

	h.server.Say(thread, fake.Mention)
	h.server.Say(thread, "please")
	h.server.Say(thread, fake.Mention+" again")
	got := h.expectTexts("Where shall we go?", "small talk", "@lull", "please", "again")
	if m := got[2]; m.Opening != "Ada: Where shall we go?" || m.Title != "Home / #general / Holiday" || got[4].Opening != m.Opening {
		t.Errorf("got %+v", got)
	}
	h.expectRequests(fake.MessageRoute, 1)

	h.server.Delete(fake.Channel, thread)
	h.server.Say(thread, fake.Mention+" and now?")
	if m := h.inbox.Messages(t, 6)[5]; strings.Contains(m.Opening, "Where") {
		t.Errorf("a deleted opening is still given: %q", m.Opening)
	}
}

func TestAForumPostOpensWithItsOwnMessage(t *testing.T) {
	const post = "777"
	h := newHarness(t)
	h.listen()
	h.server.OpenThread(post, fake.Forum, "Why is the sky blue?")
	h.server.Write(post, fake.Object{"id": post, "content": "see title"})
	h.server.Say(post, fake.Mention)
	if m := h.expectTexts("see title", "@lull")[1]; m.Opening != "Ada: see title" || m.Title != "Home / #questions / Why is the sky blue?" {
		t.Errorf("got %+v", m)
	}
}

func TestAnOpeningThatCannotBeReadHoldsNothingUp(t *testing.T) {
	h := newHarness(t)
	h.restart(0)
	h.listen()
	h.server.Next(fake.MessageRoute, fake.Reply(500, ""))
	h.server.Say(fake.Thread, fake.Mention+" first")
	h.expectTexts("first")
	h.server.Say(fake.Thread, fake.Mention+" second")
	if got := h.expectTexts("first", "second"); got[0].Opening != "" || got[1].Opening != "Ada: @lull first" {
		t.Errorf("got %+v", got)
	}
}

func FuzzMessage(f *testing.F) {
	f.Add(messageWith(saying("<@1> `a` <t:1:R> <:a:1> /x") + `,"type":19,"referenced_message":{"embeds":[{}]}`))
	f.Add(messageWith(saying("/allow <@8>") + `,"message_snapshots":[{"message":null}],"poll":{}`))
	f.Fuzz(func(t *testing.T, payload string) {
		for _, event := range read("MESSAGE_CREATE", payload) {
			if m, ok := event.(bot.Message); ok && (m.Untyped < 0 || m.Untyped > characters(m.Text)) {
				t.Errorf("%d characters of %q are untyped", m.Untyped, m.Text)
			}
		}
	})
}
