package telegram

import "testing"

const (
	fromBo    = `"from":{"id":4,"first_name":"Bo"},`
	elsewhere = "[unread: any other words of this message, which is in another chat or topic]"
)

var targetCases = map[string]struct {
	members, quote   string
	file             string
	toBot, addressed bool
}{
	"the bot": {
		members: `"reply_to_message":{"from":{"id":7},"text":"Sure?","reply_markup":{"inline_keyboard":[[{"text":"Yes"},{"text":"No"}]]}}`,
		quote:   "Lull (you): Sure?\n[buttons: Yes / No]", toBot: true, addressed: true,
	},
	"in private": {members: `"chat":{"id":3,"type":"private"},"reply_to_message":{` + fromBo + `"text":"look"}`, quote: "Bo: look"},
	"photo":      {members: `"reply_to_message":{` + fromBo + `"caption":"look","photo":[{"file_id":"p"}]}`, quote: "Bo: look", file: "p"},
	"bare photo": {members: `"reply_to_message":{` + fromBo + `"photo":[{"file_id":"p"}]}`, quote: "Bo: [photo]", file: "p"},
	"forward": {
		members: `"reply_to_message":{` + fromBo + `"text":"news","forward_origin":{"chat":{"title":"Daily"}}}`,
		quote:   "Bo: [forwarded from Daily]\nnews",
	},
	"a mention of the bot": {
		members: `"reply_to_message":{` + fromBo + `"text":"@lull_bot hi","entities":[{"type":"mention","length":9}]}`,
		quote:   "Bo: @lull_bot hi",
	},
	"selected words": {
		members: `"quote":{"text":"cause","entities":[{"type":"strikethrough","length":5}]},"reply_to_message":{` + fromBo + `"text":"because"}`,
		quote:   "Bo: ~~cause~~\n[the whole message: because]",
	},
	"selected words of a deleted message": {members: `"quote":{"text":"cause"}`, quote: "cause"},
	"task": {
		members: `"reply_to_checklist_task_id":2,"reply_to_message":{"checklist":{"tasks":[{"id":1,"text":"eggs"},{"id":2,"text":"milk"}]}}`,
		quote:   "[ ] milk\n[the whole message: [checklist: [ ] eggs / [ ] milk]]",
	},
	"option": {
		members: `"reply_to_poll_option_id":"b","reply_to_message":{"poll":{"options":[{"persistent_id":"a","text":"tea"},{"persistent_id":"b","text":"milk"}]}}`,
		quote:   "milk\n[the whole message: [poll: tea / milk]]",
	},
	"story":        {members: `"reply_to_story":{"chat":{"title":"Daily"}}`, quote: "[unread: a story by Daily]"},
	"unknown kind": {members: `"reply_to_message":{` + fromBo + `"hologram":{}}`, quote: "Bo: " + unknownContent},
	"another chat": {
		members: `"quote":{"text":"cause"},"external_reply":{"origin":{"sender_user":{"first_name":"Bo"}},"chat":{"title":"Club"},"photo":[{"file_id":"p"}]}`,
		quote:   "Bo (in Club): cause\n" + elsewhere, file: "p",
	},
	"a channel's poll": {
		members: `"external_reply":{"origin":{"chat":{"title":"Daily"}},"chat":{"title":"Daily"},"poll":{"question":"Tea?"}}`,
		quote:   "Daily: [poll: Tea?]\n" + elsewhere,
	},
	"the bot in another chat": {
		members: `"quote":{"text":"cause"},"external_reply":{"origin":{"sender_user":{"id":7}}}`,
		quote:   "Lull (you): cause\n" + elsewhere, toBot: true,
	},
	"the bot in another topic": {
		members: `"quote":{"text":"cause"},"external_reply":{"origin":{"sender_user":{"id":7}},"chat":{"id":-5}}`,
		quote:   "Lull (you): cause\n" + elsewhere, toBot: true, addressed: true,
	},
}

func TestWhatAMessagePointsToIsReadOrNamed(t *testing.T) {
	for name, c := range targetCases {
		m := translated(t, `"text":"why",`+c.members)
		var file string
		if len(m.Files) > 0 {
			file = m.Files[0].Ref
		}
		if m.Text != "why" || m.Quote != c.quote || file != c.file || m.RepliesToBot != c.toBot || m.Addressed != c.addressed {
			t.Errorf("%s:\n got %+v\nwant %+v", name, m, c)
		}
	}
}
