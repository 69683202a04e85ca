package telegram

import "testing"

func TestWhoWroteWhat(t *testing.T) {
	const (
		forward = `"forward_origin":{"sender_user":{"id":9}},`
		voice   = `"voice":{"file_id":"v"}`
		fromAnn = `"from":{"id":3},`
	)
	reply := func(target string) string { return `"text":"why","reply_to_message":{` + target + `}` }
	external := func(target string) string {
		return `"text":"why","quote":{"text":"so"},"external_reply":{` + target + `}`
	}
	type authorship struct {
		forwarded      bool
		quoteAuthor    string
		quoteForwarded bool
	}
	own, passedOn := authorship{}, authorship{forwarded: true}
	for members, want := range map[string]authorship{
		`"text":"https://a.example","link_preview_options":{"url":"https://a.example"}`: own,
		`"photo":[{}],"caption":"mine"`: own,
		`"sticker":{"emoji":"👍"}`:       own,
		`"location":{"latitude":1}`:     own,
		`"poll":{"question":"Tea?"}`:    own,
		voice:                           own,

		forward + `"text":"news"`:                                                 passedOn,
		forward + voice:                                                           passedOn,
		forward + `"media_group_id":"a","photo":[{}]`:                             passedOn,
		`"forward_origin":{"sender_user_name":"Cy"},"photo":[{}]`:                 passedOn,
		`"via_bot":{"username":"wiki"},"text":"news"`:                             passedOn,
		`"story":{"chat":{"title":"Daily"}}`:                                      passedOn,
		`"audio":{"file_id":"song"}`:                                              passedOn,
		`"rich_message":{"blocks":[{"type":"audio","audio":{"file_id":"song"}}]}`: passedOn,

		reply(`"from":{"id":7,"is_bot":true},"text":"so"`):                                  own,
		reply(fromBo + `"forum_topic_created":{}`):                                          own,
		reply(fromAnn + voice):                                                              {quoteAuthor: "3"},
		reply(fromAnn + forward + `"text":"so"`):                                            {quoteAuthor: "3", quoteForwarded: true},
		reply(fromAnn + forward + voice):                                                    {true, "3", true},
		reply(fromBo + `"text":"so"`):                                                       {quoteAuthor: "4"},
		reply(fromBo + voice):                                                               {forwarded: true, quoteAuthor: "4"},
		reply(`"from":{"id":8,"is_bot":true},"text":"so"`):                                  {quoteAuthor: "8", quoteForwarded: true},
		reply(`"from":{"id":1087968824,"is_bot":true},"sender_chat":{"id":-5},"text":"so"`): {quoteAuthor: "-5"},
		reply(`"sender_chat":{"id":-6},"is_automatic_forward":true,"text":"so"`):            {quoteAuthor: "-6", quoteForwarded: true},
		`"text":"why","reply_to_story":{"chat":{"title":"Daily"}}`:                          {quoteForwarded: true},
		`"text":"why","quote":{"text":"of a deleted message"}`:                              {quoteForwarded: true},

		external(`"chat":{"id":-5},"origin":{"sender_user":{"id":7,"is_bot":true}}`): own,
		external(`"chat":{"id":-5},"origin":{"sender_user":{"id":4}}`):               {quoteAuthor: "4"},
		external(`"chat":{"id":-5},"origin":{"chat":{"id":-6}}`):                     {quoteForwarded: true},
		external(`"chat":{"id":-6},"origin":{"sender_user":{"id":7,"is_bot":true}}`): {quoteForwarded: true},
		external(`"origin":{"sender_user":{"id":4}},` + voice):                       {true, "4", true},
	} {
		m := translated(t, members)
		if got := (authorship{m.Forwarded, m.QuoteAuthor, m.QuoteForwarded}); got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", members, got, want)
		}
	}
}
