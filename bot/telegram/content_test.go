package telegram

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"lull/bot"
)

const unknownContent = "[unread: content of a kind that bots cannot open]"

// contentCases give a message's members, its text for the model, and the part of that which was typed.
var contentCases = map[string]struct{ members, text, typed string }{
	"hidden link": {
		`"text":"🙂 see this.","entities":[{"type":"text_link","offset":7,"length":4,"url":"https://a.example"}]`,
		"🙂 see this (https://a.example).", "🙂 see this.",
	},
	"struck link": {
		`"text":"not this but that","entities":[{"type":"strikethrough","length":8},{"type":"text_link","offset":4,"length":4,"url":"u"}]`,
		"~~not this (u)~~ but that", "not this but that",
	},
	"block quotation": {
		`"text":"one\ntwo\nreally?","entities":[{"type":"expandable_blockquote","length":7}]`,
		"> one\n> two\nreally?", "one\ntwo\nreally?",
	},
	"block of code": {
		`"text":"why x=1 here","entities":[{"type":"pre","offset":4,"length":3,"language":"go"}]`,
		"why \n```go\nx=1\n```\n here", "why x=1 here",
	},
	"command pasted as code": {`"text":"/start abc","entities":[{"type":"pre","length":10}]`, "/start abc", "/start abc"},
	"date": {
		`"text":"at noon","entities":[{"type":"date_time","offset":3,"length":4,"unix_time":43200}]`,
		"at noon (1970-01-01 12:00 UTC)", "at noon",
	},
	"entities out of range": {
		`"text":"hi","entities":[{"type":"strikethrough","offset":-1,"length":2},{"type":"strikethrough","offset":1,"length":9}]`,
		"hi", "hi",
	},
	"mention and link": {
		`"text":"@lull_bot é","entities":[{"type":"mention","length":9},{"type":"text_link","offset":10,"length":1,"url":"u"}]`,
		"é (u)", "é",
	},
	"picked names and emoji": {
		`"text":"ask @ann or Bo 🙂 👍","entities":[{"type":"mention","offset":4,"length":4},{"type":"text_mention","offset":12,"length":5,"user":{"id":4}},
		{"type":"custom_emoji","offset":15,"length":2},{"type":"custom_emoji","offset":18,"length":2}]`,
		"ask @ann or Bo 🙂 👍", "ask  or  ",
	},
	"rich custom emoji": {
		`"rich_message":{"blocks":[{"type":"paragraph","text":["so ",{"type":"custom_emoji","alternative_text":"👍"}]}]}`,
		"so 👍", "so ",
	},
	"preview of a shown link": {`"text":"A.example","link_preview_options":{"url":"http://a.example/"}`, "A.example", "A.example"},
	"preview of another link": {
		`"text":"look","link_preview_options":{"url":"https://a.example"}`,
		"look\n[unread: a preview of https://a.example]", "look",
	},

	"forwarded command": {
		`"text":"/new@lull_bot","entities":[{"type":"bot_command","length":13}],"forward_origin":{"sender_user":{"first_name":"Bo"}}`,
		"[forwarded from Bo]\n/new@lull_bot", "",
	},
	"forward from a channel": {
		`"text":"news","forward_origin":{"chat":{"title":"Daily"},"author_signature":"Cy"},
		"reply_markup":{"inline_keyboard":[[{"text":"Read","url":"https://a.example"}],[{"text":"Like","callback_data":"x"}]]}`,
		"[forwarded from Daily (Cy)]\nnews\n[buttons: Read (https://a.example) / Like]", "",
	},
	"hidden forward":  {`"document":{"file_id":"f"},"forward_origin":{"sender_user_name":"Cy"}`, "[forwarded from Cy]", ""},
	"through a bot":   {`"text":"/forget","via_bot":{"username":"wiki"}`, "[via @wiki]\n/forget", ""},
	"scheduled":       {`"text":"later","is_from_offline":true`, "later", ""},
	"unknown kind":    {`"hologram":{}`, unknownContent, ""},
	"unknown flag":    {`"embed":{},"is_translated":true`, unknownContent, ""},
	"withheld kind":   {`"has_protected_content":true`, unknownContent, ""},
	"unknown caption": {`"hologram":{},"caption":"look"`, "look\n" + unknownContent, "look"},

	"audio":      {`"audio":{"performer":"Bo","title":"Song"},"caption":"hear"`, "hear\n[audio: Bo / Song]", "hear"},
	"live photo": {`"live_photo":{"photo":[{}]}`, "[unread: the motion of a live photo]", ""},
	"paid media": {`"paid_media":{"star_count":5},"caption":"buy"`, "buy\n[unread: photos or videos that cost 5 Telegram Stars]", "buy"},
	"sticker":    {`"sticker":{"emoji":"🙂"}`, "[sticker 🙂]", ""},
	"story":      {`"story":{"chat":{"first_name":"Bo"}}`, "[unread: a story by Bo]", ""},
	"location":   {`"location":{"latitude":1.5,"longitude":-2}`, "[location: 1.50000, -2.00000]", ""},
	"live location": {
		`"location":{"latitude":1,"longitude":2,"live_period":60}`,
		"[live location: 1.00000, 2.00000 / [unread: where it moves]]", "",
	},
	"venue": {
		`"location":{},"venue":{"title":"Inn","address":"1 Road","location":{"latitude":1,"longitude":2}}`,
		"[place: Inn, 1 Road / 1.00000, 2.00000]", "",
	},
	"contact": {
		`"contact":{"first_name":"Bo","phone_number":"+1","vcard":"EMAIL:bo@a.example\nORG:Inn"}`,
		"[contact: Bo, +1 / EMAIL:bo@a.example ORG:Inn]", "",
	},
	"dice": {`"dice":{"emoji":"🎲","value":4}`, "[dice 🎲: 4]", ""},
	"game": {`"game":{"title":"Snake","description":"Eat","text":"Top: Bo"}`, "[game: Snake / Eat / Top: Bo / [unread: its picture]]", ""},
	"invoice": {
		`"invoice":{"title":"Tea","description":"Green","currency":"EUR","total_amount":450}`,
		"[invoice: Tea / Green / 450 in the smallest unit of EUR]", "",
	},
	"giveaway": {
		`"giveaway":{"prize_description":"A hat","prize_star_count":9,"winner_count":2,"chats":[{"title":"Club"}],"country_codes":["IN"]}`,
		"[giveaway: A hat / 9 Telegram Stars / winners: 2 / draw: 1970-01-01 00:00 UTC / for members of Club / only in IN]", "",
	},
	"winners": {
		`"giveaway_winners":{"premium_subscription_month_count":3,"winner_count":1,"winners":[{"first_name":"Bo"}]}`,
		"[result of a giveaway: 3 months of Telegram Premium / winners: 1 / draw: 1970-01-01 00:00 UTC / won by Bo]", "",
	},
	"poll": {`"poll":{"question":"Tea?","options":[{"text":"yes"},{"text":"no"}]}`, "[poll: Tea? / yes / no]", ""},
	"quiz": {
		`"poll":{"type":"quiz","is_closed":true,"question":"2+2?","description":"Easy","correct_option_ids":[1],
		"explanation":"Count","options":[{"text":"3","media":{}},{"text":"4","voter_count":2}]}`,
		"[closed quiz: 2+2? / Easy / 3 / 4 (votes: 2) (correct) / explanation: Count / [unread: its attachments]]", "",
	},
	"checklist": {
		`"checklist":{"title":"Shop","tasks":[{"text":"eggs","completion_date":9,"completed_by_user":{"first_name":"Bo"}},{"text":"milk"}]}`,
		"[checklist: Shop / [x] eggs (done by Bo) / [ ] milk]", "",
	},

	"rich message": {
		`"rich_message":{"blocks":[
		{"type":"paragraph","text":[{"type":"mention","text":"@lull_bot"}," 🙂 ",{"type":"bold","text":{"type":"url","text":"see","url":"u"}}]},
		{"type":"list","items":[{"label":"1.","is_checked":true,"blocks":[{"text":"eggs"}]},{"label":"2.","has_checkbox":true,"blocks":[{"text":"milk"}]}]},
		{"type":"table","cells":[[{"text":"a"},{"text":"b"}],[{},{"text":"d"}]]},
		{"type":"divider"},
		{"type":"photo","photo":[{"file_id":"f"}],"caption":{"text":"view"}}]}`,
		"🙂 see (u)\n1. [x] eggs\n2. [ ] milk\na | b\n- | d\nview", "🙂 seeeggsmilkabdview",
	},
	"rich formatting": {
		`"rich_message":{"blocks":[
		{"type":"paragraph","text":["2",{"type":"superscript","text":"8"}," ",{"type":"strikethrough","text":"no"}]},
		{"type":"blockquote","blocks":[{"text":"said"}],"credit":"Bo"},
		{"type":"paragraph","text":{"type":"email_address","text":"mail","email_address":"bo@a.example"}},
		{"type":"map","location":{"latitude":1,"longitude":2}}]}`,
		"2^(8) ~~no~~\n> said\n> Bo\nmail (bo@a.example)\n[location: 1.00000, 2.00000]", "28 nosaidBomail",
	},
	"rich blocks of new kinds": {
		`"rich_message":{"blocks":[{"type":"note","items":5,"text":"still read"},{"type":"chart","points":[1]}]}`,
		"still read\n[unread: a block of the kind chart]", "still read",
	},
}

func TestWhatCanBeSeenIsReadOrNamed(t *testing.T) {
	for name, c := range contentCases {
		m := translated(t, c.members)
		untyped := utf8.RuneCountInString(c.text) - utf8.RuneCountInString(c.typed)
		if m.Text != c.text || m.Untyped != untyped {
			t.Errorf("%s:\n got %q, %d untyped\nwant %q, %d untyped", name, m.Text, m.Untyped, c.text, untyped)
		}
	}
}

func TestFiles(t *testing.T) {
	for members, want := range map[string]bot.File{
		`"photo":[{"width":2560},{"file_id":"f","width":900,"height":1600},{"width":1280}]`: {Kind: bot.Photo},
		`"photo":[{"width":1567},{"file_id":"f","width":2560}]`:                             {Kind: bot.Photo},
		`"photo":[{"width":90},{"file_id":"f","width":1280},{"width":800}]`:                 {Kind: bot.Photo},
		`"live_photo":{"file_id":"motion","photo":[{"file_id":"f"}]}`:                       {Kind: bot.Photo},
		`"rich_message":{"blocks":[{"type":"photo","photo":[{"file_id":"f"}]}]}`:            {Kind: bot.Photo},

		`"voice":{"file_id":"f","mime_type":"audio/ogg"}`:              {Kind: bot.Voice, Name: "audio.ogg"},
		`"audio":{"file_id":"f","mime_type":"audio/mpeg"}`:             {Kind: bot.Voice, Name: "audio.mp3"},
		`"document":{"file_id":"f","file_name":"a.txt","file_size":3}`: {Kind: bot.Document, Name: "a.txt", Size: 3},
		`"animation":{"file_id":"f"},"document":{"file_id":"f"}`:       {Kind: bot.Video},
		`"video_note":{"file_id":"f"}`:                                 {Kind: bot.Video},
	} {
		want.Ref = "f"
		if got := translated(t, members).Files; !slices.Equal(got, []bot.File{want}) {
			t.Errorf("%s has the files %+v, want %+v", members, got, want)
		}
	}
}

// withTelegramsEntities returns the members for a text, with its mentions and commands marked.
func withTelegramsEntities(text string) string {
	units := func(text string) int { return len(utf16.Encode([]rune(text))) }
	var entities []string
	for i, character := range text {
		startsWord := i == 0 || text[i-1] == ' '
		kind, marked := map[rune]string{'@': "mention", '/': "bot_command"}[character]
		if !startsWord || !marked {
			continue
		}
		rest := strings.TrimLeft(text[i+1:], "@_2abcdefghijklmnopqrstuvwxyzLU")
		length := len(text) - i - len(rest)
		entities = append(entities, fmt.Sprintf(`{"type":%q,"offset":%d,"length":%d}`, kind, units(text[:i]), length))
	}
	quoted, _ := json.Marshal(text)
	return fmt.Sprintf(`"text":%s,"entities":[%s]`, quoted, strings.Join(entities, ","))
}

func TestTheBotsNameGoesOnlyAsAFormOfAddress(t *testing.T) {
	mentions := regexp.MustCompile(`@\w+`)
	for written, want := range map[string]string{
		"@LULL_bot hi":                "hi",
		"@lull_bot, hi":               "hi",
		"@lull_bot:\nhi":              "hi",
		"@lull_bot，你好":                "你好",
		"@lull_bot who is @lull_bot?": "who is @lull_bot?",
		"@lull_bot /allow @ann":       "/allow @ann",
		"/model@Lull_bot big":         "/model big",
		"/new @lull_bot":              "/new",
		"/model @lull_bot big":        "/model big",
		"/model big @lull_bot":        "/model big",
	} {
		m := translated(t, withTelegramsEntities(written))
		if m.Text != want || !m.Addressed || m.Untyped != len(mentions.FindString(want)) {
			t.Errorf("%q became %+v, want %q", written, m, want)
		}
	}
	for _, written := range []string{
		"@lull_bot",
		"@lull_bot?",
		"🙂 @lull_bot hi",
		"I think @lull_bot is wrong",
		"what do you make of @lull_bot",
		"@lull_bot's answer is wrong",
		"@lull_botは何ですか",
		"@lull_bot and @ann disagree",
		"/prompt your name is @lull_bot",
		"/prompt call @lull_bot Max",
		"/prompt @lull_bot's name is Max",
	} {
		m := translated(t, withTelegramsEntities(written))
		if m.Text != written || !m.Addressed {
			t.Errorf("%q became %+v, want it whole", written, m)
		}
	}
}

func TestAddressed(t *testing.T) {
	for members, want := range map[string]bool{
		withTelegramsEntities("@lull_bot2 hi"): false,
		withTelegramsEntities("/new"):          false,

		`"text":"@lull_bot","entities":[{"type":"code","length":9}]`:                            false,
		`"text":"@lull_bot","entities":[{"type":"mention","length":9}],"forward_origin":{}`:     false,
		`"text":"Lull hi","entities":[{"type":"text_mention","length":4,"user":{"id":7}}]`:      true,
		`"photo":[{}],"caption":"@lull_bot","caption_entities":[{"type":"mention","length":9}]`: true,
	} {
		if got := translated(t, members).Addressed; got != want {
			t.Errorf("%s: Addressed is %t", members, got)
		}
	}
}
