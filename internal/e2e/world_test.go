//go:build unix

package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lull/internal/testkit/fakediscord"
	"lull/internal/testkit/fakemodel"
	"lull/internal/testkit/faketelegram"
)

// person is who writes on Telegram.
const person = 42

// never holds a model call until lull hangs up.
var never = make(chan struct{})

// settings are configuration keys and their values. A value in braces is a section, in JSON.
type settings map[string]string

func (s settings) save(t testing.TB, path string) {
	t.Helper()
	values := map[string]json.RawMessage{}
	for key, value := range s {
		values[key] = json.RawMessage(value)
		if !strings.HasPrefix(value, "{") {
			values[key], _ = json.Marshal(value) // a string cannot fail
		}
	}
	source, err := json.Marshal(values)
	if err == nil {
		err = os.WriteFile(path, source, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// world is a home folder and the fakes, which outlast each lull that runs in it.
type world struct {
	t           testing.TB
	home        string
	settings    settings
	environment []string
	model       *fakemodel.Server
	telegram    *faketelegram.Server
	discord     *fakediscord.Server
}

// newWorld makes the test parallel.
func newWorld(t *testing.T) *world {
	t.Parallel()
	return worldFor(t).with(settings{"debounce.crossed": "keep"}) // tests write again faster than a person could read
}

func worldFor(t testing.TB) *world {
	w := &world{t: t, home: t.TempDir(), model: fakemodel.Start(t)}
	w.environment = []string{"HOME=" + w.home}
	w.settings = settings{
		"model.base_url": w.model.URL, "admin.listen": "", "log.level": "debug",
		"debounce.quiet": "100ms", "debounce.max_wait": "1h", "lease.ttl": "3s",
	}
	return w
}

func (w *world) with(changes settings) *world {
	maps.Copy(w.settings, changes)
	return w
}

func (w *world) withTelegram() *world {
	w.telegram = faketelegram.New(w.t)
	return w.with(settings{
		"telegram.token": faketelegram.Token, "telegram.api_url": w.telegram.URL, "telegram.allow": "everyone", "telegram.send_rate": "0",
	})
}

func (w *world) withDiscord() *world {
	w.discord = fakediscord.New(w.t)
	return w.with(settings{"discord.token": fakediscord.Token, "discord.api_url": w.discord.URL, "discord.allow": "everyone"})
}

// command starts a lull command with the settings as they are now.
func (w *world) command(arguments ...string) *process {
	w.t.Helper()
	path := filepath.Join(w.t.TempDir(), "lull.yaml")
	w.settings.save(w.t, path)
	return launch(w.t, w.environment, append(arguments, "--config", path)...)
}

// start runs lull, and returns once it listens on each platform.
func (w *world) start() *process {
	w.t.Helper()
	p := w.command("run")
	for _, platform := range []string{"telegram", "discord"} {
		if w.settings[platform+".token"] != "" {
			p.awaitLog("msg=listening platform=" + platform)
		}
	}
	return p
}

// call waits for the model's call n, counted from 0.
func (w *world) call(n int) fakemodel.Call {
	w.t.Helper()
	return await(w.t, "a model call", func() fakemodel.Call { return w.model.Await(n) })
}

// answerOnlyAfter makes the model slower than the person, however slow this machine is.
func (w *world) answerOnlyAfter(lastWord string) {
	w.model.Respond(func(call fakemodel.Call) fakemodel.Reply {
		if strings.HasSuffix(call.Last(), lastWord) {
			return fakemodel.Reply{}
		}
		return fakemodel.Reply{Hold: never}
	})
}

func (w *world) expectCalls(n int) {
	w.t.Helper()
	if got := len(w.model.Calls()); got != n {
		w.t.Errorf("the model was called %d times; want %d", got, n)
	}
}

// chat is a private chat on either platform.
type chat struct {
	t     testing.TB
	say   func(text string)
	posts func(atLeast int) []string
}

func (w *world) telegramChat() chat {
	return chat{w.t, func(text string) { w.telegram.Say(person, text) }, func(n int) (texts []string) {
		for _, post := range w.telegram.AwaitPosts(n) {
			texts = append(texts, post.Text)
		}
		return texts
	}}
}

func (w *world) discordChat() chat {
	return chat{w.t, func(text string) { w.discord.Say(fakediscord.DM, text) }, func(n int) (texts []string) {
		for _, post := range w.discord.Posts(n) {
			texts = append(texts, post.Text)
		}
		return texts
	}}
}

// expect waits for these posts, and accepts no others. Line breaks count as spaces.
func (c chat) expect(want ...string) {
	c.t.Helper()
	if got := c.posts(len(want)); !slices.EqualFunc(got, want, sameWords) {
		c.t.Fatalf("the chat shows %q; want %q", got, want)
	}
}

func sameWords(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

// onEachPlatform runs a test once for Telegram and once for Discord.
func onEachPlatform(t *testing.T, test func(*world, chat)) {
	t.Parallel()
	t.Run("telegram", func(t *testing.T) {
		w := newWorld(t).withTelegram()
		test(w, w.telegramChat())
	})
	t.Run("discord", func(t *testing.T) {
		w := newWorld(t).withDiscord()
		test(w, w.discordChat())
	})
}
