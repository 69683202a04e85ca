package e2e

import (
	"flag"
	"fmt"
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
	w := newWorld(t).withTelegram().withDiscord().with(settings{"log.level": "info", "limits.task_interval": "1s"})
	w.model.Respond(soakReply)
	kinds := w.soakBursts(t)
	lull := w.start()

	posts := 0 // that each platform owes
	send := func(chat int, burst soakBurst) {
		w.telegram.Deliver(faketelegram.Message{Chat: int64(1 + chat%chats), Text: burst.text, Extra: burst.onTelegram})
		w.discord.Write(fakediscord.DM, fakediscord.Object{"content": burst.text, "attachments": burst.onDiscord})
		posts += burst.posts
		w.telegram.AwaitPosts(posts)
		w.discord.Posts(posts)
	}
	send(0, soakBurst{text: "/task every 2s " + quietTask, posts: 1})

	var resident, private []float64
	rounds, pace, began := 0, time.NewTicker(300*time.Millisecond), time.Now()
	defer pace.Stop()
	for ; len(resident) < samples; rounds++ {
		for i, burst := range kinds {
			<-pace.C
			send(rounds*(len(kinds)+1)+i, burst) // in time each chat gets each kind
			if len(resident) < samples && time.Since(began) > *soak*time.Duration(len(resident)+1)/samples {
				resident = append(resident, lull.residentMiB())
				private = append(private, lull.privateMiB())
			}
		}
	}
	lull.stop()

	seen := w.countSoak()
	t.Logf("%d posts; %v; resident MiB: %.1f; private MiB: %.1f", 2*posts, seen, resident, private)
	if got := len(w.telegram.Posts()) + len(w.discord.Posts(0)); got != 2*posts {
		t.Errorf("%d posts, want %d", got, 2*posts)
	}
	for _, kind := range []string{"photos", "documents", "tasks", "uploads"} {
		if seen[kind] != 2*rounds {
			t.Errorf("%d %s, want %d", seen[kind], kind, 2*rounds)
		}
	}
	if dueTimes := 2 * int(time.Since(began)/(2*time.Second)); seen["silent runs"] < dueTimes/2 {
		t.Errorf("%d silent runs for %d due times", seen["silent runs"], dueTimes)
	}
	if early, late := slices.Max(resident[:samples/4]), slices.Max(resident[samples*3/4:]); late > early*1.15 {
		t.Errorf("memory grew from %.1f to %.1f MiB", early, late)
	}
}

// The words by which the model tells the bursts apart.
const (
	quietTask    = "look for news"
	speakingTask = "send the weather"
	fileWish     = "send that as a file"
	documentWish = "what does the manual say?"
	documentLine = "The boiler is serviced in the spring, and its filter is changed in the autumn.\n"
)

// soakBurst is a message in the form of each platform, with the number of posts that it leads to.
type soakBurst struct {
	text       string
	onTelegram string
	onDiscord  []fakediscord.Object
	posts      int
}

// soakBursts returns one round of ten.
func (w *world) soakBursts(t *testing.T) []soakBurst {
	photo, manual := noisyPhoto(t), strings.Repeat(documentLine, 2500)
	w.telegram.AddFile("photo", []byte(photo))
	w.telegram.AddFile("manual", []byte(manual))
	plain := soakBurst{text: "what about this?", posts: 1}
	return append(slices.Repeat([]soakBurst{plain}, 6),
		soakBurst{
			text: plain.text, posts: 1, onTelegram: `"photo": [{"file_id": "photo", "width": 1280, "height": 960}]`,
			onDiscord: []fakediscord.Object{w.discord.Attachment("photo.jpg", "image/jpeg", photo)},
		},
		soakBurst{
			text: documentWish, posts: 1, onTelegram: `"document": {"file_id": "manual", "file_name": "manual.txt", "mime_type": "text/plain"}`,
			onDiscord: []fakediscord.Object{w.discord.Attachment("manual.txt", "text/plain", manual)},
		},
		soakBurst{text: "/task 1s " + speakingTask, posts: 2},
		soakBurst{text: fileWish, posts: 2})
}

// asks reports whether a call is the first for a burst with these words. One for a summary has no tools.
func asks(c fakemodel.Call, words string) bool {
	return len(c.Tools) > 0 && strings.Contains(c.Last(), words)
}

func soakReply(c fakemodel.Call) fakemodel.Reply {
	switch {
	case asks(c, quietTask):
		return fakemodel.Reply{Text: "[silent]"}
	case asks(c, fileWish):
		return fakemodel.Use("send_file", fmt.Sprintf(`{"name": "notes.txt", "content": %q}`, strings.Repeat("A line of notes.\n", 2000)))
	}
	return fakemodel.Reply{Text: strings.Repeat("Some **bold** words, `code` and a [link](https://example.com).\n\n", 8)}
}

// countSoak goes by what the model and the platforms were given.
func (w *world) countSoak() map[string]int {
	seen := map[string]int{}
	for _, c := range w.model.Calls() {
		switch {
		case c.Messages[len(c.Messages)-1].Images != nil:
			seen["photos"]++
		case asks(c, documentWish) && asks(c, documentLine):
			seen["documents"]++
		case asks(c, speakingTask):
			seen["tasks"]++
		case asks(c, quietTask):
			seen["silent runs"]++
		}
	}
	for _, post := range w.telegram.Posts() {
		seen["uploads"] += min(len(post.File.Data), 1)
	}
	for _, post := range w.discord.Posts(0) {
		seen["uploads"] += min(len(w.discord.Uploaded(post.ID).Data), 1)
	}
	return seen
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
