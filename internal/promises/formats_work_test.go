package promises

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot"
	"lull/internal/testkit/deadletters"
	"lull/internal/tool"
	"lull/store"
)

// world is a running bot's surroundings.
type world struct {
	*service
	db    *store.Store
	inbox bot.Inbox
	lamp  lamp
}

// start runs a bot on the fixture until the test ends.
func (f fixture) start(t *testing.T) *world {
	w := &world{db: f.open(t, time.Now), service: &service{inbox: make(chan bot.Inbox, 1), posts: chats{}}}
	b := bot.New(bot.Options{
		Store: w.db, Attachments: []bot.Attachment{{Platform: w.service, Allow: []string{"everyone"}}},
		Model: parrot{}, Choices: []bot.Model{historian{}}, Transcriber: parrot{},
		Tools:         &tool.Kit{Memory: true, Sources: []tool.Source{&w.lamp}, MaxSteps: 5, Timeout: time.Minute},
		RetrySchedule: slices.Repeat([]time.Duration{time.Second}, 5), Log: slog.New(slog.DiscardHandler),
	})
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { equal(t, "the result of Run", b.Run(ctx), nil) })
	t.Cleanup(running.Wait)
	t.Cleanup(stop)
	w.inbox = <-w.service.inbox
	return w
}

func (w *world) say(t *testing.T, person, id, text string) {
	must(t, w.inbox.Receive(bot.Message{Chat: bot.Chat{ID: person}, Author: person, ID: id, Text: text, Sent: time.Now()}))
}

func TestFormatsFinishTheirWork(t *testing.T) {
	eachFixture(t, func(t *testing.T, f fixture) { synctest.Test(t, f.finishWork) })
}

func (f fixture) finishWork(t *testing.T) {
	soon, afterWaits, afterReplay := chats{}, chats{}, chats{}
	for _, layer := range f.layers() {
		maps.Copy(soon, layer.soon)
		maps.Copy(afterWaits, layer.afterWaits)
		maps.Copy(afterReplay, layer.afterReplay)
	}
	time.Sleep(time.Until(afterTheCrash))
	w := f.start(t)
	w.expectAfter(t, time.Minute, soon)
	w.expectAfter(t, 3*time.Minute, afterWaits) // those that the release had set still hold

	must(t, w.db.Update(func(tx *store.Tx) {
		deadletters.ReplayAll(tx, store.KindSend)
		deadletters.ReplayAll(tx, store.KindTurn)
	}))
	w.expectAfter(t, time.Minute, afterReplay)

	for _, layer := range f.layers() {
		layer.goOn(t, w)
	}
	must(t, w.db.View(func(tx *store.Tx) {
		equal(t, "work is left", tx.Accounts.HasWork(account), false)
		equal(t, "dead letters", tx.Reports.Status().DeadLetters, f.totals.unreadableEvents)
	}))
}
