package discord

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"lull/bot"
	fake "lull/internal/testkit/fakediscord"
)

// stopped leaves a harness as after a first run in which nothing was said.
func stopped(t *testing.T) *harness {
	h := newHarness(t)
	h.listen()()
	h.restart(24 * time.Hour)
	return h
}

// stall holds back the next page of history until the function returned is called.
func (h *harness) stall() (release func()) {
	released := make(chan struct{})
	h.server.Next(fake.HistoryRoute, func(w http.ResponseWriter, proceed func(http.ResponseWriter)) {
		select {
		case <-released:
		case <-h.t.Context().Done():
		}
		proceed(w)
	})
	return func() { close(released) }
}

func (h *harness) talk(channel string, n int) (texts []string) {
	for i := range n {
		texts = append(texts, fmt.Sprint("line ", i))
		h.server.Say(channel, texts[i])
	}
	return texts
}

func TestFirstStartReadsNothing(t *testing.T) {
	h := newHarness(t)
	h.SayInGroup("old", true)
	stop := h.listen()
	h.Say("new")
	h.expectTexts("new")
	stop()
	h.expectRequests(fake.HistoryRoute, 0)
	h.listen()
	h.SayInGroup("newer", true)
	h.expectTexts("new", "newer")
}

func TestCaughtUpMessagesHaveTheirScopes(t *testing.T) {
	h := stopped(t)
	h.server.Say(fake.Thread, fake.Mention+" missed")
	h.server.Say(fake.Thread, "too")
	h.listen()
	m := h.expectTexts("missed", "too")[0]
	if m.Chat != (bot.Chat{ID: fake.Thread, Group: true}) || !m.Addressed || !slices.Equal(m.Scopes, []string{fake.Channel, fake.Guild, fake.Role}) {
		t.Errorf("got %+v", m)
	}
	h.expectRequests(fake.MemberRoute, 1)
}

func TestLiveMessagesWaitBehindMissedOnes(t *testing.T) {
	h := stopped(t)
	want := h.talk(fake.Channel, 230)
	h.server.Next(fake.HistoryRoute, fake.Reply(500, ""))
	release := h.stall()
	h.listen()
	h.server.Requests(fake.HistoryRoute, 2)
	want = append(want, h.talk(fake.Channel, heldLimit+10)...)
	h.server.Say(fake.Thread, "elsewhere")
	h.expectTexts("elsewhere")
	release()
	h.expectTexts(append([]string{"elsewhere"}, want...)...)
}

func TestStopInTheMiddleLosesNothing(t *testing.T) {
	h := stopped(t)
	want := h.talk(fake.Channel, 150)
	h.stall()()
	h.stall()
	stop := h.listen()
	h.server.Requests(fake.HistoryRoute, 2)
	h.SayInGroup("live", true)
	h.server.Say(fake.Thread, "elsewhere")
	h.inbox.Messages(t, pageSize+1)
	stop()
	h.restart(24 * time.Hour)
	h.listen()
	h.expectTexts(append(slices.Insert(want, pageSize, "elsewhere"), "live")...)
}

func TestUnknownDMIsLookedBackOn(t *testing.T) {
	h := stopped(t)
	h.Say("while off")
	h.stall()
	stop := h.listen()
	h.Say("hello?")
	h.server.Requests(fake.HistoryRoute, 1)
	stop()
	h.restart(24 * time.Hour)
	h.listen()
	h.expectTexts("while off", "hello?")
}

func TestCatchUpIsBoundedByAge(t *testing.T) {
	for maxAge, want := range map[time.Duration][]string{0: {"live"}, 2 * time.Hour: {"1h", "live"}} {
		t.Run(maxAge.String(), func(t *testing.T) {
			h := newHarness(t)
			ago := func(hours int) string { return fake.IDAt(time.Now().Add(-time.Duration(hours) * time.Hour)) }
			_ = h.inbox.Receive(bot.Cursor{Name: startCursor, Position: ago(9)})
			h.server.Write(fake.Channel, fake.Object{"id": ago(3), "content": "3h"})
			h.server.Write(fake.Channel, fake.Object{"id": ago(1), "content": "1h"})
			h.restart(maxAge)
			h.listen()
			h.SayInGroup("live", true)
			h.expectTexts(want...)
		})
	}
}

func TestForbiddenHistoryIsLeftAlone(t *testing.T) {
	h := stopped(t)
	h.SayInGroup("hidden", true)
	h.server.Next(fake.HistoryRoute, fake.Reply(403, `{"code":50001}`))
	h.listen()
	h.SayInGroup("live", true)
	h.expectTexts("live")
	h.expectRequests(fake.HistoryRoute, 1)
	h.expectLoggedOnce("cannot catch up")
}

func TestBadMessageSpoilsNoPage(t *testing.T) {
	h := stopped(t)
	bad := h.server.Write(fake.Channel, fake.Object{"content": 5})
	h.SayInGroup("good", true)
	h.listen()
	h.expectTexts("good")
	if u, ok := h.inbox.Events(t, 2)[1].(bot.Undecodable); !ok || u.Key != bad || u.Author != fake.User {
		t.Errorf("got %+v", h.inbox.Events(t, 0))
	}
}

func TestOnlyTalkForLullMovesTheCursorAtOnce(t *testing.T) {
	h := newHarness(t)
	h.listen()
	h.SayInGroup("other talk", false)
	asked := h.server.Say(fake.Channel, fake.Mention+" question")
	h.SayInGroup("more talk", false)
	h.inbox.Messages(t, 3)
	muchLater := h.server.Write(fake.Channel, fake.Object{"id": fake.IDAt(time.Now().Add(2 * saveInterval)), "content": "talk"})
	h.inbox.Messages(t, 4)
	var positions []string
	for _, e := range h.inbox.Events(t, 0) {
		if c, ok := e.(bot.Cursor); ok && c.Name != startCursor {
			positions = append(positions, c.Position)
		}
	}
	if want := []string{asked + " talked", muchLater + " talked"}; !slices.Equal(positions, want) {
		t.Errorf("saved %v, want %v", positions, want)
	}
}

func TestDeletedChannelsLoseTheirCursors(t *testing.T) {
	h := newHarness(t)
	stop := h.listen()
	h.Say("private")
	h.server.Say(fake.Thread, fake.Mention+" public")
	h.inbox.Messages(t, 2)
	h.server.Dispatch("THREAD_DELETE", fake.Object{"id": fake.Thread, "guild_id": fake.Guild})
	h.Say("again")
	h.inbox.Messages(t, 3)
	if cursors, _ := h.inbox.Cursors(); len(cursors) != 2 || cursors[dmCursor+fake.DM] == "" {
		t.Errorf("the cursors are %v, want the start and the DM", cursors)
	}
	stop()
	before := len(h.inbox.Events(t, 0))
	h.server.Delete(fake.Thread, h.inbox.Messages(t, 2)[1].ID)
	h.server.Next(fake.HistoryRoute, fake.Reply(404, `{"code":10003}`))
	h.listen()
	if got := h.inbox.Events(t, before+1)[before]; got != (bot.Cursor{Name: dmCursor + fake.DM}) {
		t.Errorf("got %+v, want the DM's cursor removed", got)
	}
}

func TestHistoryThatKeepsFailingHoldsNothingUpAndLosesNothing(t *testing.T) {
	h := stopped(t)
	h.SayInGroup("missed", true)
	for range patience {
		h.server.Next(fake.HistoryRoute, fake.Reply(500, ""))
	}
	release := h.stall()
	h.listen()
	h.server.Requests(fake.HistoryRoute, 1)
	h.SayInGroup("live", true)
	h.expectTexts("live")
	release()
	h.expectTexts("live", "missed")
}
