package telegram

import (
	"testing"
	"testing/synctest"
	"time"

	"lull/bot"
)

func TestPace(t *testing.T) {
	for name, c := range map[string]struct {
		chat        func(n int64) bot.Chat
		least, most int64 // sends in a minute
	}{
		"private chat":     {func(int64) bot.Chat { return private }, 60, 63},
		"a group's topics": {func(n int64) bot.Chat { return bot.Chat{ID: "-5", Topic: decimal(n), Group: true} }, 19, 20},
		"ever new chats":   {func(n int64) bot.Chat { return bot.Chat{ID: decimal(n)} }, 1800, 1807},
	} {
		synctest.Test(t, func(t *testing.T) {
			p, sent := New(Options{SendRate: 30}), int64(0)
			for end := time.Now().Add(time.Minute); time.Now().Before(end); {
				if wait := p.Pace(c.chat(sent)); wait > 0 {
					time.Sleep(wait)
				} else {
					sent++
				}
			}
			if sent < c.least || sent > c.most || len(p.pacer.chats) > 400 {
				t.Errorf("%s: %d sends, %d chats remembered", name, sent, len(p.pacer.chats))
			}
		})
	}
}

func TestPacingOff(t *testing.T) {
	p := New(Options{})
	for range 100 {
		if wait := p.Pace(group); wait != 0 {
			t.Fatalf("asked to wait %v", wait)
		}
	}
}
