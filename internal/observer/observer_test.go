package observer

import (
	"testing"
	"testing/synctest"
	"time"

	"lull/bot/contract"
	"lull/debounce"
	"lull/store"
)

var (
	club    = contract.Chat{ID: "club", Group: true}
	private = contract.Chat{ID: "ann"}
)

func TestTheSpellOfTypingBeforeAMessage(t *testing.T) {
	const second, lasts = time.Second, 5 * time.Second
	for name, c := range map[string]struct {
		pauses []time.Duration // after each sign of typing
		want   debounce.Typing
	}{
		"none":            {nil, debounce.Typing{}},
		"just begun":      {[]time.Duration{0}, debounce.Typing{Since: time.Nanosecond}},
		"renewed":         {[]time.Duration{4 * second, 4 * second}, debounce.Typing{Since: 8 * second}},
		"after a break":   {[]time.Duration{lasts, 2 * second}, debounce.Typing{Since: 2 * second}},
		"lapsed":          {[]time.Duration{lasts}, debounce.Typing{Since: lasts, Lapsed: true}},
		"long since over": {[]time.Duration{2 * time.Minute}, debounce.Typing{}},
	} {
		synctest.Test(t, func(t *testing.T) {
			o := New()
			for _, pause := range c.pauses {
				o.Typing(club, "ann", lasts)
				time.Sleep(pause)
			}
			expect := func(what string, got Prelude, want debounce.Typing) {
				if got.Typing != want {
					t.Errorf("%s, %s: got %+v, want %+v", name, what, got.Typing, want)
				}
			}
			expect("someone else's message", o.Message(club, "bob", false), debounce.Typing{})
			expect("a message elsewhere", o.Message(private, "ann", false), debounce.Typing{})
			expect("the message", o.Message(club, "ann", false), c.want)
			expect("the next message", o.Message(club, "ann", false), debounce.Typing{})
		})
	}
}

func TestHowLongAGroupWasQuiet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := New()
		for i, step := range []struct {
			after  time.Duration
			chat   contract.Chat
			edited bool
			want   time.Duration
		}{
			{time.Second, club, false, time.Second}, // since the observer began
			{time.Second, club, true, 0},
			{time.Second, private, false, 0},
			{time.Second, contract.Chat{ID: "other", Group: true}, false, 4 * time.Second},
			{time.Second, club, false, 4 * time.Second},
			{store.QuestionLifetime, club, false, store.QuestionLifetime},
		} {
			time.Sleep(step.after)
			if got := o.Message(step.chat, "ann", step.edited).Quiet; got != step.want {
				t.Errorf("step %d: got %v, want %v", i, got, step.want)
			}
		}
		if len(o.talked) != 1 {
			t.Errorf("a group that has long been quiet is still kept: %v", o.talked)
		}
	})
}
