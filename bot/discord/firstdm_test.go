package discord

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/testkit/conformance"
	fake "lull/internal/testkit/fakediscord"
)

// roster is a bot.Roster that has let all whom it knows in at one time.
type roster struct {
	*conformance.Inbox
	known []string
	since time.Time
}

func (r roster) Known() ([]string, error) { return slices.Clone(r.known), nil }

func (r roster) LetIn(person string) time.Time {
	if slices.Contains(r.known, person) {
		return r.since
	}
	return time.Time{}
}

func hoursAgo(n int) time.Time { return time.Now().Add(-time.Duration(n) * time.Hour) }

// installed leaves a harness as after a first start ten hours ago.
func installed(t *testing.T) *harness {
	h := newHarness(t)
	_ = h.inbox.Receive(bot.Cursor{Name: startCursor, Position: fake.IDAt(hoursAgo(10))})
	return h
}

func (h *harness) restartKnowing(since time.Time, known ...string) (stop func()) {
	h.restart(24 * time.Hour)
	return conformance.ListenThrough(h.t, h.platform, roster{h.inbox, known, since}, h.inbox)
}

func (h *harness) wroteHoursAgo(hours ...int) {
	for _, n := range hours {
		h.server.Write(fake.DM, fake.Object{"id": fake.IDAt(hoursAgo(n)), "content": fmt.Sprint(n, "h")})
	}
}

func TestFirstDMIsReadFromTheInstallationOrTheAdmission(t *testing.T) {
	for letIn, want := range map[int][]string{20: {"8h", "3h"}, 5: {"3h"}} {
		t.Run(fmt.Sprint(letIn), func(t *testing.T) {
			h := installed(t)
			h.wroteHoursAgo(12, 8, 3)
			h.restartKnowing(hoursAgo(letIn), fake.User)
			h.expectTexts(want...)
		})
	}
}

func TestFirstDMIsNotHiddenByWhatComesLive(t *testing.T) {
	h := installed(t)
	h.wroteHoursAgo(8, 3)
	h.restartKnowing(hoursAgo(5), fake.User)
	h.server.Write(fake.DM, fake.Object{"author": fake.Object{"id": fake.BotID, "bot": true}, "content": "an alert"})
	h.Say("hello?")
	h.expectTexts("3h", "hello?")
}

func TestEachDMIsOpenedOnceAndNothingElseIs(t *testing.T) {
	const unknownID, silent = "55", "301"
	known := []string{fake.Guild, fake.Channel, fake.Thread, fake.Role, "a name", unknownID, silent, fake.User}
	h := installed(t)
	h.server.Next(fake.OpenDMRoute, fake.Reply(http.StatusBadRequest, `{"code":50033}`))
	h.Say("first")
	stop := h.restartKnowing(hoursAgo(5), known...)
	h.expectTexts("first")
	stop()

	h.server.Write("9"+silent, fake.Object{"author": fake.Object{"id": silent}, "content": "second"})
	h.restartKnowing(hoursAgo(5), known...)
	h.expectTexts("first", "second")
	h.expectRequests(fake.OpenDMRoute, 3)
	var received int
	for _, e := range h.inbox.Events(t, 0) {
		if _, isMessage := e.(bot.Message); isMessage {
			received++
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if received != 2 || strings.Contains(h.log.String(), "WARN") {
		t.Errorf("%d messages were handed on, and the log is:\n%s", received, &h.log)
	}
}

func TestLiveMessagesDoNotWaitForADMToOpen(t *testing.T) {
	h := installed(t)
	h.server.Next(fake.OpenDMRoute, func(http.ResponseWriter, func(http.ResponseWriter)) { <-t.Context().Done() })
	h.restartKnowing(hoursAgo(5), fake.User)
	h.server.Requests(fake.OpenDMRoute, 1)
	h.Say("live")
	h.expectTexts("live")
}

// afterGap returns a reader that has planned its search after a new session.
func afterGap(cursors map[string]string, known ...string) *reader {
	r := newReader(New(Options{CatchUp: time.Hour}), cursors)
	r.api.clock.Store(time.Now().Unix())
	r.first.roster = roster{known: known}
	r.openGap()
	r.planSearch()
	return r
}

func TestACrowdCostsLittle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var crowd []string
		for n := range 5000 {
			crowd = append(crowd, fmt.Sprint(1000+n))
		}
		r := afterGap(nil, crowd...)
		began := time.Now()
		for n := 0; len(r.first.unopened) > 0; n++ {
			time.Sleep(time.Until(r.first.openAt))
			if earliest := time.Duration(n-openBurst) * openInterval; time.Since(began).Round(time.Second) < earliest {
				t.Fatalf("DM %d is opened after %v", n, time.Since(began))
			}
			person := r.first.unopened[0]
			r.absorbDM(openedDM{person: person, channelID: "9" + person})
		}
		if len(r.queue.waiting) != maxSought || r.first.people[crowd[0]] == "" {
			t.Errorf("%d DMs are read, want those of the first %d people", len(r.queue.waiting), maxSought)
		}
	})
}

func TestFailuresToOpenADMSlowTheSearchDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := afterGap(nil, "1", "2")
		tooFast := readRefusal(http.StatusForbidden, nil, []byte(`{"code":40003}`))
		for _, c := range []struct {
			err  error
			wait time.Duration
		}{
			{tooFast, openInterval},
			{errors.New("no answer"), 2 * openInterval},
			{&failure.Error{Class: failure.NotYet, RetryAfter: time.Hour}, time.Hour},
		} {
			person := r.first.unopened[0]
			r.absorbDM(openedDM{person: person, err: c.err})
			if wait := time.Until(r.first.openAt); wait != c.wait || r.first.unopened[1] != person {
				t.Errorf("after %v the wait is %v, for %v", c.err, wait, r.first.unopened)
			}
		}
	})
}

func TestRefusalsExpireAndStrangersAreForgotten(t *testing.T) {
	r := afterGap(map[string]string{
		startCursor:        "1",
		personCursor + "1": refusedMark + fake.IDAt(hoursAgo(24)),
		personCursor + "2": refusedMark + fake.IDAt(hoursAgo(8*24)),
		personCursor + "3": "93",
	}, "1", "2")
	forgotten := []bot.Event{bot.Cursor{Name: personCursor + "3"}}
	if !slices.Equal(r.first.unopened, []string{"2"}) || !slices.Equal(r.unsaved, forgotten) || len(r.queue.waiting) > 0 {
		t.Errorf("%v are to be opened, and %v is saved", r.first.unopened, r.unsaved)
	}
}

func TestAdmissionGoesByDiscordsClock(t *testing.T) {
	r := afterGap(nil)
	r.first.roster = roster{known: []string{"1"}, since: time.Now()}
	r.api.noteHeaders("", http.Header{"Date": {hoursAgo(3).UTC().Format(http.TimeFormat)}})
	if got := r.letIn("1").time(); got.Sub(hoursAgo(3)).Abs() > time.Minute {
		t.Errorf("got %v, want three hours ago", got)
	}
}
