package command

import (
	"testing"
	"time"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/store"
)

func TestNewKeepsThePastButForgetErasesIt(t *testing.T) {
	for text, kept := range map[string]int{"/new": 2, "/forget": 0} {
		s := newScene(t)
		s.turn(guest, answered)
		s.write(guest)
		s.run(guest, text)
		s.left(0, 0, 0)
		s.do(func(tx *store.Tx) {
			conversation := s.conversation(tx, guest)
			equal(t, text+" leaves in the prompt", len(tx.History.Recall(conversation, 1000).History), 0)
			equal(t, text+" leaves stored", len(tx.History.Past(conversation, contract.Message{}, 10)), kept)
		})
	}
}

func TestAGuestInAGroupStopsOnlyTheirOwnWork(t *testing.T) {
	s := newScene(t)
	for _, a := range []asker{guestInClub, otherInClub} {
		s.write(a)
		s.do(func(tx *store.Tx) { tx.Outbox.Queue(s.conversation(tx, a), store.Part{Person: a.person}) })
	}
	s.says(guest, "/stop", notice.NothingToStop.Text())
	s.says(guestInClub, "/stop", notice.Stopped.Text())
	s.says(guestInClub, "/stop", notice.NothingToStop.Text())
	s.left(1, 1, 0)
	s.says(ownerInClub, "/stop", notice.Stopped.Text())
	s.left(0, 0, 0)
}

func TestRetry(t *testing.T) {
	backingOff := func(tx *store.Tx, lease *store.Lease) {
		tx.Leases.Retry(lease, store.FailedTry{Wait: time.Hour}, store.Never)
	}
	nothing := notice.NothingToRetry.Text()
	for name, c := range map[string]struct {
		end   func(*store.Tx, *store.Lease)
		by    asker
		reply notice.Text
		due   bool
	}{
		"one's own letter":           {failed, guestInClub, nil, true},
		"someone else's letter":      {failed, otherInClub, nothing, false},
		"a letter in another chat":   {failed, guest, nothing, false},
		"a letter, by an owner":      {failed, ownerInClub, nil, true},
		"one's own backoff":          {backingOff, guestInClub, notice.OnIt.Text(), true},
		"someone else's backoff":     {backingOff, otherInClub, nothing, false},
		"one's own last answer":      {answered, guestInClub, nil, true},
		"someone else's last answer": {answered, ownerInClub, nothing, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.turn(guestInClub, c.end)
			s.says(c.by, "/retry", c.reply)
			s.do(func(tx *store.Tx) {
				equal(t, "a turn is due", tx.Leases.Claim(s.conversation(tx, guestInClub)) != nil, c.due)
			})
		})
	}
}

func TestRetryKeepsToLimitsAndAccess(t *testing.T) {
	const tomorrow = "2027-01-05 00:00 (UTC)"
	s := newScene(t)
	s.turn(guestInClub, failed)
	s.do(func(tx *store.Tx) { tx.Spending.Charge(s.account, "ann", store.Usage{Replies: 1}) })
	s.Limits.RepliesPerDay = 1
	s.says(guestInClub, "/retry", notice.DaySpent.With(1, tomorrow))
	s.says(ownerInClub, "/retry", notice.HealthDaySpent.With(1, tomorrow))
	s.Limits.RepliesPerDay = 0
	s.do(func(tx *store.Tx) { tx.Accounts.SaveAccess(s.account, store.Access{Owners: []string{"olga"}}) })
	s.says(ownerInClub, "/retry", notice.HealthNoAccess.Text())
	s.left(0, 0, 1)
}

func TestAButtonReplaysItsOwnLetterOnce(t *testing.T) {
	s := newScene(t)
	s.turn(guest, failed)
	s.turn(guest, failed)
	s.says(otherInClub, "/retry #1", notice.NothingToRetry.Text())
	s.says(guest, "/resend #1", notice.AlreadySettled.Text())
	s.left(0, 0, 2)
	s.says(guest, "/retry #1")
	s.says(guest, "/retry #1", notice.AlreadySettled.Text())
	s.left(1, 0, 1)
	s.says(owner, "/retry #2", notice.OnIt.Text())
	s.left(2, 0, 0)
}

func TestResendReplaysAllOfAChatsParts(t *testing.T) {
	for _, text := range []string{"/resend", "/resend #2"} {
		s := newScene(t)
		s.do(func(tx *store.Tx) {
			club := s.conversation(tx, guestInClub)
			for range 2 {
				tx.Outbox.Queue(club, store.Part{Person: "ann"})
				tx.Sends.MakeDeadLetter(tx.Sends.Claim(club), "HTTP 403", false)
			}
		})
		s.says(guest, "/resend", notice.NothingToResend.Text())
		s.says(otherInClub, text)
		s.left(0, 2, 0)
	}
}

// ask leaves call 1 waiting for a person's yes, with its question unsent.
func (s *scene) ask(a asker) {
	s.turn(a, func(tx *store.Tx, lease *store.Lease) {
		tx.Questions.Ask(lease, contract.Call{Tool: "order"}, func(int64) store.Part { return store.Part{Role: store.Question} })
	})
}

// deliver sends a chat's next part, and lets ten seconds pass.
func (s *scene) deliver(a asker) {
	s.do(func(tx *store.Tx) { tx.Sends.Sent(tx.Sends.Claim(s.conversation(tx, a)), "id") })
	s.now = s.now.Add(10 * time.Second)
}

func TestOnlyTheAskerDecides(t *testing.T) {
	for _, c := range []struct {
		by   asker
		text string
		want contract.CallState
	}{
		{guestInClub, "/yes", contract.CallApproved},
		{guestInClub, "/yes #1", contract.CallApproved},
		{guestInClub, "/no", contract.CallDeclined},
		{guestInClub, "/yes #2", contract.CallAsked},
		{guest, "/yes #1", contract.CallAsked},
		{ownerInClub, "/yes #1", contract.CallAsked},
		{otherInClub, "/no", contract.CallAsked},
	} {
		s := newScene(t)
		s.ask(guestInClub)
		s.deliver(guestInClub)
		var reply notice.Text
		if c.want == contract.CallAsked {
			reply = notice.NoQuestion.Text()
		}
		s.says(c.by, c.text, reply)
		s.do(func(tx *store.Tx) { equal(t, c.by.person+": "+c.text, tx.Reports.RecentCalls(1)[0].State, c.want) })
	}
}

func TestABareYesOrNoCountsOnlyIfItPointsAtTheQuestion(t *testing.T) {
	const question = "May I? Send /yes or /no."
	for name, c := range map[string]struct {
		by                      asker
		quote                   string
		quiet                   time.Duration
		aside, unsent, saidMore bool
		after                   time.Duration
		counts                  bool
	}{
		"addressed to lull":         {by: guestInClub, counts: true},
		"the group's next line":     {by: guestInClub, aside: true, quiet: 10 * time.Second, counts: true},
		"after other talk":          {by: guestInClub, aside: true, quiet: 9 * time.Second},
		"by someone else":           {by: otherInClub},
		"before the question":       {by: guestInClub, unsent: true},
		"after the question lapsed": {by: guestInClub, after: store.QuestionLifetime},
		"after a reminder":          {by: guestInClub, saidMore: true},
		"quoting the question":      {by: guestInClub, saidMore: true, quote: question, counts: true},
		"quoting something else":    {by: guestInClub, quote: "Reminder: tea"},
		"quoting someone else":      {by: guestInClub, aside: true, quiet: time.Minute, quote: question},
	} {
		s := newScene(t)
		s.ask(guestInClub)
		if !c.unsent {
			s.deliver(guestInClub)
		}
		if c.saidMore {
			s.do(func(tx *store.Tx) {
				tx.Outbox.Queue(s.conversation(tx, guestInClub), store.Part{Role: store.Reminding})
			})
			s.deliver(guestInClub)
		}
		s.now = s.now.Add(c.after)
		s.do(func(tx *store.Tx) {
			for _, word := range []string{"yes", "no"} {
				bare := Bare{Message: s.message(c.by, word), Conversation: s.conversation(tx, c.by), Quiet: c.quiet}
				bare.Aside, bare.Quote = c.aside, c.quote
				decision := bare.Decision(tx.Questions, word == "yes")
				equal(t, word+" "+name, decision != nil, c.counts)
				if decision != nil {
					equal(t, word+" "+name, decision.Name, word)
				}
			}
		})
	}
}

func TestMayBeYes(t *testing.T) {
	for text, want := range map[string]bool{"/yes": true, "/yes #7": true, "Yes!": true, "no": false, "/no": false, "yes, but why?": false, "": false} {
		equal(t, text, MayBeYes(text), want)
	}
}
