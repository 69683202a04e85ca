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
	r.dispatch("GUILD_CREATE", []byte(`{"id":"2","name":"Home","channels":[{"id":"6","name":"general"}],
		"roles":[{"id":"3","tags":{"bot_id":"1"}},{"id":"4","name":"cooks"}]}`))
	r.dispatch("THREAD_CREATE", []byte(`{"id":"5","type":11,"name":"Plans","guild_id":"2","parent_id":"6"}`))
	r.openings.put("5", opening{})
	r.dispatch(kind, []byte(payload))
	return r.unsaved
}

func messageWith(fields string) string {
	return `{"id":"4194304","channel_id":"5","guild_id":"2","author":{"id":"7","username":"ada"},"member":{"roles":["9"]},` + fields + `}`
}

func TestEnvelope(t *testing.T) {
	got := read("MESSAGE_CREATE", messageWith(`"content":"hi","attachments":[{"id":"8","filename":"a.png","title":"ä","size":3,"content_type":"image/png"}]`))
	want := bot.Message{
		Chat: bot.Chat{ID: "5", Group: true}, ID: "4194304", Author: "7", AuthorName: "ada",
		Scopes: []string{"6", "2", "9"}, Sent: time.UnixMilli(1420070400001), Title: "Home / #general / Plans", Parent: "6",
		Text: "hi", Files: []bot.File{{Kind: bot.Photo, Ref: "5/messages/4194304/8", Name: "ä.png", Size: 3}},
	}
	if !reflect.DeepEqual(got, []bot.Event{want}) {
		t.Errorf(" got %+v\nwant %+v", got, want)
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
		{"MESSAGE_REACTION_ADD", `{"channel_id":"9","message_id":"4","user_id":"7","emoji":5}`, []bot.Event{bot.Reaction{Chat: dm, ID: "4", Author: "7"}}},
		{"TYPING_START", `{"channel_id":"9","user_id":"7"}`, []bot.Event{bot.Typing{Chat: dm, Author: "7", Lasts: 10 * time.Second}}},
	} {
		if got := read(c.kind, c.payload); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s gives %+v", c.kind, got)
		}
	}
}

func TestReactionsThatAreDropped(t *testing.T) {
	for name, payload := range map[string]string{
		"the bot's own": `{"channel_id":"9","message_id":"4","user_id":"1"}`,
		"in a server":   `{"channel_id":"5","guild_id":"2","message_id":"4","user_id":"7"}`,
		"incomplete":    `{"channel_id":"9","user_id":"7"}`,
		"unreadable":    `{"channel_id":"9","guild_id":2,"message_id":"4","user_id":"7"}`,
		"no object":     `[]`,
	} {
		if got := read("MESSAGE_REACTION_ADD", payload); got != nil {
			t.Errorf("%s gives %+v", name, got)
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

func TestUndecodableEventsSayWhoseTheyAre(t *testing.T) {
	const at = `"channel_id":"5","guild_id":"2",`
	for kind, fields := range map[string]string{
		"MESSAGE_CREATE":     `"content":5,` + at + `"author":{"id":"7"}`,
		"TYPING_START":       `"member":5,` + at + `"user_id":"7"`,
		"INTERACTION_CREATE": `"data":5,` + at + `"member":{"user":{"id":"7"}}`,
	} {
		u := read(kind, "{"+fields+"}")[0].(bot.Undecodable)
		if u.Author != "7" || u.Chat != (bot.Chat{ID: "5", Group: true}) {
			t.Errorf("%s gives %+v", kind, u)
		}
	}
}
