package conformance

import (
	"slices"
	"testing"
	"time"

	"lull/bot"
)

func checkButtons(t *testing.T, h Harness) {
	buttons := need[Buttons](t, h)
	inbox, asked := openChatWithInbox(t, h)
	question := outgoing(asked.Chat, "question")
	question.Buttons = []bot.Button{{Label: "Sí", Command: "/yes #7"}, {Label: "No", Command: "/no #7"}}
	notice := outgoing(asked.Chat, "notice")
	notice.Buttons = []bot.Button{{Label: "Retry", Command: "/retry"}}
	notice.Plain = true // refused formatting does not cost the buttons

	questionID := send(t, h, question)
	noticeID := send(t, h, notice)
	replyID := send(t, h, outgoing(asked.Chat, "reply"))
	for id, want := range map[string][]string{questionID: {"Sí", "No"}, noticeID: {"Retry"}, replyID: nil} {
		if got := buttons.Labels(id); !slices.Equal(got, want) {
			t.Fatalf("message %s has the buttons %q, want %q", id, got, want)
		}
	}

	buttons.Press(questionID, "Sí")
	buttons.Press(questionID, "Sí") // the inbox would drop it if it had the ID of the first
	buttons.Press(questionID, "No")
	buttons.Press(noticeID, "Retry")
	presses := expectTexts(t, inbox, asked.Text, "/yes #7", "/yes #7", "/no #7", "/retry")[1:]
	for _, press := range presses {
		if press.Chat != asked.Chat || press.Author != asked.Author || !press.Addressed || press.Edited {
			t.Errorf("got %+v, want a new message to the bot from the person of %+v", press, asked.Chat)
		}
		if time.Since(press.Sent).Abs() > patience {
			t.Errorf("a press of just now is dated %v", press.Sent)
		}
	}
}

func checkOldButtons(t *testing.T, h Harness) {
	buttons, inbox := need[Buttons](t, h), &Inbox{}
	stop := Listen(t, h.Platform(), inbox)
	h.Say("hello")
	out := outgoing(inbox.Messages(t, 1)[0].Chat, "choose")
	out.Buttons = []bot.Button{{Label: "A", Command: "/yes #7"}, {Label: "B", Command: "/no #7"}, {Label: "C", Command: "/retry"}}
	id := send(t, h, out)
	stop()

	Listen(t, buttons.Restart(), inbox)
	for _, button := range out.Buttons {
		buttons.Press(id, button.Label)
	}
	expectTexts(t, inbox, "hello", "/yes #7", "/no #7", "/retry")
}

// checkForeignPress matters because a client can send any data as a press.
func checkForeignPress(t *testing.T, h Harness) {
	buttons := need[Buttons](t, h)
	inbox, asked := openChatWithInbox(t, h)
	for _, command := range []string{"/forget", "hello", "/yes please", "/yes #7 and more", "/resend #12"} {
		out := outgoing(asked.Chat, command)
		out.Buttons = []bot.Button{{Label: "Press", Command: command}}
		buttons.Press(send(t, h, out), "Press")
	}
	expectTexts(t, inbox, asked.Text, "/resend #12")
}
