package admin

import (
	"fmt"
	"slices"
	"testing"

	"lull/store"
)

func replaysInOrder(t *testing.T, b *browser, s *site) {
	written := []string{"first", "second", "third"}
	for _, text := range written {
		s.bury(text, "HTTP 400")
	}
	s.request("POST /dead-letters/1/replay") // it fails again, and so has the newest ID
	s.update(func(tx *store.Tx) { tx.Leases.MakeDeadLetter(s.ask(tx, "100"), "HTTP 400") })
	b.openOnPhone(s)
	var answered []string
	for range written {
		b.click(".letter summary")
		b.click(".replay")
		answered = append(answered, s.answerNext("100")...)
	}
	if !slices.Equal(answered, written) {
		t.Errorf("answered %q", answered)
	}
}

func pagesAndKeepsItsPlace(t *testing.T, b *browser, s *site) {
	var written []string
	for i := range 30 {
		written = append(written, fmt.Sprint("question ", i+1))
		s.bury(written[i], "HTTP 400")
	}
	b.openOnPhone(s)
	loads := b.loads
	b.sees(".letter", "#1 ")
	b.click("[rel=next]")
	b.click("[rel=next]")
	b.sees("#pager", "21–30 of 30")
	b.click("[rel=prev]")

	b.click("#letter-15 summary")
	b.eval(`document.querySelector("#letter-15 .replay").scrollIntoView({block: "center"}); window.before = byId("letter-14").getBoundingClientRect().top`)
	b.click("#letter-15 .replay")
	b.refresh()
	b.want(`Math.abs(byId("letter-14").getBoundingClientRect().top - before) <= 1 && location.search === "?page=2"`)
	b.want(`byId("outcome").getBoundingClientRect().bottom <= innerHeight`)
	b.sees("#pager", "11–20 of 29")
	b.screenshot("paged")
	s.answerNext("100")

	b.eval("void (window.confirm = () => true)")
	b.click("#replay-all")
	b.sees("#outcome", "Replayed 29 dead letters. Still in the queue: 29.")
	if answered := s.answerNext("100"); !slices.Equal(answered, slices.Delete(written, 14, 15)) || b.loads != loads {
		t.Errorf("answered %q, after %d more loads", answered, b.loads-loads)
	}
	b.refresh()
	b.sees("#outcome", "Delivered: 29.")
}

func saysWhatCameOfAReplay(t *testing.T, b *browser, s *site) {
	s.bury("first", "HTTP 400")
	s.bury("second", "HTTP 400")
	b.openOnPhone(s)
	b.click("#letter-2 summary") // so that its Replay moves to where the other was
	b.click("#letter-1 summary")
	b.press("#letter-1 .replay", 2)
	b.sees("#outcome", "Replayed dead letter 1. lull is working on it.")
	if status := s.status(); status.DeadLetters != 1 {
		t.Errorf("a double click left %+v", status)
	}
	then := func(step func(*store.Tx), texts ...string) {
		t.Helper()
		s.update(step)
		b.refresh()
		b.sees("#outcome", texts...)
	}
	then(func(tx *store.Tx) {
		tx.Leases.Retry(s.ask(tx, "100"), store.FailedTry{Error: "HTTP 503"}, store.Never)
	}, "still trying", "HTTP 503")
	then(func(tx *store.Tx) { tx.Leases.MakeDeadLetter(s.ask(tx, "100"), "HTTP 402") }, "It failed again, and is now dead letter 3.", "HTTP 402")

	b.click("#letter-3 summary")
	b.click("#letter-3 .replay")
	then(func(tx *store.Tx) {
		turn := s.ask(tx, "100")
		tx.Leases.Commit(turn, "answer")
		tx.Outbox.Queue(turn.Conversation, store.Part{Text: "answer", Follows: turn.Messages[0].PlatformID})
	}, "Replayed dead letter 3. lull is working on it.")
	then(func(tx *store.Tx) { tx.Sends.Sent(tx.Sends.Claim(conversation(tx, "100")), "77") }, "The answer has been delivered.")
	b.click("#outcome a")
	b.want(`!byId("outcome")`)
}

func dropsOnceConfirmed(_ *testing.T, b *browser, s *site) {
	s.bury("first", "HTTP 400")
	b.openOnPhone(s)
	b.click(".letter summary")
	b.eval("void (window.confirm = () => false)")
	b.click(".drop")
	b.refresh()
	b.sees(".letter", "first")
	b.eval("void (window.confirm = () => true)")
	b.click(".drop")
	b.sees("#letters", "Dropped dead letter 1.", "There are none.")
}

func tellsRefusedFromUnsure(_ *testing.T, b *browser, s *site) {
	s.burySend("one", "HTTP 403: the bot was blocked", false)
	s.burySend("two", "the connection was reset", true)
	b.openOnPhone(s)
	b.click("#letter-1 summary")
	b.click("#letter-2 summary")
	b.sees("#letter-1", "Delivery refused")
	b.want(`!byId("letter-1").innerText.includes("twice")`)
	b.sees("#letter-2", "Delivery not confirmed", "gets it twice")
}

func goesBack(_ *testing.T, b *browser, s *site) {
	for range 2*lettersShown + 2 {
		s.bury("hello", "HTTP 400")
	}
	b.openOnPhone(s)
	travel := func(direction, shown string) {
		b.eval(`new Promise((done) => { addEventListener("popstate", () => done(), {once: true}); history.` + direction + `() })`)
		b.settle()
		b.sees("#pager", shown)
	}
	b.click("[rel=next]")
	b.click("[rel=next]")
	b.click(".letter summary")
	b.click(".replay") // a press is no step of the history
	travel("back", "11–20")
	travel("back", "1–10")
	b.refresh()
	b.sees("#pager", "1–10")
	travel("forward", "11–20")
}

func warnsBeforeReplayAll(_ *testing.T, b *browser, s *site) {
	s.burySend("one", "the connection was reset", true)
	s.burySend("two", "the connection was reset", true)
	s.buryEvent("{", "unexpected end")
	b.openOnPhone(s)
	b.sees("#unsure", "2 sends", "twice")
	b.screenshot("unsure")
	b.eval("void (window.confirm = (question) => window.asked = question)")
	b.click("#replay-all")
	b.want(`asked.startsWith("Replay 2 of the 3 dead letters") && asked.includes("twice")`)
	b.sees("#outcome", "Replayed 2 dead letters.", "could not be read: 1.")
}
