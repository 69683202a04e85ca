package admin

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"lull/internal/health"
	"lull/store"
)

const (
	lettersShown = 10   // on a page
	rowsShown    = 8    // in each of the other lists
	textShown    = 4000 // characters of one text in a letter, unless all of it is asked for
	hoursShown   = 24
)

var (
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// address is what a link asks of the page. It holds only numbers, so a link cannot put its own words there.
type address struct {
	page  int64 // of dead letters, from 1
	whole int64 // the letter whose texts are not cut
	subject
}

func readAddress(query url.Values) address {
	number := func(name string) int64 {
		n, _ := strconv.ParseInt(query.Get(name), 10, 64) // what is no number asks for nothing
		return max(n, 0)
	}
	return address{page: number("page"), whole: number("whole"), subject: subject{letter: number("letter"), through: number("through")}}
}

func (a address) query() string {
	query := url.Values{}
	for name, n := range map[string]int64{"page": a.page, "whole": a.whole, "letter": a.letter, "through": a.through} {
		if n != 0 {
			query.Set(name, strconv.FormatInt(n, 10))
		}
	}
	return "?" + query.Encode()
}

func (a address) String() string { return "/" + a.query() }

// view is what the page shows.
type view struct {
	store.Status
	health.Facts
	Version  string
	Now      time.Time
	Address  address
	Health   health.Report
	Outcome  outcome
	Activity []store.Activity

	// These two have one more row than is shown, if there are more.
	Pending  []store.Pending
	Spenders []store.Spender

	Letters      []letterView
	NewestLetter int64
	Reminders    []store.Errand
	AllReminders int
	Calls        []store.Errand
}

type letterView struct {
	store.DeadLetter
	Obstacle error // to a replay
}

func (v *view) read(tx *store.Tx) {
	v.Now, v.Status, v.Health = tx.Now(), tx.Status(), health.Assess(tx, v.Facts)
	v.Activity, v.Calls = tx.Activity(hoursShown), tx.RecentCalls(rowsShown)
	v.Pending, v.Spenders = tx.Pending(rowsShown+1), tx.Spenders(0, rowsShown+1)
	v.Reminders, v.AllReminders = tx.NextReminders(rowsShown)

	v.Address.page = max(1, min(v.Address.page, v.lastPage()))
	for _, letter := range tx.LettersAsWritten(v.lettersBefore(), lettersShown) {
		v.Letters = append(v.Letters, letterView{letter, obstacle(tx, v.Rules, letter)})
	}
	for _, newest := range tx.DeadLetters(1) {
		v.NewestLetter = newest.ID
	}
}

func (v *view) lastPage() int64    { return int64(v.DeadLetters+lettersShown-1) / lettersShown }
func (v *view) lettersBefore() int { return int(v.Address.page-1) * lettersShown }

func (s *server) page(w http.ResponseWriter, r *http.Request) {
	v := &view{Version: s.Version, Facts: s.Facts(), Address: readAddress(r.URL.Query())}
	wordOutcome := s.outcomeOf(v.Address.subject, v.Rules)
	if err := s.Store.View(func(tx *store.Tx) {
		v.read(tx)
		v.Outcome = wordOutcome(tx)
	}); err != nil {
		databaseFailed(w, err)
		return
	}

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
