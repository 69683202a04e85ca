package bot_test

import (
	"fmt"
	"path"
	"slices"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/bot/failure"
	"lull/store"
)

const noVoice = "~couldn't send that answer as a voice note"

var uploadForbidden = verdict{err: fmt.Errorf("%w: %w", errRefused, contract.ErrForbiddenKind)}

func TestVoiceFollowsTheChatsChoice(t *testing.T) {
	forEach(t, map[string][]string{
		"auto": {"~a voice note with", "fine", "fine", "<voice fine>"},
		"ON":   {"~every answer", "fine", "<voice fine>", "fine", "<voice fine>"},
		"off":  {"~only in text", "fine", "fine"},
		"loud": {"~/voice auto", "fine", "fine", "<voice fine>"},
	}, func(w *world, want []string) {
		w.onGo()
		w.withStudio().start()
		w.talk("ann", "/voice "+path.Base(w.t.Name()))
		w.talk("ann", "typed")
		wait(time.Minute)
		w.speakTo("spoken")
		wait(time.Minute)
		w.expect("ann", want...)
		w.expectStoredFiles(0)
	})
}

func TestOnlyThePersonsOwnVoiceNoteIsAnsweredByOne(t *testing.T) {
	photo, voice := bot.File{Kind: bot.Photo, Ref: "photo"}, bot.File{Kind: bot.Voice, Ref: "voice"}
	forEach(t, map[string][]bot.File{"forwarded": {voice}, "in reply to a picture": {photo, voice}}, func(w *world, files []bot.File) {
		w.files["photo"], w.files["voice"] = jpeg, "make it blue"
		w.onGo()
		w.withStudio().start()
		m := w.message("ann", "")
		m.Files, m.Forwarded = files, true
		w.push(m)
		wait(time.Minute)
		w.expect("ann", []string{"fine", "<voice fine>"}[:len(files)]...)
	})
}

func TestFailedSpeechIsToldOnceAndCostsNoText(t *testing.T) {
	type fault struct {
		takes time.Duration
		err   error
		full  bool
		tries int
	}
	forEach(t, map[string]fault{
		"refuses":     {err: &failure.Error{Class: failure.Permanent, Summary: "HTTP 400", Detail: "cannot say fine"}, tries: 1},
		"bad key":     {err: &failure.Error{Class: failure.Fatal}, tries: 1},
		"fails":       {err: errDown, tries: 3},
		"unreachable": {err: errOffline, tries: 3},
		"hangs":       {takes: time.Minute, err: errDown, tries: 1},
		"no room":     {full: true, tries: 1},
	}, func(w *world, f fault) {
		st := w.withStudio()
		st.behave(f.takes, f.err)
		if f.full {
			w.leaveNoRoomIn("uploads")
		}
		w.onGo()
		st.start()
		for range 2 {
			w.speakTo("hello")
			wait(quiet + s)
			equal(w.t, "whether the text has come", slices.Contains(w.texts("ann"), "fine"), true)
			wait(70 * s)
		}
		w.expect("ann", "fine", noVoice, "fine")
		equal(w.t, "tries", len(st.done()), 2*f.tries)
		equal(w.t, "log lines that quote the answer", len(w.logged("say fine")), 0)
		w.expectLetters(0)
	})
}

func TestHungSpeechHoldsUpNeitherTextNorFiles(t *testing.T) {
	inWorld(t, func(w *world) {
		st := w.withStudio()
		st.behave(time.Hour, nil)
		w.onGo(sendPlan)
		p := st.start()
		for i := range 10 {
			w.say(fmt.Sprint("p", i), "/voice on")
			w.say(fmt.Sprint("p", i), "hello")
		}
		wait(40 * s)
		for i := range 10 {
			w.talk(fmt.Sprint("p", i), "go")
			w.expectAmong(fmt.Sprint("p", i), "~every answer", "fine", plan, "done")
		}
		equal(t, "recordings at a time", len(st.done()), 4)
		w.operate(func(tx *store.Tx) { equal(t, "chats that are held up", tx.Reports.Delays(time.Minute, "").Held, 0) })
		within(t, "the shutdown", p.stop(), 0, s)

		st.behave(0, nil)
		st.start()
		wait(20 * s)
		w.expectAmong("p0", "~every answer", "fine", plan, "done", "<voice fine>", "<voice done>")
	})
}

func TestStaleAnswerIsNotSpoken(t *testing.T) {
	inWorld(t, func(w *world) {
		st := w.withStudio()
		st.behave(time.Hour, nil)
		w.onGo()
		p := st.start()
		w.speakTo("hello")
		wait(5 * s)
		p.stop()
		wait(time.Hour)
		st.start()
		wait(5 * s)
		w.expect("ann", "fine", noVoice)
	})
}

func TestForbiddenVoiceTurnsItOffOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		st := w.withStudio()
		st.behave(20*s, nil)
		w.judgeUploads(9, uploadForbidden)
		w.onGo()
		st.start()
		for range 3 {
			w.speakTo("hello")
			wait(15 * s)
		}
		wait(time.Minute)
		w.expect("ann", "fine", "fine", "~doesn't take voice notes", "fine")
		equal(t, "recordings", len(st.done()), 1)
		w.expectStoredFiles(0)
	})
}

func TestRecordingIsMadeOnceForAllTries(t *testing.T) {
	inWorld(t, func(w *world) {
		st := w.withStudio()
		w.judgeUploads(2, verdict{err: errDown})
		w.onGo()
		st.start()
		w.speakTo("hello")
		wait(time.Minute)
		w.expect("ann", "fine", "<voice fine>")
		equal(t, "recordings", len(st.done()), 1)
	})
}

func TestVoiceSurvivesAKillAtEachStep(t *testing.T) {
	killAtEachStep(t, func(w *world, arm func()) {
		st := w.withStudio()
		w.canFind = true
		w.onGo()
		st.start()
		wait(s)
		arm()
		w.speakTo("hello")
		st.keepRunning(20 * s)
		w.expect("ann", "fine", "<voice fine>")
		w.expectStoredFiles(0)
	})
}

func TestStopReachesSpeech(t *testing.T) {
	for _, command := range []string{"/stop", "/voice off"} {
		inWorld(t, func(w *world) {
			st := w.withStudio()
			st.behave(20*s, nil)
			w.onGo()
			st.start()
			w.speakTo("hello")
			wait(15 * s)
			w.speakTo("again")
			wait(5 * s)
			w.say("ann", command)
			wait(time.Minute)
			equal(t, "recordings", len(st.done()), 1)
			equal(t, "whether the one begun has come", slices.Contains(w.texts("ann"), "<voice fine>"), command != "/stop")
			w.expectStoredFiles(0)
		})
	}
}
