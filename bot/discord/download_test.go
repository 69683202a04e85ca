package discord

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/failure"
	fake "lull/internal/testkit/fakediscord"
)

// hosted returns a file, of unknown size, whose download a handler serves.
func (h *harness) hosted(serve http.HandlerFunc) bot.File {
	host := httptest.NewServer(serve)
	h.t.Cleanup(host.Close)
	id := h.server.Write(fake.DM, fake.Object{"attachments": []fake.Object{{"id": "1", "url": host.URL}}})
	return bot.File{Ref: fake.DM + "/messages/" + id + "/1"}
}

func TestStreamRefusesAKnownSizeWithoutAsking(t *testing.T) {
	h := newHarness(t)
	if err := h.platform.Stream(t.Context(), bot.File{Ref: "1/messages/2/3", Size: 11}, 10, io.Discard); !errors.Is(err, bot.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	h.expectRequests(fake.MessageRoute, 0)
}

func TestStreamEndsAnEndlessFileAtTheLimit(t *testing.T) {
	const limit = 100_000
	h := newHarness(t)
	file := h.hosted(func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			_, _ = w.Write(make([]byte, 1024))
		}
	})
	var got bytes.Buffer
	if err := h.platform.Stream(t.Context(), file, limit, &got); !errors.Is(err, bot.ErrTooLarge) || got.Len() > limit {
		t.Errorf("got %v after %d bytes", err, got.Len())
	}
}

func TestStalledDownloadEnds(t *testing.T) {
	for _, start := range []string{"", "the start"} {
		t.Run(start, func(t *testing.T) {
			h := newHarness(t)
			h.platform.stallLimit = 100 * time.Millisecond
			file := h.hosted(func(w http.ResponseWriter, r *http.Request) {
				if start != "" {
					_, _ = io.WriteString(w, start)
					_ = http.NewResponseController(w).Flush()
				}
				<-r.Context().Done()
			})
			err := h.platform.Stream(t.Context(), file, 100, io.Discard)
			if summary := expectClass(t, err, failure.Retryable).Summary; !strings.Contains(summary, "stalled") {
				t.Errorf("%q does not name the cause", summary)
			}
		})
	}
}

func TestStreamPassesOnItsWritersError(t *testing.T) {
	h := newHarness(t)
	file := h.hosted(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "content") })
	reader, full := io.Pipe()
	_ = reader.CloseWithError(os.ErrPermission)
	if err := h.platform.Stream(t.Context(), file, 100, full); !errors.Is(err, os.ErrPermission) {
		t.Errorf("got %v", err)
	}
}
