package admin

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"lull/store"
)

func taskButton(id int, action string) string {
	return fmt.Sprintf(`[formaction^="/tasks/%d/%s?"]`, id, action)
}

func steersATask(t *testing.T, b *browser, s *site) {
	s.update(func(tx *store.Tx) {
		meet(tx, "100", "Ann")
		addTask(tx, "100", "Send me the weather", "8 hours")
	})
	b.openOnPhone(s)
	b.sees("#task-1", "Ann", "9 Mar 16:20", "Send me the weather", "Every 8 hours", "No run has ended yet", "0 tokens")
	b.want(`!byId("reminders")`)

	b.press(taskButton(1, "run-now"), 2)
	b.sees("#tasks", "Queued a run of task 1.", "A run is waiting or under way")
	b.sees("#pending", "Ann", "To run task 1")
	if runs := s.endRuns(); len(runs) != 1 {
		t.Errorf("a double click gave %d runs", len(runs))
	}
	s.update(func(tx *store.Tx) { tx.Tasks.AddTokens(1, 1234) })
	b.refresh()
	b.sees("#task-1", "9 Mar 16:20", "Last run had nothing to say", "1,234 tokens")

	b.press(taskButton(1, "pause"), 2) // the second click lands on Resume
	b.verdictIs("warn", "A task is paused")
	b.sees("#task-1 .pill", "paused")
	b.click(taskButton(1, "resume"))
	b.verdictIs("good", "All is well")

	b.eval("void (window.confirm = () => false)")
	b.click(taskButton(1, "delete"))
	b.refresh()
	b.sees("#task-1", "Send me the weather")
	b.eval("void (window.confirm = () => true)")
	b.click(taskButton(1, "delete"))
	b.sees("#tasks", "Deleted task 1.", "There are none.")
	b.click("#outcome a")
	b.want(`!byId("tasks")`)
}

func copesWithAThousandTasks(_ *testing.T, b *browser, s *site) {
	s.update(func(tx *store.Tx) {
		for i := range 1000 {
			_ = tx.Tasks.RunNow(addTask(tx, fmt.Sprint(100+i/20), strings.Repeat("and so on ", 199)+"the end", "daily")) // it has no run yet
		}
	})
	s.pass(10 * time.Minute)
	b.open(s.URL, 320, phoneHeight, "light")
	b.verdictIs("good", "All is well")
	b.want(`document.querySelectorAll(".task").length === 10 && document.body.innerHTML.length < 60000 && !document.body.innerText.includes("task #")`)
	b.want("!" + fmt.Sprintf(hidesNothing, "#task-1"))
	b.click("#task-1 summary")
	b.refresh()
	b.want(fmt.Sprintf(hidesNothing, "#task-1"))

	for _, page := range []string{"100", "90", "89"} {
		b.click("#task-page-" + page)
	}
	b.want(fitsWidth)
	const top = `byId("task-885").getBoundingClientRect().top`
	b.eval(`byId("task-885").scrollIntoView({block: "center"}); window.before = ` + top)
	b.click(taskButton(885, "pause"))
	b.want(`Math.abs(before - ` + top + `) <= 1 && location.search === "?tasks=89" && byId("outcome").getBoundingClientRect().bottom <= innerHeight`)
	b.screenshot("thousand")

	b.click("#tasks [rel=alternate]")
	b.load(func() { b.eval("location.reload()") })
	b.want(`document.querySelectorAll(".task").length === 1`)
	b.click(taskButton(885, "resume"))
	b.sees("#tasks", "There are none.")
	b.click("#tasks [rel=alternate]")
	b.sees(".task", "#1 ")
}

func keepsOtherSitesFromAHook(t *testing.T, b *browser, s *site) {
	s.update(func(tx *store.Tx) { addTask(tx, "100", "tell me about it", store.Hook) })
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><link rel="icon" href="data:,"><form method="post" enctype="text/plain" action="%s/tasks/1/run"></form>`, s.URL)
	}))
	defer other.Close()
	b.open(other.URL, 1000, 600, "light")
	b.eval(`fetch(document.forms[0].action, {method: "POST", mode: "no-cors", body: "hello"}).catch(() => {}).then(() => 0)`)
	b.load(func() { b.eval("document.forms[0].submit()") })
	b.sees("body", "cross-origin")
	if runs := s.endRuns(); runs != nil {
		t.Errorf("the runs came with %q", runs)
	}
	b.openOnPhone(s)
	b.faults = nil // the browser logs each refusal
}
