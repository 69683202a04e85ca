package admin

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/bot/stats"
	"lull/internal/health"
	"lull/store"
)

const phoneWidth, phoneHeight = 390, 800

type browserTest func(*testing.T, *browser, *site)

func TestPageInBrowser(t *testing.T) {
	b := newBrowser(t)
	for name, test := range map[string]browserTest{
		"fits each screen in each scheme":           fitsEachScreen,
		"shows markup and long words as text":       showsMarkupAsText,
		"is red until a spent budget ends":          isRedWhileTheBudgetIsSpent,
		"warns once a chat is told of a delay":      warnsOnceAChatIsTold,
		"warns of a long pause":                     warnsOfALongPause,
		"puts failing replies before letters":       putsFailingRepliesFirst,
		"changes a verdict that is selected":        changesASelectedVerdict,
		"shows all of a long error or text":         showsAllOnRequest,
		"shows the retries beside an open letter":   showsRetriesBesideALetter,
		"keeps each text in its own direction":      keepsDirections,
		"gives the age once lull has stopped":       givesTheAgeOnceStopped,
		"survives a press after lull has stopped":   survivesAPressAfterTheStop,
		"shows who uses what":                       showsPeople,
		"replays from the top in the order written": replaysInOrder,
		"pages, and keeps its place":                pagesAndKeepsItsPlace,
		"says what came of a replay":                saysWhatCameOfAReplay,
		"goes back a page at a time":                goesBack,
		"warns before Replay all doubles a send":    warnsBeforeReplayAll,
		"keeps stacked marks on their line":         keepsMarksOnTheirLine,
		"tries now":                                 triesNow,
		"drops once confirmed":                      dropsOnceConfirmed,
		"tells a refused send from an unsure one":   tellsRefusedFromUnsure,
		"runs, pauses, resumes and deletes a task":  steersATask,
		"copes with a thousand tasks":               copesWithAThousandTasks,
		"keeps other sites from a hook":             keepsOtherSitesFromAHook,
	} {
		t.Run(name, func(t *testing.T) {
			b.t, b.faults = t, nil
			test(t, b, newSite(t, ""))
			for _, fault := range b.faults {
				if !strings.Contains(fault, "ERR_CONNECTION_REFUSED") { // a site that has been closed
					t.Error(fault)
				}
			}
		})
	}
}

func (b *browser) openOnPhone(s *site) { b.open(s.URL, phoneWidth, phoneHeight, "light") }

func (b *browser) verdictIs(tone, headline string) {
	b.t.Helper()
	b.want(fmt.Sprintf(`byId("verdict").classList.contains(%q) && document.querySelector("h1").innerText === %[2]q && document.title.startsWith(%[2]q)`, tone, headline))
}

const (
	fitsWidth = `document.documentElement.scrollWidth <= innerWidth`

	// hidesNothing holds if no box within the selector is smaller than its content.
	hidesNothing = `[...document.querySelectorAll("%[1]s, %[1]s *")].every((e) => getComputedStyle(e).overflowY === "visible" || e.scrollHeight <= e.clientHeight)`
)

func showsMarkupAsText(_ *testing.T, b *browser, s *site) {
	text := "<img src=x><b id=injected>" + strings.Repeat("W", 500)
	s.update(func(tx *store.Tx) {
		meet(tx, "100", text)
		tx.Spending.Charge(account(tx), "100", store.Usage{Tokens: 1})
		tx.Reminders.Add(store.Reminder{Conversation: conversation(tx, "100"), Person: "100", Text: text, Due: tx.Now(), Repeat: "1000 months wed 2"})
		tx.Reminders.Add(store.Reminder{Conversation: conversation(tx, "100"), Person: "100", Text: text, Due: tx.Now(), Task: store.Task{IsTask: true, Watch: text}})
		turn := s.ask(tx, "100", text)
		tx.Journal.SaveCall(turn, contract.Call{Tool: text, Arguments: text, Result: text, State: contract.CallDone})
		tx.Leases.MakeDeadLetter(turn, text)
	})
	s.retry(text, text)
	s.setDiscord(stats.Unreachable, text)
	b.openOnPhone(s)
	b.click(".letter summary")
	b.refresh()
	b.want(`!document.querySelector("img, #injected")`)
	b.sees(".words", "<img src=x>")
	b.sees(".task .words", "<img src=x>")
	b.want(fitsWidth)
}

func isRedWhileTheBudgetIsSpent(_ *testing.T, b *browser, s *site) {
	s.set(func(f *health.Facts) { f.Limits.TokensPerMonth = 100 })
	b.openOnPhone(s)
	b.verdictIs("good", "All is well")
	s.update(func(tx *store.Tx) { tx.Spending.Charge(account(tx), "100", store.Usage{Tokens: 100}) })
	b.refresh()
	b.verdictIs("bad", "The budget for this month is spent")
	b.sees("#problems", "until 1 Apr 00:00,")
	s.pass(23 * 24 * time.Hour)
	b.refresh()
	b.verdictIs("good", "All is well")
}

func warnsOnceAChatIsTold(_ *testing.T, b *browser, s *site) {
	var turn *store.Lease
	s.update(func(tx *store.Tx) { turn = s.ask(tx, "100", "hello") })
	b.openOnPhone(s)
	b.verdictIs("good", "All is well")
	s.update(func(tx *store.Tx) { tx.Bursts.MarkLate(turn.Work) })
	b.refresh()
	b.verdictIs("warn", "Replies are late")
	b.sees("#pending", "To answer · late")
	s.update(func(tx *store.Tx) { tx.Leases.Commit(turn, "answer") })
	b.refresh()
	b.verdictIs("good", "All is well")
}

func warnsOfALongPause(_ *testing.T, b *browser, s *site) {
	s.update(func(tx *store.Tx) {
		tx.Outbox.Queue(conversation(tx, "100"), store.Part{Text: "answer"})
		tx.Sends.Retry(tx.Sends.Claim(conversation(tx, "100")), store.FailedTry{Wait: 200 * time.Second})
	})
	b.openOnPhone(s)
	b.verdictIs("warn", "Sending is held up")
	b.sees("#problems", "pause ends on 9 Mar 15:23.")
}

func putsFailingRepliesFirst(_ *testing.T, b *browser, s *site) {
	s.bury("hello", "HTTP 400")
	b.openOnPhone(s)
	b.verdictIs("warn", "There are dead letters to look at")
	s.retry("200", "HTTP 503")
	s.failModel("HTTP 503")
	b.refresh()
	b.verdictIs("bad", "The model is failing")
	b.sees("#problems li", "the model small failed", "HTTP 503")
}

func triesNow(_ *testing.T, b *browser, s *site) {
	b.openOnPhone(s)
	b.want(`!byId("try-now")`)
	s.retry("200", "HTTP 503")
	s.failModel("HTTP 503")
	b.refresh()
	b.sees("#pending", "in 60 s")
	b.click("#try-now")
	b.sees("#try", "On 9 Mar 15:20, lull gave 1 piece of work another try.")
	b.sees("#pending", "due")
	b.verdictIs("bad", "The model is failing")
	b.screenshot("tried")
	b.click("#try-now")
	b.sees("#try", "nothing could be tried")
	s.answerNext("200")
	s.set(func(f *health.Facts) { f.Outages = nil })
	b.refresh()
	b.verdictIs("good", "All is well")
	b.want(`!byId("try")`)
}

func keepsMarksOnTheirLine(t *testing.T, b *browser, s *site) {
	text := "a\nZ" + strings.Repeat("\u0301\u0308\u030d\u0316\u0329", 20) + "algo"
	s.bury("the letter above", "HTTP 400")
	s.update(func(tx *store.Tx) {
		meet(tx, "200", text)
		tx.Leases.MakeDeadLetter(s.ask(tx, "200", text), text)
	})
	b.openOnPhone(s)
	b.click("#letter-2 summary")
	b.want(fmt.Sprintf(`document.querySelector("#letter-2 .words").textContent === %q`, text))
	b.screenshot("marks")

	// With the boxes of the marks covered, the page must look the same whether or not the marks have any ink.
	b.eval(`for (const box of document.querySelectorAll(".stack")) {
		const cover = document.body.appendChild(document.createElement("div")), at = box.getBoundingClientRect();
		cover.style.cssText = "position: fixed; background: red; left: 0; right: 0; top: " + (at.top - 1) + "px; height: " + (at.height + 2) + "px";
	}`)
	b.want(`document.querySelectorAll(".stack").length >= 4`)
	inked := b.call("Page.captureScreenshot", "{}").Result.Data
	b.eval(`for (const box of document.querySelectorAll(".stack")) box.style.color = "transparent"`)
	if !bytes.Equal(inked, b.call("Page.captureScreenshot", "{}").Result.Data) {
		t.Error("the marks draw outside their lines")
	}
}

func changesASelectedVerdict(_ *testing.T, b *browser, s *site) {
	s.bury("hello", "HTTP 400")
	b.openOnPhone(s)
	b.eval(`getSelection().selectAllChildren(document.querySelector("h1"))`)
	s.setDiscord(stats.Unreachable, "connection refused")
	b.refresh()
	b.verdictIs("bad", "Cut off from Discord")

	b.eval(`getSelection().selectAllChildren(document.querySelector(".letter .error"))`)
	s.bury("another", "HTTP 402")
	b.refresh()
	b.want(`getSelection().toString() === "HTTP 400"`)
}

func showsAllOnRequest(_ *testing.T, b *browser, s *site) {
	long := strings.Repeat("and so on ", textShown/5) + "the cause"
	s.retry("200", long)
	s.bury(long, long)
	b.openOnPhone(s)
	for _, part := range []string{"#pending", ".letter"} {
		b.want("!" + fmt.Sprintf(hidesNothing, part))
		b.click(part + " summary")
		b.refresh()
		b.want(fmt.Sprintf(hidesNothing, part))
		b.sees(part+" summary", "the cause")
	}
	b.click(".payload a")
	b.refresh()
	b.sees(".payload", "the cause")
}

func showsRetriesBesideALetter(_ *testing.T, b *browser, s *site) {
	s.bury("first", "HTTP 400")
	b.openOnPhone(s)
	b.click(".letter summary")
	b.eval(`document.querySelector(".replay").scrollIntoView({block: "center"})`)
	const top = `document.querySelector(".replay").getBoundingClientRect().top`
	b.eval("window.before = " + top)
	for i := range 5 {
		s.retry(fmt.Sprint(200+i), "HTTP 503")
	}
	s.bury("second", "HTTP 400")
	b.refresh()
	b.want("Math.abs(before - " + top + ") <= 1")
	b.want(fmt.Sprintf(hidesNothing, "main"))
	b.want(`document.querySelectorAll("#pending li").length === 5 && document.querySelectorAll(".letter").length === 2`)
	b.sees(".letter[open]", "first")
}

func keepsDirections(_ *testing.T, b *browser, s *site) {
	s.update(func(tx *store.Tx) {
		meet(tx, "100", "Ann")
		tx.Leases.MakeDeadLetter(s.ask(tx, "100", "שלום lull מה נשמע\nhello again"), "HTTP 400")
		meet(tx, "200", "דנה")
		tx.Leases.MakeDeadLetter(s.ask(tx, "200", "2 eggs, please"), "HTTP 400")
	})
	b.openOnPhone(s)
	b.click("#letter-1 summary")
	b.click("#letter-2 summary")
	b.eval(`window.left = (letter, word) => {
		const text = document.querySelector("#letter-" + letter + " .words").firstChild, range = new Range(), start = text.data.indexOf(word);
		range.setStart(text, start);
		range.setEnd(text, start + word.length);
		return range.getBoundingClientRect().left;
	}`)
	b.want(`left(1, "שלום") > left(1, "lull") && left(1, "lull") > left(1, "נשמע")`)
	b.want(`left(1, "hello") < left(1, "again") && left(1, "again") < left(1, "נשמע")`)
	b.want(`left(2, "2") < left(2, "eggs")`)
}

const buttonsAreOff = `[...document.querySelectorAll("button")].every((button) => button.disabled)`

func givesTheAgeOnceStopped(_ *testing.T, b *browser, s *site) {
	s.bury("first", "HTTP 400")
	b.openOnPhone(s)
	b.click(".letter summary")
	b.eval(`heardAt -= 120000; window.realFetch = fetch; window.fetch = () => Promise.reject(); 0`)
	b.refresh()
	b.verdictIs("bad", "lull is not answering")
	b.want(buttonsAreOff)
	b.sees("#stale", "2 min old")
	b.screenshot("stopped")
	const uncovered = `{ const box = byId(%[1]q).getBoundingClientRect(); document.elementFromPoint(box.x + box.width/2, box.y + box.height/2) === byId(%[1]q) }`
	b.eval("scrollTo(0, 9999)")
	b.want(fmt.Sprintf(uncovered, "stale"))
	b.eval("scrollTo(0, 0)")
	b.want(fmt.Sprintf(uncovered, "updated"))

	b.eval(`window.fetch = realFetch; 0`)
	b.refresh()
	b.verdictIs("warn", "There are dead letters to look at")
	b.want(`byId("stale").hidden && !document.querySelector("button:disabled")`)
}

func survivesAPressAfterTheStop(_ *testing.T, b *browser, s *site) {
	s.bury("first", "HTTP 400")
	b.openOnPhone(s)
	b.click(".letter summary")
	s.Close()
	b.click(".replay")
	b.verdictIs("bad", "lull is not answering")
	b.want(buttonsAreOff)
}
