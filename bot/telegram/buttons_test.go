package telegram

import (
	"errors"
	"strings"
	"testing"

	"lull/bot"
	"lull/internal/testkit/conformance"
	fake "lull/internal/testkit/faketelegram"
)

// question is a post with a button, in a topic.
var question = fake.Post{ID: 4, Chat: -5, Topic: 9, Buttons: []fake.Button{{Label: "Yes", Data: "/yes #7"}}}

func TestPressIsAnsweredOnlyOnceStoredAndKeepsItsID(t *testing.T) {
	p, server, _ := start(t)
	inbox := &conformance.Inbox{}
	server.Press(3, question, "Yes")
	inbox.Fail(errors.New("the disk is full"))
	if err := p.Listen(t.Context(), inbox); err == nil || len(server.Calls("answerCallbackQuery")) > 0 {
		t.Fatalf("Listen returned %v, or answered a press that is not stored", err)
	}

	inbox.Fail(nil)
	conformance.Listen(t, p, inbox)
	got := inbox.Messages(t, 1)[0]
	if got.ID != "press 1" || got.Chat != group || got.Parent != "-5" || got.Author != "3" || got.AuthorName != "Person3" {
		t.Errorf("got %+v", got)
	}
	if id := server.AwaitCalls("answerCallbackQuery", 1)[0].Get("callback_query_id"); id != "1" {
		t.Errorf("answered the press %q", id)
	}
}

func TestUnansweredPressesHoldNothingUp(t *testing.T) {
	p, server, _ := start(t)
	const presses = 3 * maxWaitingPresses
	for range presses {
		server.Script("answerCallbackQuery", fake.Outcome{Stall: true})
		server.Press(3, question, "Yes")
	}
	server.Say(1, "hello")
	inbox := &conformance.Inbox{}
	conformance.Listen(t, p, inbox)
	if last := inbox.Messages(t, presses+1)[presses]; last.Text != "hello" {
		t.Errorf("the last message is %+v", last)
	}
}

func TestPressesWithoutAKnownPlaceAreDropped(t *testing.T) {
	pressed := func(where string) string {
		return `{"update_id":1,"callback_query":{"id":"8","from":{"id":3},"data":"/retry",` + where + "}}"
	}
	for _, where := range []string{`"inline_message_id":"x"`, `"message":{"date":0,"chat":{"id":-5,"is_forum":true}}`} {
		if got := events(t, pressed(where)); len(got) > 0 {
			t.Errorf("%s gave %+v", where, got)
		}
	}
	if got := events(t, pressed(`"message":{"date":0,"chat":{"id":3,"type":"private"}}`)); len(got) != 1 {
		t.Errorf("a press under a deleted message in a chat without topics gave %+v", got)
	}
}

func TestNeitherAPressNorABadButtonCostsTheMessage(t *testing.T) {
	p, server, _ := start(t)
	out := hello
	out.ReplyTo = "press 1"
	out.Buttons = []bot.Button{{Label: "Long", Command: strings.Repeat("x", 65)}, {Label: "No", Command: "/no"}}
	if _, err := p.Send(t.Context(), out); err != nil {
		t.Fatal(err)
	}
	if post := server.Posts()[0]; post.ReplyTo != 0 || len(post.Buttons) != 1 {
		t.Errorf("posted %+v", post)
	}
}

func TestPressWithoutItsMessageActsWhereTheButtonIs(t *testing.T) {
	p, server, _ := start(t)
	server.SetInlinePresses()
	inbox := &conformance.Inbox{}
	conformance.Listen(t, p, inbox)
	places := []bot.Chat{{ID: "3"}, {ID: "-5", Group: true}, {ID: "-1001234567890123", Topic: "2147483647", Group: true}}
	for i, place := range places {
		out := hello
		out.Chat = place
		out.Buttons = []bot.Button{{Label: "Undo", Command: "/reminders #1234567890"}}
		if _, err := p.Send(t.Context(), out); err != nil {
			t.Fatal(err)
		}
		server.Press(3, server.Posts()[i], "Undo")
		if got := inbox.Messages(t, i+1)[i]; got.Chat != place || got.Text != out.Buttons[0].Command || got.Author != "3" {
			t.Errorf("in %+v, got %+v", place, got)
		}
	}
}

func TestOnlyAGoodSealNamesThePlace(t *testing.T) {
	pressed := func(data, where string) []bot.Event {
		return events(t, `{"update_id":1,"callback_query":{"id":"8","from":{"id":3},"data":"`+data+`",`+where+"}}")
	}
	good := newTranslator().sealer.seal("/retry", group)
	foreign := sealer{"another token"}.seal("/retry", group)
	for _, data := range []string{foreign, strings.Replace(good, "|-5|", "|-6|", 1), strings.Replace(good, "/retry", "/yes", 1)} {
		if got := pressed(data, `"inline_message_id":"x"`); len(got) > 0 {
			t.Errorf("%s gave %+v", data, got)
		}
	}
	if got := pressed(good, `"message":{"date":0,"chat":{"id":-5,"type":"supergroup","is_forum":true}}`); len(got) != 1 || got[0].(bot.Message).Chat != group {
		t.Errorf("a press under a deleted message in a topic gave %+v", got)
	}
	if got := pressed(good, `"message":{"date":1,"chat":{"id":3}}`); len(got) != 1 || got[0].(bot.Message).Chat.ID != "3" {
		t.Errorf("the seal overruled the message: %+v", got)
	}
}
