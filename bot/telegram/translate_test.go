package telegram

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"lull/bot"
)

var me = &user{ID: 7, Username: "lull_bot"}

// said is an update from Ann in a group. Later members override the usual ones.
func said(members string) string {
	return `{"update_id":1,"message":{"message_id":2,"date":60,"chat":{"id":-5,"type":"supergroup"},` +
		`"from":{"id":3,"first_name":"Ann","last_name":"Lee"},` + members + "}}"
}

func edited(members string) string {
	return strings.Replace(said(members), `"message"`, `"edited_message"`, 1)
}

func events(t *testing.T, updates ...string) []bot.Event {
	t.Helper()
	batch, err := decodeUpdates([]byte("[" + strings.Join(updates, ",") + "]"))
	if err != nil {
		t.Fatal(err)
	}
	events, _ := translate(batch, me, nil)
	return events
}

func TestMessages(t *testing.T) {
	type want = bot.Message
	files := func(kind bot.FileKind, name string) []bot.File { return []bot.File{{Kind: kind, Ref: "f", Name: name}} }
	for name, c := range map[string]struct {
		update string
		want   want
	}{
		"topic and its false reply": {said(`"text":"hi","message_thread_id":9,"is_topic_message":true,"reply_to_message":{"from":{"id":7},"forum_topic_created":{"name":"T"}}`),
			want{Text: "hi", Chat: bot.Chat{Topic: "9"}}},
		"reply chain is no topic": {said(`"text":"hi","message_thread_id":9,"reply_to_message":{"from":{"id":4},"caption":"look"}`), want{Text: "hi", Quote: "look"}},
		"reply to the bot":        {said(`"text":"why","reply_to_message":{"from":{"id":7},"text":"because"}`), want{Text: "why", Quote: "because", Addressed: true}},
		"quote":                   {said(`"text":"why","quote":{"text":"cause"},"reply_to_message":{"text":"because"}`), want{Text: "why", Quote: "cause"}},
		"quote from elsewhere":    {said(`"text":"why","quote":{"text":"cause"},"external_reply":{}`), want{Text: "why", Quote: "cause"}},
		"edit":                    {edited(`"text":"hi","edit_date":99`), want{Text: "hi", Edited: true}},

		"mention after an emoji": {said(`"text":"🙂 @LULL_bot hi","entities":[{"type":"mention","offset":3,"length":9}]`), want{Text: "🙂 hi", Addressed: true}},
		"mention with a comma":   {said(`"text":"@lull_bot, hi","entities":[{"type":"mention","length":9}]`), want{Text: "hi", Addressed: true}},
		"mention alone":          {said(`"text":"@lull_bot","entities":[{"type":"mention","length":9}]`), want{Text: "@lull_bot", Addressed: true}},
		"mention of another":     {said(`"text":"@lull_bot2 hi","entities":[{"type":"mention","length":10}]`), want{Text: "@lull_bot2 hi"}},
		"mention by ID":          {said(`"text":"Lull hi","entities":[{"type":"text_mention","length":4,"user":{"id":7}}]`), want{Text: "hi", Addressed: true}},
		"name in code":           {said(`"text":"@lull_bot","entities":[{"type":"code","length":9}]`), want{Text: "@lull_bot"}},
		"command for the bot":    {said(`"text":"/model@Lull_bot big","entities":[{"type":"bot_command","length":15}]`), want{Text: "/model big", Addressed: true}},
		"bare command":           {said(`"text":"/new","entities":[{"type":"bot_command","length":4}]`), want{Text: "/new"}},
		"hidden link":            {said(`"text":"see this.","entities":[{"type":"text_link","offset":4,"length":4,"url":"https://a.example"}]`), want{Text: "see this (https://a.example)."}},
		"entities out of range":  {said(`"text":"hi","entities":[{"type":"mention","offset":-1,"length":2},{"type":"mention","offset":1,"length":9}]`), want{Text: "hi"}},

		"forwarded command": {said(`"text":"/new@lull_bot","entities":[{"type":"bot_command","length":13}],"forward_origin":{"sender_user":{"first_name":"Bo"}}`),
			want{Text: "[forwarded from Bo]\n/new@lull_bot"}},
		"forward from a channel": {said(`"text":"news","forward_origin":{"chat":{"title":"Daily"}}`), want{Text: "[forwarded from Daily]\nnews"}},
		"hidden forward":         {said(`"document":{"file_id":"f"},"forward_origin":{"sender_user_name":"Cy"}`), want{Text: "[forwarded from Cy]", Files: files(bot.Document, "")}},
		"anonymous admin":        {said(`"text":"hi","from":{"id":1087968824,"is_bot":true},"sender_chat":{"id":-5,"title":"Club"}`), want{Text: "hi", Author: "-5", AuthorName: "Club"}},

		"photo": {said(`"caption":"@lull_bot eh","caption_entities":[{"type":"mention","length":9}],"photo":[{"width":2560},{"file_id":"f","width":720,"height":1280},{"width":800}]`),
			want{Text: "eh", Addressed: true, Files: files(bot.Photo, "")}},
		"voice":     {said(`"voice":{"file_id":"f","mime_type":"audio/ogg"}`), want{Files: files(bot.Voice, "audio.ogg")}},
		"audio":     {said(`"audio":{"file_id":"f","mime_type":"audio/mpeg"}`), want{Files: files(bot.Voice, "audio.mp3")}},
		"document":  {said(`"document":{"file_id":"f","file_name":"a.txt"}`), want{Files: files(bot.Document, "a.txt")}},
		"animation": {said(`"animation":{"file_id":"f"},"document":{"file_id":"f"}`), want{Files: files(bot.Video, "")}},
		"sticker":   {said(`"sticker":{"emoji":"🙂"}`), want{Text: "[sticker 🙂]"}},
		"location":  {said(`"location":{"latitude":1.5,"longitude":-2}`), want{Text: "[location: 1.50000, -2.00000]"}},
		"venue":     {said(`"location":{},"venue":{"title":"Inn","address":"1 Road"}`), want{Text: "[place: Inn, 1 Road]"}},
		"contact":   {said(`"contact":{"first_name":"Bo","phone_number":"+1"}`), want{Text: "[contact: Bo, +1]"}},
		"dice":      {said(`"dice":{"emoji":"🎲","value":4}`), want{Text: "[dice 🎲: 4]"}},
		"poll":      {said(`"poll":{"question":"Tea?","options":[{"text":"yes"},{"text":"no"}]}`), want{Text: "[poll: Tea? / yes / no]"}},

		"rich message": {said(`"rich_message":{"blocks":[
			{"type":"heading","text":"🙂 Plan"},
			{"type":"paragraph","text":[{"type":"mention","text":"@lull_bot"}," see ",{"type":"bold","text":{"type":"url","text":"this","url":"https://a.example"}}]},
			{"type":"list","items":[{"label":"1.","is_checked":true,"blocks":[{"text":"eggs"}]},{"label":"2.","blocks":[{"text":"milk"}]}]},
			{"type":"table","cells":[[{"text":"a"},{"text":"b"}],[{},{"text":"d"}]]},
			{"type":"new_kind","items":5,"text":"still read"},
			{"type":"photo","photo":[{"file_id":"f"}],"caption":{"text":"view"}}]}`),
			want{Text: "🙂 Plan\nsee this (https://a.example)\n1. [x] eggs\n2. milk\na | b\n- | d\nstill read\nview", Addressed: true, Files: files(bot.Photo, "")}},
	} {
		c.want.ID, c.want.Sent, c.want.Chat.ID, c.want.Chat.Group = "2", time.Unix(60, 0), "-5", true
		if c.want.Author == "" {
			c.want.Author, c.want.AuthorName = "3", "Ann Lee"
		}
		if got := events(t, c.update); !reflect.DeepEqual(got, []bot.Event{c.want}) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, c.want)
		}
	}
}

func TestDropped(t *testing.T) {
	for name, update := range map[string]string{
		"bot":                     said(`"text":"hi","from":{"id":4,"is_bot":true}`),
		"linked channel's post":   said(`"text":"hi","sender_chat":{"id":-6},"is_automatic_forward":true`),
		"command for another bot": said(`"text":"/new@other_bot","entities":[{"type":"bot_command","length":14}]`),
		"service message":         said(`"new_chat_members":[{"id":4}]`),
		"pin":                     said(`"pinned_message":{"text":"hi"}`),
		"live location":           edited(`"location":{"latitude":1}`),
		"unknown kind":            `{"update_id":1,"novelty":{}}`,
	} {
		if got := events(t, update); len(got) > 0 {
			t.Errorf("%s became %+v", name, got)
		}
	}
}

func TestMigration(t *testing.T) {
	got := events(t, said(`"migrate_to_chat_id":-1001234567890123`), said(`"migrate_from_chat_id":-4,"from":{"is_bot":true}`))
	if want := []bot.Event{bot.Move{From: "-5", To: "-1001234567890123"}, bot.Move{From: "-4", To: "-5"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAlbumIsAddressedAsAWhole(t *testing.T) {
	got := events(t,
		said(`"media_group_id":"a","photo":[{}]`),
		said(`"media_group_id":"a","photo":[{}],"caption":"@lull_bot","caption_entities":[{"type":"mention","length":9}]`),
		said(`"media_group_id":"b","photo":[{}]`))
	for i, want := range []bool{true, true, false} {
		if got[i].(bot.Message).Addressed != want {
			t.Errorf("item %d: want Addressed %t", i, want)
		}
	}
}

func TestAlbumItemsOfEarlierBatchesFollowALateMention(t *testing.T) {
	var held []albumItem
	var got []bot.Event
	for _, members := range []string{
		`"media_group_id":"a","photo":[{"file_id":"first"}]`,
		`"media_group_id":"b","photo":[{"file_id":"other"}]`,
		`"media_group_id":"a","photo":[{}],"caption":"@lull_bot","caption_entities":[{"type":"mention","length":9}]`,
	} {
		batch, err := decodeUpdates([]byte("[" + said(members) + "]"))
		if err != nil {
			t.Fatal(err)
		}
		got, held = translate(batch, me, held)
	}
	if first := got[0].(bot.Message); len(got) != 2 || len(held) != 1 || !first.Addressed || first.Files[0].Ref != "first" {
		t.Errorf("got %+v, holding %+v", got, held)
	}
}

func TestReplyBringsItsTargetsFilesAndAuthor(t *testing.T) {
	m := events(t, said(`"text":"what is this?","reply_to_message":{"from":{"id":4,"first_name":"Bo"},"caption":"look","photo":[{"file_id":"p"}]}`))[0].(bot.Message)
	if m.Quote != "Bo: look" || len(m.Files) != 1 || m.Files[0].Ref != "p" {
		t.Errorf("got %+v", m)
	}
}
