package bot_test

import (
	"context"
	"image"
	jpegcodec "image/jpeg"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/bot/failure"
)

var jpeg = func() string {
	var content strings.Builder
	_ = jpegcodec.Encode(&content, image.NewGray(image.Rect(0, 0, 8, 8)), nil) // a builder takes anything
	return content.String()
}()

type transcriber struct{ err error }

func (t transcriber) Transcribe(_ context.Context, _ string, audio []byte) (string, error) {
	return string(audio), t.err
}

func (w *world) sendFile(file bot.File, content string) bot.Message {
	m := w.message("ann", "")
	file.Ref = m.ID
	if m.Files = []bot.File{file}; content != "missing" {
		w.files[file.Ref] = content
	}
	w.push(m)
	return m
}

func TestFiles(t *testing.T) {
	document, voice := bot.File{Kind: bot.Document, Name: "a.txt"}, bot.File{Kind: bot.Voice}
	for name, tc := range map[string]struct {
		file        bot.File
		content     string
		transcriber contract.Transcriber
		read, note  string
		images      int
	}{
		"photo":                {file: bot.File{Kind: bot.Photo}, content: jpeg, images: 1},
		"photo sent as a file": {file: document, content: jpeg, images: 1},
		"text":                 {file: document, content: "é\nb", read: "\né\nb\n"},
		"text from Windows":    {file: document, content: "\xef\xbb\xbfé\r\nb", read: "\né\nb\n"},
		"UTF-16":               {file: document, content: "\xff\xfe\xe9\x00\r\x00\n\x00b\x00", read: "\né\nb\n"},
		"Latin-1":              {file: document, content: "caf\xe9", read: "saved as UTF-8]\ncafé", note: "Windows-1252"},
		"broken PDF":           {file: document, content: "%PDF-1.4", note: "couldn't read"},
		"a long text":          {file: document, content: strings.Repeat("x", 300<<10), read: "the file goes on"},
		"too large":            {file: document, content: strings.Repeat("x", 1<<20+1), note: "limit is 1 MB"},
		"said to be too large": {file: bot.File{Kind: bot.Photo, Size: 2 << 20}, content: "missing", note: "too large"},
		"failed download":      {file: document, content: "missing", note: "download failed"},
		"video":                {file: bot.File{Kind: bot.Video}, note: "videos"},
		"voice":                {file: voice, content: "hello", transcriber: transcriber{}, read: "[voice note] hello"},
		"silence":              {file: voice, transcriber: transcriber{}, note: "no words"},
		"no transcriber":       {file: voice, content: "hello", note: "isn't set up"},
		"transcriber down":     {file: voice, content: "hello", transcriber: transcriber{errDown}, note: "transcription failed"},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.options.Transcriber, w.options.Limits.FileBytes = tc.transcriber, 1<<20
				w.model.on(func(*call) reaction { return reaction{text: "fine"} })
				w.sendFile(tc.file, tc.content)
				w.say("ann", "and this")
				w.start()
				wait(10 * s)
				if tc.note == "" {
					w.expect("ann", "fine")
				} else {
					w.expect("ann", "~"+tc.note, "fine")
				}
				equal(t, "images", len(w.model.last().Turns[0].Images), tc.images)
				w.talk("ann", "what did it say?")
				if got := w.model.last().Turns[0].Text; !strings.Contains(got, tc.read) || !strings.Contains(got+"\n", "and this\n") {
					t.Errorf("the history has %q", got)
				}
			})
		})
	}
}

func TestAFileThatIsCutAndInACodePageGetsBothNotes(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.on(func(*call) reaction { return reaction{text: "fine"} })
		w.sendFile(bot.File{Kind: bot.Document, Name: "a.csv"}, strings.Repeat("\xcc\xee\xeb\xee\xea\xee;120\r\n", 500_000))
		w.start()
		wait(10 * s)
		w.expect("ann", "~on its own.\nThe file “a.csv” isn't saved as UTF-8.", "fine")
		prompt := w.model.last().Turns[0].Text
		if !strings.Contains(prompt, "read as Windows-1252") || !strings.Contains(prompt, "not all of the file was read") {
			t.Errorf("the model got %.200q", prompt)
		}
	})
}

func TestBurstWithNothingReadableCostsNoCall(t *testing.T) {
	inWorld(t, func(w *world) {
		w.sendFile(bot.File{Kind: bot.Video}, "")
		w.sendFile(bot.File{Kind: bot.Video}, "")
		w.start()
		wait(time.Minute)
		w.expect("ann", "I couldn't read your video: I can't watch videos.")
		w.expectCalls(0)
	})
}

func TestModelWithoutVisionStillAnswersTheText(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.failsFirst(1, &failure.Error{Class: failure.Adjust, Remedy: failure.DropImages})
		w.sendFile(bot.File{Kind: bot.Photo}, jpeg)
		w.say("ann", "what is this?")
		w.start()
		wait(time.Minute)
		w.expect("ann", "~couldn't look at your picture", "~what is this?")
		equal(t, "images", len(w.expectCalls(2)[1].Turns[0].Images), 0)
	})
}

func TestFileIsFetchedAgainAfterAnOutageButNotForAReplay(t *testing.T) {
	inWorld(t, func(w *world) {
		var fetches atomic.Int64
		w.onFetch = func() error { return map[int64]error{1: errOffline, 2: errDown}[fetches.Add(1)] }
		w.model.failsFirst(1, errRefused)
		w.sendFile(bot.File{Kind: bot.Photo}, jpeg)
		w.start()
		wait(time.Minute)
		equal(t, "the payload", w.expectLetters(1)[0].Text(), "ann: [photo]")
		w.talk("ann", "/retry")
		w.expect("ann", "~/retry", "re: [a picture]")
		equal(t, "images", len(w.model.last().Turns[0].Images), 1)
		equal(t, "fetches", fetches.Load(), 3)
	})
}

func TestRetryAfterAFailedDownloadIsAboutThatFile(t *testing.T) {
	inWorld(t, func(w *world) {
		var fetches atomic.Int64
		w.onFetch = func() error { return map[int64]error{1: errRefused}[fetches.Add(1)] }
		w.files["2"] = jpeg
		w.start()
		w.talk("ann", "a")
		w.sendFile(bot.File{Kind: bot.Photo}, "missing")
		wait(time.Minute)
		w.talk("ann", "/retry")
		w.expect("ann", "re: a", "~download failed", "re: [a picture]")

		w.sendFile(bot.File{Kind: bot.Video}, "missing")
		wait(time.Minute)
		w.talk("ann", "b")
		w.talk("ann", "c")
		equal(t, "the prompt", w.model.last().talk(), "a\nre: a\n[a picture]\nre: [a picture]\nb\nre: b\nc")
	})
}
