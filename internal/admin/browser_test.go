package admin

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/store"
)

var screenshots = flag.String("screenshots", "", "a `folder` to save pictures of the page in")

func TestPageInBrowser(t *testing.T) {
	b := newBrowser(t)
	run := func(name string, test func(*testing.T, *site)) {
		t.Run(name, func(t *testing.T) {
			b.t, b.faults = t, nil
			test(t, newSite(t, ""))
		})
	}

	run("fits each screen in each scheme", func(t *testing.T, s *site) {
		fillWithExample(s)
		for _, width := range []int{390, 1000} {
			for scheme, background := range map[string]string{"light": "rgb(245, 245, 248)", "dark": "rgb(16, 17, 24)"} {
				b.open(s.URL, width, 800, scheme)
				b.toggleNewestLetter()
				b.want(fmt.Sprintf("getComputedStyle(document.body).backgroundColor === %q", background))
				b.want(fitsWidth)
				if *screenshots != "" {
					picture := b.call("Page.captureScreenshot", `{"captureBeyondViewport":true}`).Result.Data
					check(t, os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s-%d.png", scheme, width)), picture, 0o644))
				}
			}
		}
		if b.faults != nil {
			t.Error(b.faults)
		}
	})

	run("shows markup and long words as text", func(_ *testing.T, s *site) {
		text := "<img src=x><b id=injected>" + strings.Repeat("W", 500)
		s.bury(text, text)
		s.retry(text, text)
		s.setDiscord(bot.Unreachable, text)
		b.open(s.URL, 390, 800, "light")
		b.toggleNewestLetter()
		b.eval("refresh()")
		b.want(`!document.querySelector("img, #injected") && document.querySelector("pre").innerText.includes("<img src=x>")`)
		b.want(fitsWidth)
	})

	run("refreshes around an open letter", func(t *testing.T, s *site) {
		s.bury("first", "HTTP 400")
		b.open(s.URL, 390, 2000, "light") // too tall to scroll, so the browser cannot hide a shift
		b.toggleNewestLetter()
		before := b.centre(".replay")
		s.bury("second", "HTTP 400")
		s.retry("200", "HTTP 503")
		s.setDiscord(bot.Unreachable, "connection refused")
		b.eval("refresh()")
		b.want(`document.querySelector("h1").innerText === "Cut off from Discord" && !byId("behind").hidden`)
		b.want(`document.querySelector("details[open] pre").innerText.includes("first")`)
		if after := b.centre(".replay"); after != before {
			t.Errorf("Replay moved from %s to %s", before, after)
		}
		b.toggleNewestLetter()
		b.eval("refresh()")
		b.want(`document.querySelectorAll("details").length === 2 && byId("behind").hidden`)
		if b.faults != nil {
			t.Error(b.faults)
		}
	})

	run("replays, and drops once confirmed", func(t *testing.T, s *site) {
		s.bury("first", "HTTP 400")
		s.bury("second", "HTTP 400")
		b.open(s.URL, 390, 800, "dark")
		b.toggleNewestLetter()
		b.eval("void (window.confirm = () => false)")
		b.click(".drop")
		b.load(func() { b.click(".replay") })
		b.want(`byId("outcome").innerText.startsWith("Replayed dead letter 2") && location.search === ""`)
		b.toggleNewestLetter()
		b.eval("void (window.confirm = () => true)")
		b.load(func() { b.click(".drop") })
		if status := s.status(); status.DeadLetters != 0 || status.WaitingMessages != 1 {
			t.Errorf("got %+v", status)
		}
	})

	run("says when lull is gone", func(_ *testing.T, s *site) {
		b.open(s.URL, 390, 800, "light")
		b.want(`byId("stale").hidden`)
		s.Close()
		b.eval("refresh()")
		b.want(`byId("stale").checkVisibility()`)
	})
}

const fitsWidth = `[document.documentElement, byId("overview")].every((element) => element.scrollWidth <= element.clientWidth)`

func fillWithExample(s *site) {
	const overloaded = "HTTP 503: the model is overloaded"
	for _, bursts := range []int{7, 9, 12, 15, 13, 10, 6, 3, 1, 0, 0, 0, 0, 1, 3, 7, 11, 9, 8, 12, 14, 10, 8, 5} {
		s.pass(time.Hour)
		s.update(func(tx *store.Tx) {
			for i := range bursts {
				tx.Commit(s.ask(tx, "1001", slices.Repeat([]string{"hello"}, 1+i%3)...), "Hello.")
			}
			tx.Charge(tx.OpenAccount("telegram", "1"), "7", store.Usage{Tokens: int64(bursts) * 1137})
		})
	}
	var turn *store.Turn
	s.update(func(tx *store.Tx) { turn = s.ask(tx, "1002", "quick question", "how long do I boil an egg?") })
	s.update(func(tx *store.Tx) { tx.Retry(turn, store.Setback{Error: overloaded, Counts: true}, time.Hour) })
	s.pass(2 * time.Second)
	s.update(func(tx *store.Tx) { tx.Bury(tx.Claim(turn.Conversation), "HTTP 402: the account has no credit left") })
	s.pass(4 * time.Minute)
	s.retry("1003", overloaded)
	s.pass(12 * time.Second)
	s.update(func(tx *store.Tx) { s.ask(tx, "1001", "hello", "one more thing") })
}
