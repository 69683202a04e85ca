package discord

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot/failure"
	fake "lull/internal/testkit/fakediscord"
)

// connected starts an attempt and has one message pass through it.
// It waits for the first heartbeat: if one fails as a connection ends, the library also
// closes the next connection. That costs a running bot one more try, but a test counts tries.
func (h *harness) connected() <-chan error {
	ended := h.attempt()
	h.server.Requests(fake.Heartbeat, 1)
	h.Say("before")
	h.expectTexts("before")
	return ended
}

func TestReconnecting(t *testing.T) {
	for name, c := range map[string]struct {
		disturb    func(*fake.Server)
		identifies int
	}{
		"dropped":           {(*fake.Server).Drop, 1},
		"told to reconnect": {func(s *fake.Server) { s.Signal(fake.OpReconnect) }, 1},
		"forgotten":         {func(s *fake.Server) { s.EndSession(); s.Drop() }, 2},
		"timed out":         {func(s *fake.Server) { s.EndSession(); s.Signal(4009) }, 2},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t)
			ended := h.connected()
			c.disturb(h.server)
			_ = expectClass(t, <-ended, failure.NotYet)
			h.Say("meanwhile")
			h.listen()
			h.Say("after")
			h.expectTexts("before", "meanwhile", "after")
			h.expectRequests(fake.Identify, c.identifies)
			h.expectLoggedOnce("oauth2/authorize?client_id=100&scope=bot&permissions=70643622185984")
		})
	}
}

func TestRefusedResumeStartsAfresh(t *testing.T) {
	h := newHarness(t)
	ended := h.connected()
	h.server.Refuse(4007)
	h.server.Drop()
	<-ended
	_ = expectClass(t, <-h.attempt(), failure.NotYet)
	h.server.Refuse(0)
	h.listen()
	h.expectRequests(fake.Resume, 1)
	h.expectRequests(fake.Identify, 2)
}

func TestFatalCloseCodes(t *testing.T) {
	for code, fix := range map[int]string{4004: "token", 4010: "shard", 4011: "servers", 4012: "version", 4013: "intents", 4014: "Message Content"} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			h := newHarness(t)
			h.server.Refuse(code)
			if summary := expectClass(t, <-h.attempt(), failure.Fatal).Summary; !strings.Contains(summary, fix) {
				t.Errorf("%q does not name the fix", summary)
			}
		})
	}
}

func TestRefusedIdentifiesEnd(t *testing.T) {
	h := newHarness(t)
	h.server.Refuse(fake.OpInvalidSession)
	_ = expectClass(t, <-h.attempt(), failure.NotYet)
	if n := len(h.server.Requests(fake.Identify, 1)); n >= identifyReserve/2 || h.inbox.Connections() > 0 {
		t.Errorf("%d identifies and %d connections", n, h.inbox.Connections())
	}
}

func TestDeadlockedHandshakeIsAbandoned(t *testing.T) {
	h := newHarness(t)
	h.platform.handshakeLimit = 200 * time.Millisecond
	h.server.Refuse(fake.OpReconnect)
	_ = expectClass(t, <-h.attempt(), failure.NotYet)
	h.platform.handshakeLimit = time.Minute
	h.server.Refuse(0)
	h.listen()
	h.Say("hello")
	h.expectTexts("hello")
}

func TestIdentifyBudget(t *testing.T) {
	h := newHarness(t)
	h.server.Next("GET /gateway/bot",
		fake.Reply(200, `{"session_start_limit":{"total":1000,"remaining":20,"reset_after":60000}}`),
		fake.Reply(200, `{"session_start_limit":{"total":1000,"remaining":450,"reset_after":4000}}`))
	if wait := expectClass(t, <-h.attempt(), failure.NotYet).RetryAfter; wait != time.Minute {
		t.Errorf("waits %v, want until the reset", wait)
	}
	h.expectRequests(fake.Identify, 0)
	h.listen()
	h.expectLoggedOnce("wait=10ms")
}

func TestIntentsFollowTheSwitch(t *testing.T) {
	h := newHarness(t)
	h.server.Next("GET /applications/@me", fake.Reply(200, `{"id":"100","flags":0}`))
	h.listen()()
	h.listen()
	sent := h.expectRequests(fake.Identify, 2)
	if !strings.Contains(sent[0].Body, `"intents":31233`) || !strings.Contains(sent[1].Body, `"intents":64001`) {
		t.Errorf("identified with %v", sent)
	}
	h.expectLoggedOnce("intent is off")
}

func TestRefusedEventsAreOfferedAgain(t *testing.T) {
	h := newHarness(t)
	h.restart(0)
	ended := h.connected()
	full := errors.New("the disk is full")
	h.inbox.Fail(full)
	h.Say("refused")
	for _, err := range []error{<-ended, <-h.attempt()} {
		if !errors.Is(err, full) {
			t.Fatalf("Listen returned %v", err)
		}
	}
	h.expectRequests(fake.Resume, 0)
	h.inbox.Fail(nil)
	h.Say("later")
	h.listen()
	h.expectTexts("before", "refused", "later")
}

func TestResumeGoesToItsOwnAddress(t *testing.T) {
	h := newHarness(t)
	host := h.server.Twin(false).Listener.Addr().String()
	h.server.ResumeAt("ws://" + host + "/socket")
	ended := h.connected()
	h.server.Drop()
	<-ended
	h.listen()
	if got, want := h.expectRequests(fake.Resume, 1)[0].Path, host+"/socket/?v=9&encoding=json"; got != want {
		t.Errorf("resumed at %s, want %s", got, want)
	}
}

func TestDeadResumeAddressStartsAfresh(t *testing.T) {
	h := newHarness(t)
	dead := h.server.Twin(false)
	h.server.ResumeAt("ws://" + dead.Listener.Addr().String() + "/nothing")
	ended := h.connected()
	h.server.Drop()
	<-ended
	_ = expectClass(t, <-h.attempt(), failure.NotYet)
	h.Say("meanwhile")
	h.listen()
	h.expectTexts("before", "meanwhile")
}
