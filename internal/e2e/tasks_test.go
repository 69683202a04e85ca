//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lull/internal/testkit/fakemodel"
)

// These tests play the examples of docs/tasks.md.

func (w *world) serve(page func(path string) (kind, body string)) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		kind, body := page(r.URL.Path)
		out.Header().Set("Content-Type", kind)
		fmt.Fprint(out, body)
	}))
	w.t.Cleanup(server.Close)
	w.with(settings{"tools": `{"private_hosts":["127.0.0.1"]}`})
	return server.URL
}

func expectToHold(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q lacks %q", text, want)
		}
	}
}

func TestTaskSendsTheMorningReportWithoutAsking(t *testing.T) {
	onEachPlatform(t, func(w *world, c chat) {
		site := w.serve(func(path string) (string, string) {
			if path == "/Madrid" {
				return "text/plain", "Madrid: +12°C"
			}
			return "text/calendar", "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nUID:1\r\nDTSTART;VALUE=DATE:" + time.Now().Format("20060102") +
				"\r\nRRULE:FREQ=DAILY\r\nSUMMARY:Dentist\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
		})
		weather, calendar := site+"/Madrid?format=3", site+"/family.ics"
		read := func(address string) fakemodel.Reply { return fakemodel.Use("read_page", `{"url":"`+address+`"}`) }
		w.model.Script(read(weather), read(calendar), fakemodel.Reply{Text: "It is mild, and you see the dentist."})
		lull := w.start()

		c.say("/task daily 07:00 send me the weather from " + weather + " and today's events from " + calendar)
		expectToHold(w.t, c.posts(1)[0], "Task 1 is set", " 07:00 ", "every day")
		c.say("/reminders run 1")
		expectToHold(w.t, c.posts(3)[2], "It is mild")
		lull.stop()
		expectToHold(w.t, strings.Join(w.call(2).Results(), "\n"), "+12°C", "Dentist")
		w.expectCalls(3)
	})
}

func TestTaskWatchesAPriceAndAsksTheModelOnlyAboutItsChange(t *testing.T) {
	onEachPlatform(t, func(w *world, c chat) {
		var looks atomic.Int32
		site := w.serve(func(string) (string, string) {
			look, price := looks.Add(1), 49
			if look > 2 {
				price = 39
			}
			return "text/html", fmt.Sprintf("<script>visit(%d)</script><h1>Lamp</h1><p>%d euros</p>", look, price)
		})
		w.model.Script(fakemodel.Reply{Text: "The lamp is down to 39 euros."})
		lull := w.with(settings{"limits.task_interval": "1s"}).start()

		c.say("/watch every 1s " + site + "/lamp tell me if the price falls below 40 euros")
		// A busy machine misses a second now and then, and the report then follows a line that says it is late.
		for n := 2; !strings.Contains(c.posts(n)[n-1], "down to 39 euros"); n++ {
			expectToHold(w.t, c.posts(n)[n-1], "This comes late")
		}
		expectToHold(w.t, w.call(0).Last(), "below 40 euros", "- 49 euros", "+ 39 euros")
		lull.awaitLog("outcome=spoke")
		lull.stop()
		w.expectCalls(1)
	})
}

func TestTaskIsCalledAsHomeAssistantWould(t *testing.T) {
	const token = "a-token-for-the-tests"
	w := newWorld(t).withTelegram().with(settings{"admin.listen": "127.0.0.1:0", "admin.token": token})
	w.model.Script(fakemodel.Reply{Text: "The washing is done."})
	c, lull := w.telegramChat(), w.start()
	c.say("/task hook tell me in one line what has happened at home")
	expectToHold(t, c.posts(1)[0], "POST /tasks/1/run")
	lull.awaitLog("serving the status page")
	page := regexp.MustCompile(`status page" url=(\S+)`).FindStringSubmatch(lull.log())[1]

	for given, want := range map[string]int{"wrong": http.StatusUnauthorized, token: http.StatusAccepted} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, page+"/tasks/1/run", strings.NewReader("washer: off"))
		request.Header = http.Header{"Authorization": {"Bearer " + given}, "Content-Type": {"application/octet-stream"}}
		response, err := http.DefaultClient.Do(request)
		if err != nil || response.StatusCode != want {
			t.Fatalf("the token %q got %v, %v; want %d", given, response, err, want)
		}
		_ = response.Body.Close()
	}
	expectToHold(t, c.posts(2)[1], "The washing is done.")
	lull.stop()
	expectToHold(t, w.call(0).Last(), "what has happened at home", "washer: off")
	w.expectCalls(1)
}
