package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/failure"
)

func document(chat bot.Chat, key string, size int64) bot.Outgoing {
	return bot.Outgoing{Chat: chat, Key: key, File: &bot.Upload{Kind: bot.Document, Name: "my plan.csv", Data: make([]byte, size)}}
}

func checkUpload(t *testing.T, h Harness) {
	uploader, uploads := need[bot.Uploader](t, h.Platform()), need[Uploads](t, h)
	chat := bot.Chat{ID: h.Platform().PrivateChat("1")}
	for _, file := range []bot.Upload{
		{Kind: bot.Photo, Name: "fox.png", MediaType: "image/png"},
		{Kind: bot.Voice, Name: "voice.ogg", MediaType: "audio/ogg; codecs=opus", Length: 3 * time.Second},
		{Kind: bot.Document, Name: "../Größe.csv", MediaType: "text/csv\r\n\r\nmore"},
	} {
		file.Data = bytes.Repeat([]byte("\x00\xff\r\n--"), 10_000)
		id, err := uploader.Upload(t.Context(), bot.Outgoing{Chat: chat, Key: string(file.Kind), File: &file})
		if err != nil {
			t.Fatal(err)
		}
		got := uploads.Uploaded(id)
		stem, extension, _ := strings.Cut(path.Base(file.Name), ".")
		named := strings.HasPrefix(got.Name, stem) && strings.HasSuffix(got.Name, "."+extension)
		if got.Kind != file.Kind || got.Length != file.Length || !named || !bytes.Equal(got.Data, file.Data) {
			t.Errorf("%s arrived as the %s %q, of %d bytes and %v", file.Name, got.Kind, got.Name, len(got.Data), got.Length)
		}
	}
}

func checkUploadVerdicts(t *testing.T, h Harness) {
	uploader, uploads := need[bot.Uploader](t, h.Platform()), need[Uploads](t, h)
	chat := openChat(t, h).Chat
	fail := func(fault Fault) func() { return func() { uploads.FailNextUpload(fault) } }
	const overAnyBuffer = 10 << 20
	for n, verdict := range []struct {
		prepare func()
		size    int64
		class   failure.Class
		reason  error
		posts   int
	}{
		{func() {}, 0, failure.Permanent, nil, 0},
		{func() {}, uploader.UploadLimit(bot.Document) + 1, failure.Permanent, bot.ErrTooLarge, 0},
		{uploads.CutNextUpload, overAnyBuffer, failure.Retryable, nil, 0},
		{fail(AcceptThenHangUp), 1, failure.Unsure, nil, 1},
		{fail(BadGateway), 1, failure.Unsure, nil, 0},
		{fail(Refused), 1, failure.Permanent, nil, 0},
		{fail(TooLarge), 1, failure.Permanent, bot.ErrTooLarge, 0},
		{fail(NoFilesHere), 1, failure.Permanent, bot.ErrForbiddenKind, 0},
		{fail(RateLimited), 1, failure.NotYet, nil, 0},
	} {
		before := len(h.Posts())
		verdict.prepare()
		_, err := uploader.Upload(t.Context(), document(chat, fmt.Sprint("try", n), verdict.size))
		_ = expectClass(t, h, err, verdict.class)
		for _, reason := range []error{bot.ErrTooLarge, bot.ErrForbiddenKind} {
			if errors.Is(err, reason) != errors.Is(verdict.reason, reason) {
				t.Errorf("%v: the reason should be %v", err, verdict.reason)
			}
		}
		if posts := len(h.Posts()) - before; posts != verdict.posts {
			t.Errorf("%v: posted %d times, want %d", err, posts, verdict.posts)
		}
	}
}

// checkUploadFinder gives Find no known ID, and a twin with the same name and content.
func checkUploadFinder(t *testing.T, h Harness) {
	finder, uploader, uploads := need[bot.Finder](t, h.Platform()), need[bot.Uploader](t, h.Platform()), need[Uploads](t, h)
	asked := openChat(t, h)
	twinID, err := uploader.Upload(t.Context(), document(asked.Chat, "twin", 1))
	if err != nil {
		t.Fatal(err)
	}
	out := document(asked.Chat, "unsure", 1)
	for _, fault := range []Fault{BadGateway, AcceptThenHangUp} {
		uploads.FailNextUpload(fault)
		_, err := uploader.Upload(t.Context(), out)
		_ = expectClass(t, h, err, failure.Unsure)
		id, err := finder.Find(t.Context(), out, asked.ID, nil)
		if posted := fault == AcceptThenHangUp; err != nil || id == twinID || (id != "") != posted {
			t.Errorf("Find returned %q, %v beside the twin %q; posted: %t", id, err, twinID, posted)
		}
	}
	if id, err := finder.Find(t.Context(), outgoing(asked.Chat, "\u200b"), asked.ID, nil); id != "" || err != nil {
		t.Errorf("Find returned %q, %v for a text that was never sent", id, err)
	}
}
