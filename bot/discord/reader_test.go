package discord

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"lull/bot"
)

// read returns what the core gets for one event in a server.
func read(kind, payload string) []bot.Event {
	r := newReader(New(Options{}), nil)
	r.dispatch("READY", []byte(`{"user":{"id":"1","username":"lull"}}`))
	r.dispatch("GUILD_CREATE", []byte(`{"id":"2","roles":[{"id":"3","tags":{"bot_id":"1"}},{"id":"4","tags":{"bot_id":"8"}}]}`))
	r.dispatch("THREAD_CREATE", []byte(`{"id":"5","type":11,"guild_id":"2","parent_id":"6"}`))
	r.dispatch(kind, []byte(payload))
	return r.unsaved
}

func messageWith(fields string) string {
	return `{"id":"4194304","channel_id":"5","guild_id":"2","author":{"id":"7","username":"ada"},"member":{"roles":["9"]},` + fields + `}`
}

func TestWhatPeopleSend(t *testing.T) {
	const mentions = `"mentions":[{"id":"1"},{"id":"8","username":"bo"}]`
	photo := []bot.File{{Kind: bot.Photo, Ref: "5/messages/4194304/8", Name: "a.png", Size: 3}}
	for fields, want := range map[string]bot.Message{
		`"content":"hi","components":[{"type":99}]`:          {Text: "hi"},
		`"content":"<@1> ask <@!8> please",` + mentions:      {Text: "ask @bo please", Addressed: true},
		`"content":"so <@!1> what",` + mentions:              {Text: "so what", Addressed: true},
		`"content":"<@1>",` + mentions:                       {Text: "@lull", Addressed: true},
		`"content":"<@&3> /new","mention_roles":["3"]`:       {Text: "/new", Addressed: true},
		`"content":"<@&4> hi","mention_roles":["4"]`:         {Text: "<@&4> hi"},
		`"sticker_items":[{"name":"wave"}]`:                  {Text: "[sticker: wave]"},
		`"type":19,"content":"hi","referenced_message":null`: {Text: "hi"},

		`"type":19,"content":"why","referenced_message":{"content":"so","author":{"id":"1"}}`: {Text: "why", Quote: "so", Addressed: true},
		`"type":19,"content":"why","referenced_message":{"content":"so","author":{"id":"8"}}`: {Text: "why", Quote: "so"},
		`"message_snapshots":[{"message":{"content":"/new <@8>",` + mentions + `}}]`:          {Text: "[forwarded] /new @bo"},
		`"poll":{"question":{"text":"Tea?"},"answers":[{"poll_media":{"text":"Yes"}}]}`:       {Text: "[poll: Tea? | Yes]"},
		`"attachments":[{"id":"8","filename":"a.png","size":3,"content_type":"image/png"}]`:   {Files: photo},
	} {
		want.Chat, want.ID, want.Author, want.AuthorName = bot.Chat{ID: "5", Group: true}, "4194304", "7", "ada"
		want.Scopes, want.Sent = []string{"6", "2", "9"}, time.UnixMilli(1420070400001)
		if got := read("MESSAGE_CREATE", messageWith(fields)); !reflect.DeepEqual(got, []bot.Event{want}) {
			t.Errorf("%s\n got %+v\nwant %+v", fields, got, want)
		}
	}
}

func TestWhatIsDropped(t *testing.T) {
	for kind, payloads := range map[string][]string{
		"MESSAGE_CREATE": {
			`"content":""`, `"content":"a thread","type":18`, `"content":"hi","webhook_id":"8"`,
			`"content":"hi","author":{"bot":true}`, `"content":"hi","author":{"system":true}`, `"content":5,"author":{"bot":true}`,
		},
		"MESSAGE_UPDATE":     {`"content":"a link","edited_timestamp":null`, `"edited_timestamp":"2026-01-01T00:00:00Z"`},
		"TYPING_START":       {`"user_id":"1"`, `"user_id":"8","member":{"user":{"bot":true}}`},
		"INTERACTION_CREATE": {`"type":3`},
		"SOMETHING_NEW":      {`"content":"hi"`},
	} {
		for _, fields := range payloads {
			if got := read(kind, messageWith(fields)); got != nil {
				t.Errorf("%s with %s gives %+v", kind, fields, got)
			}
		}
	}
}

func TestChanges(t *testing.T) {
	edit := read("MESSAGE_UPDATE", messageWith(`"content":"new","edited_timestamp":"2026-01-01T00:00:00Z"`))
	if m := edit[0].(bot.Message); !m.Edited || m.Text != "new" {
		t.Errorf("an edit gives %+v", m)
	}
	dm := bot.Chat{ID: "9"}
	for _, c := range []struct {
		kind, payload string
		want          []bot.Event
	}{
		{"MESSAGE_DELETE", `{"channel_id":"9","id":"1"}`, []bot.Event{bot.Deletion{Chat: dm, ID: "1"}}},
		{"MESSAGE_DELETE_BULK", `{"channel_id":"9","ids":["1","2"]}`, []bot.Event{bot.Deletion{Chat: dm, ID: "1"}, bot.Deletion{Chat: dm, ID: "2"}}},
		{"TYPING_START", `{"channel_id":"9","user_id":"7"}`, []bot.Event{bot.Typing{Chat: dm, Author: "7", Lasts: 10 * time.Second}}},
	} {
		if got := read(c.kind, c.payload); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s gives %+v", c.kind, got)
		}
	}
}

func TestUndecodable(t *testing.T) {
	for _, c := range [][2]string{
		{"MESSAGE_CREATE", `[]`},
		{"MESSAGE_CREATE", `{"channel_id":"5"}`},
		{"MESSAGE_DELETE", `{"id":1}`},
		{"INTERACTION_CREATE", `{"token":"hush","data":1}`},
	} {
		got := read(c[0], c[1])
		u, ok := got[0].(bot.Undecodable)
		if len(got) != 1 || !ok || u.Key == "" || u.Err == nil || strings.Contains(string(u.Payload), "hush") {
			t.Errorf("%s gives %+v", c, got)
		}
	}
}

func TestCitedMessagesBringTheirEmbedsAndFiles(t *testing.T) {
	m := read("MESSAGE_CREATE", messageWith(`"type":19,"guild_id":"3","content":"this?",
		"message_snapshots":[{"message":{"embeds":[{"title":"News","description":"Rain"}]}}],
		"referenced_message":{"id":"4","author":{"id":"8","username":"bo"},"content":"look","attachments":[{"id":"5"}]}`))[0].(bot.Message)
	if m.Text != "this?\n[forwarded] News\nRain" || m.Quote != "bo: look" || len(m.Files) != 1 || m.Files[0].Ref != m.Chat.ID+"/messages/4/5" {
		t.Errorf("got %+v", m)
	}
}
