package discord

import (
	"testing"

	fake "lull/internal/testkit/fakediscord"
)

func TestWhoWroteWhat(t *testing.T) {
	const (
		audio   = `"attachments":[{"content_type":"audio/ogg"}]`
		voice   = `"flags":8192,` + audio
		forward = `"message_snapshots":[{"message":{"content":"news"}}]`
		fromAda = `"author":{"id":"7"},`
		fromBo  = `"author":{"id":"8"},`
	)
	reply := func(original string) string {
		return `"type":19,"content":"why","referenced_message":{` + original + `}`
	}
	type authorship struct {
		forwarded      bool
		quoteAuthor    string
		quoteForwarded bool
	}
	own, passedOn := authorship{}, authorship{forwarded: true}
	for fields, want := range map[string]authorship{
		`"attachments":[{"content_type":"image/png"}]`: own,
		`"sticker_items":[{"name":"wave"}]`:            own,
		`"poll":{"question":{"text":"Tea?"}}`:          own,
		voice:                                          own,

		forward: passedOn,
		`"message_snapshots":[{"message":{` + voice + `}}]`: passedOn,
		`"message_reference":{"type":1}`:                    passedOn,
		audio:                                               passedOn,

		`"type":19,"content":"why","referenced_message":null`:  own,
		reply(`"author":{"id":"1","bot":true},"content":"so"`): own,
		reply(fromAda + voice):                                 {quoteAuthor: "7"},
		reply(fromAda + forward):                               {quoteAuthor: "7", quoteForwarded: true},
		reply(fromAda + audio):                                 {true, "7", true},
		reply(fromBo + `"content":"so"`):                       {quoteAuthor: "8"},
		reply(fromBo + voice):                                  {forwarded: true, quoteAuthor: "8"},
		reply(fromBo + `"webhook_id":"8","content":"so"`):      {quoteAuthor: "8", quoteForwarded: true},
		reply(`"content":"by nobody"`):                         {quoteForwarded: true},
	} {
		m := readMessage(t, fields)
		if got := (authorship{m.Forwarded, m.QuoteAuthor, m.QuoteForwarded}); got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", fields, got, want)
		}
	}
}

func TestWhoWroteAnOpening(t *testing.T) {
	const thread = "777"
	for name, c := range map[string]struct {
		fields    fake.Object
		want      string
		forwarded bool
	}{
		"a person":    {fake.Object{}, fake.User, false},
		"lull":        {fake.Object{"author": fake.Object{"id": fake.BotID, "bot": true}}, "", false},
		"another bot": {fake.Object{"author": fake.Object{"id": "7", "bot": true}}, "7", true},
		"a webhook":   {fake.Object{"author": nil, "webhook_id": "8"}, "", true},
		"nobody":      {fake.Object{"author": nil}, "", true},
		"a forward":   {fake.Object{"message_snapshots": []fake.Object{{"message": fake.Object{"content": "news"}}}}, fake.User, true},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t)
			c.fields["id"], c.fields["content"] = thread, "begin"
			h.server.Write(fake.Channel, c.fields)
			h.listen()
			h.server.OpenThread(thread, fake.Channel, "Plans")
			h.server.Say(thread, fake.Mention+" so?")
			if m := h.expectTexts("so?")[0]; m.Opening == "" || m.OpeningAuthor != c.want || m.OpeningForwarded != c.forwarded {
				t.Errorf("got %+v, want the author %q", m, c.want)
			}
		})
	}
}
