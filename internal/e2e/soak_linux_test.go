package e2e

import (
	"flag"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/internal/testkit/fakediscord"
	"lull/internal/testkit/fakemodel"
	"lull/internal/testkit/faketelegram"
)

var soak = flag.Duration("soak", 0, "how long TestSoak runs")

// TestSoak keeps one process busy on both platforms, and holds its memory to what it was after the first quarter.
func TestSoak(t *testing.T) {
	if *soak == 0 {
		t.Skip("it takes minutes; run it with -soak 20m -timeout 0 -v")
	}
	const chats, samples = 50, 20
	w := newWorld(t).withTelegram().withDiscord().with(settings{"log.level": "info"})
	w.model.Respond(func(fakemodel.Call) fakemodel.Reply {
		return fakemodel.Reply{Text: strings.Repeat("Some **bold** words, `code` and a [link](https://example.com).\n\n", 8)}
	})
	photo := noisyPhoto(t)
	w.telegram.AddFile("photo", []byte(photo))
	attachment := w.discord.Attachment("photo.jpg", "image/jpeg", photo)
	lull := w.start()

	var resident, private []float64
	bursts, pace, began := 0, time.NewTicker(300*time.Millisecond), time.Now()
	defer pace.Stop()
	for ; len(resident) < samples; <-pace.C {
		bursts++
		onTelegram := faketelegram.Message{Chat: int64(1 + bursts%chats), Text: "what about this?"}
		onDiscord := fakediscord.Object{"content": onTelegram.Text}
		if bursts%10 == 0 {
			onTelegram.Extra = `"photo": [{"file_id": "photo", "width": 1280, "height": 960}]`
			onDiscord["attachments"] = []fakediscord.Object{attachment}
		}
		w.telegram.Deliver(onTelegram)
		w.discord.Write(fakediscord.DM, onDiscord)
		w.telegram.AwaitPosts(bursts)
		w.discord.Posts(bursts)
		if time.Since(began) > *soak*time.Duration(len(resident)+1)/samples {
			resident = append(resident, lull.residentMiB())
			private = append(private, lull.privateMiB())
		}
	}
	lull.stop()

	photos := len(slices.DeleteFunc(w.model.Calls(), func(c fakemodel.Call) bool { return c.Messages[len(c.Messages)-1].Images == nil }))
	t.Logf("%d replies, %d photos; resident MiB: %.1f; private MiB: %.1f", 2*bursts, photos, resident, private)
	if posts := len(w.telegram.Posts()) + len(w.discord.Posts(0)); posts != 2*bursts || photos != bursts/10*2 {
		t.Errorf("%d posts and %d photos for %d bursts on each platform", posts, photos, bursts)
	}
	if early, late := slices.Max(resident[:samples/4]), slices.Max(resident[samples*3/4:]); late > early*1.15 {
		t.Errorf("memory grew from %.1f to %.1f MiB", early, late)
	}
}

// noisyPhoto is a JPEG of about 300 KiB.
func noisyPhoto(t *testing.T) string {
	picture := image.NewGray(image.Rect(0, 0, 1024, 768))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix) // it never fails
	var content strings.Builder
	if err := jpeg.Encode(&content, picture, &jpeg.Options{Quality: 50}); err != nil {
		t.Fatal(err)
	}
	return content.String()
}
