package admin

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"lull/bot"
	"lull/store"
)

const (
	lettersShown = 25
	pendingShown = 8
	textShown    = 4000 // characters of one payload or error
	lateSeconds  = 300  // a healthy Pi with a local model can take minutes
)

var (
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// view is what the page shows.
type view struct {
	store.Status
	Version     string
	Now         time.Time
	Outcome     string
	Platforms   []bot.PlatformStatus
	Activity    []store.Activity
	Pending     []store.Pending
	MorePending bool
	Letters     []store.DeadLetter
}

func (s server) page(w http.ResponseWriter, r *http.Request) {
	v := view{Version: s.Version, Platforms: s.Stats().Platforms, Outcome: wordOutcome(r.URL.Query())}
	if err := s.Store.View(func(tx *store.Tx) {
		v.Now, v.Status, v.Activity = tx.Now(), tx.Status(), tx.Activity(24)
		v.Pending, v.Letters = tx.Pending(pendingShown+1), tx.DeadLetters(lettersShown)
	}); err != nil {
		databaseFailed(w, err)
		return
	}
	if v.MorePending = len(v.Pending) > pendingShown; v.MorePending {
		v.Pending = v.Pending[:pendingShown]
	}
	slices.Reverse(v.Letters)

	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", fmt.Sprintf("%s; connect-src 'self'; img-src data:; style-src %s; script-src %s",
		securityPolicy, hashSource(pageStyle), hashSource(pageScript)))
	if err := v.layout().Render(w); err != nil {
		s.Log.Debug("the status page was cut short", "error", err)
		panic(http.ErrAbortHandler) // half a page must not pass for a whole one
	}
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// verdict is the line that one glance reads. Its tone is a class in the style sheet.
type verdict struct{ Tone, Headline, Detail string }

// verdict names the worst thing that is so.
func (v view) verdict() verdict {
	var down, connecting []string
	for _, p := range v.Platforms {
		if p.State == bot.Connecting {
			connecting = append(connecting, title(p.Platform))
		} else if !p.State.Ready() {
			down = append(down, title(p.Platform))
		}
	}
	switch {
	case len(down) > 0:
		return verdict{"bad", "Cut off from " + strings.Join(down, " and "), "Work in hand is kept until the connection is back."}
	case v.OldestWaitingSeconds > lateSeconds:
		return verdict{"bad", "Replies are late", "A message has waited " + roughly(v.OldestWaitingSeconds) + " for its answer."}
	case v.OldestUnsentSeconds > lateSeconds:
		return verdict{"bad", "Replies are stuck", "A reply has waited " + roughly(v.OldestUnsentSeconds) + " to be sent."}
	case v.DeadLetters > 0:
		return verdict{"warn", count(v.DeadLetters, "dead letter") + " to look at", "lull gave up on some work. Replay or drop it below."}
	case len(v.Pending) > 0 && v.Pending[0].Failures > 0, v.RetryingTurns > 0:
		return verdict{"warn", "Trying again", "Some work failed, and lull is retrying it."}
	case len(connecting) > 0:
		return verdict{"warn", "Connecting to " + strings.Join(connecting, " and "), "This should take only a moment."}
	}
	return verdict{"good", "All is well", "lull is listening, and nothing needs you."}
}
