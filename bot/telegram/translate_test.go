package telegram

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"lull/bot"
)

var me = &user{ID: 7, FirstName: "Lull", Username: "lull_bot"}

// said is an update from Ann in a group. Later members override the usual ones.
func said(members string) string {
	return `{"update_id":1,"message":{"message_id":2,"date":60,"chat":{"id":-5,"type":"supergroup"},` +
		`"from":{"id":3,"first_name":"Ann","last_name":"Lee"},` + members + "}}"
}

func edited(members string) string {
	return strings.Replace(said(members), `"message"`, `"edited_message"`, 1)
}

func newTranslator() *translator { return &translator{me: me, topics: topicNames{}} }

// feed translates one batch, as if its events were then stored.
func feed(t *testing.T, to *translator, updates ...string) (events []bot.Event) {
	t.Helper()
	batch, err := decodeUpdates([]byte("[" + strings.Join(updates, ",") + "]"))
	if err != nil {
		t.Fatal(err)
	}
	events, to.albumItems = to.translate(batch)
	return events
}

func events(t *testing.T, updates ...string) []bot.Event {
	t.Helper()
	return feed(t, newTranslator(), updates...)
}

// translated returns the one message that Ann's update with these members becomes.
func translated(t *testing.T, members string) bot.Message {
	t.Helper()
	got := events(t, said(members))
	if len(got) != 1 {
		t.Fatalf("%s became %+v", members, got)
	}
	m, ok := got[0].(bot.Message)
	if !ok {
		t.Fatalf("%s became %+v", members, got)
	}
	return m
}

func TestWholeMessage(t *testing.T) {
	got := events(t, edited(`"text":"hi","edit_date":99,"from":{"id":3,"first_name":"Ann","language_code":"pt-br"},
		"chat":{"id":-5,"type":"supergroup","title":"Family"},"message_thread_id":9,"is_topic_message":true,
		"reply_to_message":{"from":{"id":7},"forum_topic_created":{"name":"Holidays"}}`))
	want := bot.Message{
		Chat: group, ID: "2", Author: "3", AuthorName: "Ann Lee", Sent: time.Unix(60, 0), Text: "hi", Edited: true,
		Language: "pt-br", Title: "Family / Holidays", TitleAuthor: "7", Parent: "-5",
	}
	if !reflect.DeepEqual(got, []bot.Event{want}) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func TestReplyChainIsNoTopic(t *testing.T) {
	m := translated(t, `"text":"hi","message_thread_id":9,"reply_to_message":{"text":"look"}`)
	if m.Chat.Topic != "" || m.Parent != "" {
		t.Errorf("got %+v", m)
	}
}

func TestAnonymousAdminIsTheGroup(t *testing.T) {
	m := translated(t, `"text":"hi","from":{"id":1087968824,"is_bot":true},"sender_chat":{"id":-5,"title":"Club"},"author_signature":"Chair"`)
	if m.Author != "-5" || m.AuthorName != "Club (Chair)" {
		t.Errorf("got %+v", m)
	}
}

func TestTopicKeepsItsLatestName(t *testing.T) {
	const (
		inTopic = `"message_thread_id":9,"is_topic_message":true,`
		line    = inTopic + `"text":"hi","reply_to_message":{"forum_topic_created":{"name":"Old"}}`
		reply   = inTopic + `"text":"hi","reply_to_message":{"text":"before"}`
		renamed = inTopic + `"forum_topic_edited":{"name":"New"}`
		newIcon = inTopic + `"forum_topic_edited":{"icon_custom_emoji_id":"1"}`
	)
	var titles []string
	for _, event := range events(t, said(reply), said(line), said(reply), said(renamed), said(newIcon), said(line), said(`"text":"outside"`)) {
		titles = append(titles, event.(bot.Message).Title)
	}
	if want := []string{"", "Old", "Old", "New", ""}; !slices.Equal(titles, want) {
		t.Errorf("got %q, want %q", titles, want)
	}
}

func TestUndecodableNamesItsSource(t *testing.T) {
	inGroup, inPrivate := bot.Chat{ID: "-5", Group: true}, bot.Chat{ID: "3"}
	for update, want := range map[string]bot.Chat{
		said(`"text":5`): inGroup,
		`{"message":{"message_id":2,"chat":{"id":-5,"type":1},"from":{"id":3}}}`:           inGroup,
		`{"message":{"message_id":2,"chat":{"id":3,"type":"private"},"from":"Ann"}}`:       inPrivate,
		`{"message":{"message_id":2,"chat":"here","from":{"id":3}}}`:                       {},
		`{"callback_query":{"data":1,"from":{"id":3},"message":{"chat":{"id":-5}}}}`:       inGroup,
		`{"callback_query":{"from":{"id":3},"message":{"chat":{"id":3},"from":{"id":7}}}}`: inPrivate,
		`{"my_chat_member":{"date":"now","from":{"id":3},"chat":{"id":-5}}}`:               inGroup,
	} {
		got, _ := events(t, update)[0].(bot.Undecodable)
		if got.Err == nil || got.Chat != want || got.Author != "3" {
			t.Errorf("%s became %+v", update, got)
		}
	}
}

func TestDropped(t *testing.T) {
	for name, update := range map[string]string{
		"bot":                     said(`"text":"hi","from":{"id":4,"is_bot":true}`),
		"linked channel's post":   said(`"text":"hi","sender_chat":{"id":-6},"is_automatic_forward":true`),
		"command for another bot": said(`"text":"/new@other_bot","entities":[{"type":"bot_command","length":14}]`),
		"service message":         said(`"new_chat_members":[{"id":4}]`),
		"fee waived":              said(`"paid_messages_waived":{}`),
		"community joined":        said(`"community_chat_joined":{}`),
		"transfer":                said(`"ton_wallet_transfer":{}`),
		"report of the future":    said(`"hologram_switched":{}`),
		"pin":                     said(`"pinned_message":{"text":"hi"}`),
		"live location":           edited(`"location":{"latitude":1}`),
		"vote":                    edited(`"poll":{"question":"Tea?"}`),
		"task ticked":             said(`"checklist_tasks_done":{}`),
		"unknown update":          `{"update_id":1,"novelty":{}}`,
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
	to := newTranslator()
	feed(t, to, said(`"media_group_id":"a","photo":[{"file_id":"first"}]`))
	feed(t, to, said(`"media_group_id":"b","photo":[{"file_id":"other"}]`))
	got := feed(t, to, said(`"media_group_id":"a","photo":[{}],"caption":"@lull_bot","caption_entities":[{"type":"mention","length":9}]`))
	first := got[0].(bot.Message)
	if len(got) != 2 || len(to.albumItems) != 1 || !first.Addressed || first.Files[0].Ref != "first" {
		t.Errorf("got %+v, holding %+v", got, to.albumItems)
	}
}

func FuzzTranslate(f *testing.F) {
	for _, c := range contentCases {
		f.Add(c.members)
	}
	for _, c := range targetCases {
		f.Add(c.members)
	}
	f.Fuzz(func(t *testing.T, members string) {
		if !json.Valid([]byte("[" + said(members) + "]")) { // the client library refuses that first
			return
		}
		for _, event := range events(t, said(members)) {
			m, _ := event.(bot.Message)
			if !utf8.ValidString(m.Text+m.Quote) || m.Untyped > utf8.RuneCountInString(m.Text) {
				t.Errorf("got %+v", m)
			}
		}
	})
}
