package bot_test

import (
	"testing"
	"time"

	"lull/bot"
	"lull/bot/failure"
)

// askForLongNotice leads to a notice of several messages, since this service makes one of each paragraph.
func (w *world) askForLongNotice() {
	w.options.SystemPrompt = "one\n\ntwo\n\nthree"
	w.attachment.Owners = []string{"ann"}
	w.start()
	w.say("ann", "/prompt")
}

func TestNoMessageOfALongNoticeIsSentAgainForALaterOne(t *testing.T) {
	forEach(t, map[string]error{
		"429":           &failure.Error{Class: failure.NotYet, RetryAfter: 3 * s},
		"no connection": errOffline,
		"a server down": errDown,
	}, func(w *world, err error) {
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{2: {err: err}, 4: {err: err}}[try] }
		w.askForLongNotice()
		w.say("ann", "a")
		wait(time.Minute)
		w.expect("ann", "~one", "two", "~three", "re: a")
	})
}

func TestLongNoticeGoesOnAfterARestart(t *testing.T) {
	inWorld(t, func(w *world) {
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{2: {err: errDown}}[try] }
		w.askForLongNotice()
		wait(100 * ms)
		w.processes[0].terminate()
		wait(s)
		w.start()
		wait(time.Minute)
		w.expect("ann", "~one", "two", "~three")
	})
}
