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
	"lull/internal/replay"
	"lull/store"
)

const (
	lettersShown = 10   // on a page
	tasksShown   = 10   // likewise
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
	pages
	whole int64 // the letter whose texts are not cut
	subject
}

// pages is the part of an address that outlasts a press.
type pages struct {
	page       int64 // of dead letters, from 1
	taskPage   int64 // likewise
	onlyPaused int64 // unless it is 0, the other tasks are left out
}

// numbers gives each its name in a query.
func (a *address) numbers() map[string]*int64 {
	return map[string]*int64{
		"page": &a.page, "whole": &a.whole, "letter": &a.letter, "through": &a.through, "first": &a.first, "last": &a.last,
		"tried": &a.tried, "work": &a.work, "probed": &a.probed,
		"tasks": &a.taskPage, "paused": &a.onlyPaused, "task": &a.task, "did": (*int64)(&a.did),
	}
}

func readAddress(query url.Values) (a address) {
	for name, number := range a.numbers() {
		n, _ := strconv.ParseInt(query.Get(name), 10, 64) // what is no number asks for nothing
		*number = max(n, 0)
	}
	return a
}

func (a address) query() string {
	query := url.Values{}
	for name, number := range a.numbers() {
		if *number != 0 {
			query.Set(name, strconv.FormatInt(*number, 10))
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

	Unscrubbed bool

	// These two have one more row than is shown, if there are more.
	Pending  []store.Pending
	Spenders []store.Spender

	Letters      []letterView
	Heads        map[int64]store.LetterHead // of all letters, by ID
	Judge        replay.Judge               // is valid only inside the view's transaction
	Plan         replay.Plan                // of Replay all
	NewestLetter int64
	Reminders    []store.ReminderOrCall
	AllReminders int
	Calls        []store.ReminderOrCall

	Tasks                 []store.TaskReport
	AllTasks, PausedTasks int
	TaskOutcome           outcome
}

type letterView struct {
	store.DeadLetter
	Obstacle string // to a replay, as a sentence
}

func (v *view) read(tx *store.Tx) {
	v.Now, v.WordTime = tx.Now(), v.when
	v.Status, v.Health = tx.Reports.Status(), health.Assess(tx, v.Facts)
	v.Activity, v.Calls = tx.Reports.Activity(hoursShown), tx.Reports.RecentCalls(rowsShown)
	v.Pending, v.Spenders = tx.Reports.Pending(rowsShown+1), tx.Spending.Spenders(0, rowsShown+1)
	v.Reminders, v.AllReminders = tx.Reports.NextReminders(rowsShown)
	v.readTasks(tx)
	v.readLetters(tx)
	v.Outcome = v.readOutcome(tx)
}

func (v *view) readLetters(tx *store.Tx) {
	heads := tx.Letters.Heads(0)
	v.Judge, v.Plan = v.Rules.Judge(tx), v.Rules.Plan(tx, heads)
	v.Heads = map[int64]store.LetterHead{}
	for _, head := range heads {
		v.Heads[head.ID] = head
		v.NewestLetter = max(v.NewestLetter, head.ID)
	}
	v.Address.page = max(1, min(v.Address.page, v.lastPage()))
	onward := heads[min(len(heads), v.lettersBefore()):]
	for _, head := range onward[:min(len(onward), lettersShown)] {
		letter, _ := tx.Letters.Get(head.ID)
		v.Letters = append(v.Letters, letterView{letter, v.remarkOnObstacle(head.ID)})
	}
}

// remarkOnObstacle says why a letter cannot be replayed by itself, or is empty if it can.
func (v *view) remarkOnObstacle(letter int64) string {
	obstacle := v.Judge.Obstacle(v.Heads[letter])
	if obstacle.Reason == 0 {
		return ""
	}
	return health.Title(obstacle.Explain(v.when)) + "."
}

// here is the address of what is shown, without the last press.
func (v *view) here() address { return address{pages: v.Address.pages} }

func (v *view) lastPage() int64    { return int64(v.DeadLetters+lettersShown-1) / lettersShown }
func (v *view) lettersBefore() int { return int(v.Address.page-1) * lettersShown }

func (s *server) page(w http.ResponseWriter, r *http.Request) {
	v := &view{Version: s.Version, Facts: s.Facts(), Address: readAddress(r.URL.Query()), Unscrubbed: s.Store.ScrubIsDue()}
	if err := s.Store.View(v.read); err != nil {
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
