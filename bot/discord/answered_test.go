package discord

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/internal/notice"
	fake "lull/internal/testkit/fakediscord"
)

// stage writes a channel's past, five seconds a step, and returns with lull not yet listening.
// A step is one of these:
//
//	q1     a question; one with a "+" follows the step before at once
//	bo     a question of somebody else's
//	line   a line without a mention
//	/new   a command
//	A:q1   lull's answer, which in a server is attached to q1; a "LONG" one may have a second part
//	N:q1   a notice, likewise
//	FILE   a file of lull's
//	...    an hour's silence
//	100    that many lines of talk by others
//	|      where the database ends; "|!" if live messages had overtaken missed ones
func (h *harness) stage(channel, script string) {
	at := time.Now().Add(-5 * time.Hour)
	_ = h.inbox.Receive(bot.Cursor{Name: startCursor, Position: fake.IDAt(at)})
	ids := map[string]string{}
	lull := fake.Object{"id": fake.BotID, "bot": true}
	write := func(after time.Duration, fields fake.Object) string {
		at = at.Add(after)
		fields["id"] = fake.IDAt(at)
		return h.server.Write(channel, fields)
	}
	posts := map[string]string{
		"A": "Because.", "LONG": strings.Repeat("Because. ", 200),
		"N": h.platform.Render(notice.DiscordCannotPost.Text().In("es"))[0].Text,
	}
	for step := range strings.FieldsSeq(script) {
		pause := 5 * time.Second
		if strings.HasPrefix(step, "+") {
			pause = time.Second
		}
		switch kind, target, _ := strings.Cut(step, ":"); {
		case step == "...":
			at = at.Add(time.Hour)
		case step == "100":
			for range pageSize {
				write(time.Millisecond, fake.Object{"content": "talk", "author": fake.Object{"id": "8"}})
			}
		case step[0] == '|':
			name := map[string]string{fake.DM: dmCursor, fake.Channel: channelCursor}[channel] + channel
			_ = h.inbox.Receive(bot.Cursor{Name: name, Position: fake.IDAt(at) + strings.ReplaceAll(step[1:], "!", " "+overtakenMark)})
		case posts[kind] != "":
			write(pause, fake.Object{"author": lull, "content": posts[kind], "message_reference": fake.Object{"message_id": ids[target]}})
		case step == "FILE":
			write(pause, fake.Object{"author": lull, "attachments": []fake.Object{{"filename": "voice.ogg"}}})
		case step == "line":
			ids[step] = write(pause, fake.Object{"content": step})
		case step == "bo":
			ids[step] = write(pause, fake.Object{"content": step, "mentions": []fake.Object{lull}, "author": fake.Object{"id": "9"}})
		default:
			ids[step] = write(pause, fake.Object{"content": step, "mentions": []fake.Object{lull}})
		}
	}
}

func expectCaughtUp(t *testing.T, channel string, wantByScript map[string]string) {
	for script, want := range wantByScript {
		t.Run(script, func(t *testing.T) {
			h := newHarness(t)
			h.stage(channel, script)
			h.server.Say(channel, "end")
			h.listen()
			var got []string
			for n := 1; !slices.Contains(got, "end"); n++ {
				if text := h.inbox.Messages(t, n)[n-1].Text; text != "talk" {
					got = append(got, text)
				}
			}
			if !slices.Equal(got, strings.Fields(want+" end")) {
				t.Errorf("passed on %q, want %q", got, want)
			}
		})
	}
}

func TestAnsweredInAServer(t *testing.T) {
	expectCaughtUp(t, fake.Channel, map[string]string{
		"| q1 A:q1 q2":          "q2",
		"| q1 q2 line A:line":   "",
		"| line q1 A:q1":        "line",
		"| q1 bo A:bo":          "q1",
		"q1 | q2 A:q1":          "q2",
		"| q1 q2 A:q1":          "q2",
		"| q1 N:q1":             "q1",
		"| q1 N:q1 A:q1":        "",
		"| q1 N:q1 q2 A:q2":     "q1",
		"| q1 /new q2 A:q2":     "q1 /new",
		"| q1 100 A:q1 100 q2":  "q2",
		"|! q1 q2 A:q2":         "q1 q2",
		"| q1 A:q1 /retry A:q1": "/retry",
	})
}

func TestAnsweredInADM(t *testing.T) {
	expectCaughtUp(t, fake.DM, map[string]string{
		"| q1 A":                    "",
		"q1 A | q2 A q3 A q4":       "q4",
		"q1 | A q2 A":               "",
		"| q1 +q2 +q3 A":            "",
		"| q1 q2 A ... q3 A":        "",
		"| q1 N A":                  "",
		"| /new N q1 A":             "/new",
		"| q1 N":                    "q1",
		"| q1 q2 A":                 "q2",
		"q1 | q2 A":                 "q2",
		"q1 | +q2 A":                "+q2",
		"q1 q2 A | q3 A":            "q3",
		"q1 q2 A | ... q3 A":        "q3",
		"q1 q2 A q3 A | q4 A":       "q4",
		"q1 A /retry | q2 A":        "q2",
		"q1 LONG | ... q2 A":        "q2",
		"| q1 LONG q2 A":            "q2",
		"| q1 LONG ... q2 LONG":     "",
		"|! q1 q2 A":                "q1 q2",
		"q1 q2 A ... q3 A | q4 A N": "",
	})
}

func TestThisProcessesOwnAnswerProvesNothing(t *testing.T) {
	h := stopped(t)
	_ = h.inbox.Receive(bot.Cursor{Name: dmCursor + fake.DM, Position: "1"})
	h.Say("missed")
	if _, err := h.platform.Send(t.Context(), hello()); err != nil {
		t.Fatal(err)
	}
	h.listen()
	h.expectTexts("missed")
}

func TestOvertakingIsRememberedUntilTheGapIsRead(t *testing.T) {
	h := stopped(t)
	h.SayInGroup("missed", true)
	h.server.Next(fake.HistoryRoute, fake.Reply(429, `{"retry_after":600}`))
	stop := h.listen()
	h.SayInGroup("live", true)
	answer := hello()
	answer.Chat.ID, answer.ReplyTo = fake.Channel, h.expectTexts("live")[0].ID
	if _, err := h.platform.Send(t.Context(), answer); err != nil {
		t.Fatal(err)
	}
	stop()
	h.restart(24 * time.Hour)
	h.listen()
	h.expectTexts("live", "missed")
	if cursors, _ := h.inbox.Cursors(); strings.Contains(cursors[channelCursor+fake.Channel], overtakenMark) {
		t.Errorf("the cursors are %v", cursors)
	}
}
