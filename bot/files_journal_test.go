package bot_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/failure"
	"lull/store"
)

type countingTranscriber struct {
	atomic.Int64
	takes time.Duration
}

func (t *countingTranscriber) Transcribe(ctx context.Context, _ string, audio []byte) (string, error) {
	t.Add(1)
	pause(ctx, t.takes)
	return string(audio), ctx.Err()
}

func (w *world) countTranscriptions(takes time.Duration) *countingTranscriber {
	counter := &countingTranscriber{takes: takes}
	w.options.Transcriber = counter
	return counter
}

func TestRecordingIsTranscribedOnceWhateverBecomesOfItsTurn(t *testing.T) {
	for name, words := range map[string]string{"speech": "hello", "silence": " "} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				heard := w.countTranscriptions(2 * s)
				w.rules.Window.MaxWait, w.rules.MaxRestarts = time.Hour, 9
				w.model.on(func(c *call) reaction {
					slow := reaction{takes: time.Hour}
					return map[int]reaction{1: {err: errDown}, 2: slow, 3: slow, 4: {err: errRefused}, 5: {err: errRefused}}[c.n]
				})
				awaitCall := func(n int) {
					for tries := 0; len(w.model.history()) < n && tries < 100; tries++ {
						wait(s)
					}
					w.expectCalls(n)
				}
				voice := w.sendFile(bot.File{Kind: bot.Voice}, words)
				p := w.start()
				wait(quiet + s)
				w.say("ann", "and this") // while it is being transcribed
				awaitCall(2)
				w.edit(voice, "a caption")
				awaitCall(3)
				p.kill()
				w.start()
				awaitCall(4)
				w.talk("ann", "/retry")
				letter := w.expectLetters(1)[0]
				w.operate(func(tx *store.Tx) { equal(t, "the replay's fault", tx.Letters.Replay(letter.ID), nil) })
				awaitCall(6)
				w.talk("ann", "/retry")
				awaitCall(7)
				w.expectInPrompt(map[string]string{"speech": "[voice note] hello", "silence": "could not be read"}[name], 1)
				equal(t, "transcriptions", heard.Load(), 1)
			})
		})
	}
}

func TestCrossedBurstIsNotTranscribedAgain(t *testing.T) {
	inWorld(t, func(w *world) {
		heard := w.countTranscriptions(0)
		w.canRemove = true
		w.sendFile(bot.File{Kind: bot.Voice}, "hello")
		w.start()
		wait(quiet + 500*ms)
		w.talk("ann", "and this")
		w.expectShown("ann", "re: [voice note] hello+and this")
		equal(t, "transcriptions", heard.Load(), 1)
	})
}

func TestNotesOnFilesAreNotRepeatedWhenTheirReplyIsReplaced(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.model.on(func(c *call) reaction {
			if c.pictures() > 0 {
				return reaction{err: &failure.Error{Class: failure.Adjust, Remedy: failure.DropImages}}
			}
			return reaction{}
		})
		w.say("ann", "look")
		w.sendFile(bot.File{Kind: bot.Video}, "")
		w.sendFile(bot.File{Kind: bot.Photo}, jpeg)
		w.start()
		wait(quiet + 500*ms)
		w.talk("ann", "and this")
		w.expectShown("ann", "~videos.\nI couldn't look at your picture", "~and this")
	})
}

func TestFileThatABurstHoldsTwiceIsReadOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		heard := w.countTranscriptions(0)
		quoting := w.message("ann", "what about these?")
		quoting.Files = slices.Concat(w.sendFile(bot.File{Kind: bot.Voice}, "hello").Files, w.sendFile(bot.File{Kind: bot.Photo}, jpeg).Files)
		w.push(quoting)
		w.start()
		wait(10 * s)
		equal(t, "transcriptions", heard.Load(), 1)
		equal(t, "pictures", w.model.last().pictures(), 1)
	})
}

func (c *call) pictures() (n int) {
	for _, turn := range c.Turns {
		n += len(turn.Images)
	}
	return n
}

func TestPicturesStayInViewForExactlyThreeMoreTurns(t *testing.T) {
	for _, album := range []int{1, 6} { // the larger one is more than the prompt's budget
		inWorld(t, func(w *world) {
			w.withHousehold()
			w.onGo("look")
			p := w.start()
			w.talk("ann", "my homework follows")
			for range album {
				w.sendFile(bot.File{Kind: bot.Photo}, jpeg)
			}
			wait(10 * s)
			w.expectInPrompt("my homework follows", 1)
			p.stop()
			w.start()
			var seen []int
			for _, text := range []string{"/usage", "number 4?", "/retry", "go", "number 5?", "number 6?"} {
				w.talk("ann", text)
				seen = append(seen, w.lastReplyCall().pictures()/album)
			}
			equal(t, "the album's being in view", fmt.Sprint(seen), "[1 1 1 1 1 0]")
		})
	}
}

func TestDocumentThatDoesNotFitIsCutAndStaysAsItWasRead(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.onGo()
		w.sendFile(bot.File{Kind: bot.Document, Name: "long.txt"}, strings.Repeat("a line of the lease\n", 5000))
		w.sendFile(bot.File{Kind: bot.Document, Name: "short.txt"}, "the rent is 700")
		w.start()
		wait(10 * s)
		w.expect("ann", "fine")
		first := w.model.last()
		kept, _, _ := strings.Cut(first.flat(), "[more of the beginning")
		w.expectInPrompt("the rent is 700", 1)
		w.expectInPrompt("the file goes on", 1)
		equal(t, "the prompt's fitting", len(first.flat()) <= 3072*3, true)
		for range 6 {
			w.talk("ann", "and what else?")
			equal(t, "the document's staying", strings.HasPrefix(w.model.last().flat(), kept), true)
		}
		equal(t, "posts", len(w.texts("ann")), 7)
	})
}

func TestRecordingIsNotTranscribedAgainForAnEditOrADeletionBesideIt(t *testing.T) {
	for name, change := range map[string]func(w *world, voice, text bot.Message){
		"a new caption, and a new reference to the same file": func(w *world, voice, _ bot.Message) {
			voice.Files = []bot.File{{Kind: bot.Voice, Ref: "again", Size: 5}}
			w.edit(voice, "caption")
		},
		"a deletion": func(w *world, _, text bot.Message) { w.push(bot.Deletion{Chat: text.Chat, ID: text.ID}) },
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				heard := w.countTranscriptions(0)
				w.files["again"] = "hello"
				w.model.takes(5 * s)
				voice := w.sendFile(bot.File{Kind: bot.Voice, Size: 5}, "hello")
				w.start()
				change(w, voice, w.talk("ann", "oops"))
				wait(time.Minute)
				w.expectLast("ann", "~[voice note] hello")
				equal(t, "transcriptions", heard.Load(), 1)
			})
		})
	}
}
