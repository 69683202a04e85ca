package bot_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/internal/share"
	"lull/internal/tool"
)

// places are the ways in which one person can have many conversations.
var places = map[string]func(m *bot.Message, n int){
	"topics": func(m *bot.Message, n int) {
		m.Chat, m.Parent = bot.Chat{ID: "group", Topic: fmt.Sprint(n), Group: true}, "group"
	},
	"threads": func(m *bot.Message, n int) {
		m.Chat, m.Parent = bot.Chat{ID: fmt.Sprint("thread ", n), Group: true}, "group"
	},
	"private topics": func(m *bot.Message, n int) {
		m.Chat.Topic, m.Parent = fmt.Sprint(n), m.Chat.ID
	},
}

// crowdBy has mallory ask in many conversations at once.
func (w *world) crowdBy(place func(*bot.Message, int), conversations int, files ...bot.File) {
	var events []bot.Event
	for n := range conversations {
		m := w.message("mallory", "crowd")
		m.Addressed, m.Files = true, files
		place(&m, n)
		events = append(events, m)
	}
	w.push(events...)
}

// expectBystandersAnswered has one person ask in a private chat and one in the crowded group.
func (w *world) expectBystandersAnswered(within time.Duration, files ...bot.File) {
	w.t.Helper()
	private, inGroup := w.message("ann", "quick"), w.message("bob", "quick")
	inGroup.Chat, inGroup.Parent, inGroup.Addressed = bot.Chat{ID: "bob's thread", Group: true}, "group", true
	private.Files, inGroup.Files = files, files
	w.push(private, inGroup)
	wait(within)
	w.expect("ann", "~quick")
	w.expect("bob's thread", "~quick")
}

// useTool has the model call a tool once for each of mallory's bursts, and for everyone's with all.
func (w *world) useTool(takes time.Duration, all bool, t tool.Tool) {
	t.ToolSpec = contract.ToolSpec{Name: "work", Parameters: "{}"}
	w.options.Tools = &tool.Kit{MaxSteps: 3, Timeout: 20 * s, Web: []tool.Tool{t}}
	w.model.on(func(c *call) reaction {
		switch {
		case strings.Contains(c.text(), "worked"):
			return reaction{takes: takes, text: "quick work"}
		case all || strings.Contains(c.text(), "crowd"):
			return reaction{calls: []contract.ToolCall{{ID: "1", Name: "work", Arguments: "{}"}}}
		}
		return reaction{takes: takes}
	})
}

func TestTurnsThatWantTheirSlotBackWaitInTurn(t *testing.T) {
	forEach(t, places, func(w *world, place func(*bot.Message, int)) {
		w.options.Concurrency = 2
		w.useTool(2*s, false, tool.Tool{Run: func(ctx context.Context, _ tool.Call) (tool.Result, error) {
			pause(ctx, s)
			return tool.Result{Text: "worked"}, nil
		}})
		w.start()
		w.crowdBy(place, 40)
		wait(quiet + 3*s)
		w.expectBystandersAnswered(quiet + 5*s)
	})
}

func TestOnePersonsHungToolsLeaveRoomForOtherTurns(t *testing.T) {
	forEach(t, places, func(w *world, place func(*bot.Message, int)) {
		w.useTool(0, false, tool.Tool{Run: func(ctx context.Context, _ tool.Call) (tool.Result, error) {
			<-ctx.Done()
			return tool.Result{Text: "worked"}, nil
		}})
		w.start()
		w.crowdBy(place, 400)
		wait(12 * s)
		w.expectBystandersAnswered(quiet + s)
	})
}

func TestOnePersonsStalledDownloadsKeepNoBystandersFileWaiting(t *testing.T) {
	forEach(t, places, func(w *world, place func(*bot.Message, int)) {
		w.fetchTakes, w.files = time.Hour, map[string]string{"notes": "tea"}
		w.start()
		w.crowdBy(place, 100, bot.File{Kind: bot.Document, Ref: "stalled", Size: 5 << 20})
		wait(quiet + 5*s)
		w.locked(func() {
			equal(w.t, "downloads, which make 20 MiB", w.fetches, 4)
			w.fetchTakes = 0
		})
		w.expectBystandersAnswered(quiet+s, bot.File{Kind: bot.Document, Ref: "notes", Name: "notes.txt", Size: 3})
	})
}

func TestAToolWaitsForItsShareInTurnAndOutsideItsTimeout(t *testing.T) {
	forEach(t, map[string]bool{"a read": false, "an effect": true}, func(w *world, effect bool) {
		scarce := share.NewPool(1)
		var finished atomic.Int32
		w.useTool(0, true, tool.Tool{Effect: effect, Run: func(ctx context.Context, _ tool.Call) (tool.Result, error) {
			release, err := scarce.Take(ctx, 1)
			if err != nil {
				return tool.Result{}, err
			}
			defer release()
			if pause(ctx, 2*s) {
				finished.Add(1)
			}
			return tool.Result{Text: "worked"}, nil
		}})
		w.start()
		w.crowdBy(places["topics"], 30)
		wait(quiet + s)
		w.expectBystandersAnswered(quiet + 8*s)
		wait(time.Minute)
		equal(w.t, "calls that finished", finished.Load(), 32)
	})
}

func TestLongBurstsRunOnlyAsManyAsFitInMemory(t *testing.T) {
	const chats = 30
	inWorld(t, func(w *world) {
		w.options.Concurrency, w.options.PromptTokens = chats, 200_000
		w.model.on(func(*call) reaction { return reaction{takes: 2 * s, text: "fine"} })
		w.start()
		var events []bot.Event
		for n := range chats {
			events = append(events, w.message(personNumber(n), strings.Repeat("語", 150_000)))
		}
		w.push(events...)
		wait(s + quiet)
		w.expectCalls(7)
		wait(20 * s)
		for n := range chats {
			w.expect(personNumber(n), "fine")
		}
	})
}
