package models_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/models"
)

func TestWhatCountsAsAnAnswer(t *testing.T) {
	calls := contract.Answer{Calls: []contract.ToolCall{{Name: "look"}}}
	for name, tc := range map[string]struct {
		prompt contract.Prompt
		answer contract.Answer
		err    error
		want   *failure.Error
	}{
		"text":                     {answer: contract.Answer{Text: "Hi."}},
		"blank":                    {answer: contract.Answer{Text: " \n"}, want: models.ErrEmpty},
		"blank, which is allowed":  {prompt: contract.Prompt{MayBeBlank: true}},
		"calls":                    {prompt: contract.Prompt{Tools: []contract.ToolSpec{{Name: "look"}}}, answer: calls},
		"calls, with no tools":     {answer: calls, want: models.ErrEmpty},
		"an error without a class": {err: errors.New("reset"), want: &failure.Error{Class: failure.Retryable, Summary: "reset"}},
	} {
		m := only(&client{generate: func(contract.Prompt) (contract.Answer, error) { return tc.answer, tc.err }})
		_, cause := m.Generate(t.Context(), models.Request{Prompt: tc.prompt, Slot: &slot{}})
		expect(t, name, cause, tc.want)
	}
}

func TestFiveFailuresInARowOpenTheBreaker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := failing(errDown)
		m := only(c)
		expect(t, "the fifth failure", ask(t, m, 5), errDown)
		expect(t, "what other chats are told", ask(t, m, 10), &failure.Error{Class: failure.Retryable, Summary: "down"})
		expect(t, "calls", c.calls.Load(), 5)

		time.Sleep(time.Second)
		askInVain(t, m, 10)
		expect(t, "calls a second later", c.calls.Load(), 6)

		time.Sleep(time.Second)
		c.generate = nil
		expect(t, "after it has recovered", ask(t, m, 10), nil)
		expect(t, "calls", c.calls.Load(), 16)
	})
}

func TestWhatDoesNotOpenTheBreaker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := failing(errDown)
		m := only(c)
		askInVain(t, m, 4)
		c.generate = failing(errRefused).generate
		askInVain(t, m, 1)
		c.generate = failing(errDown).generate
		askInVain(t, m, 4)

		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		c.generate = func(contract.Prompt) (contract.Answer, error) {
			cancel()
			return contract.Answer{}, ctx.Err()
		}
		_, cause := m.Generate(ctx, request(false))
		expect(t, "a call that is cut off", cause.Class, failure.Retryable)
		c.generate = nil
		expect(t, "after a refusal and a call that was cut off", ask(t, m, 1), nil)
	})
}

func TestPatientCallersShareOneProbeAndHoldNoSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := failing(errDown)
		m := only(c)
		askInVain(t, m, 5)
		var callers sync.WaitGroup
		held := []*slot{{}, {}, {}}
		for _, s := range held {
			r := request(true)
			r.Slot = s
			s.Take(t.Context())
			callers.Go(func() {
				_, cause := m.Generate(t.Context(), r)
				expect(t, "failure", cause.Summary, "down")
			})
		}
		synctest.Wait()
		for _, s := range held {
			expect(t, "a waiting caller holds its slot", s.held.Load(), false)
		}
		callers.Wait()
		expect(t, "calls", c.calls.Load(), 6)
	})
}

func TestAProbesFirstWordsLetTheOthersThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := failing(errDown)
		m, began := only(c), time.Now()
		askInVain(t, m, 5)
		c.generate = func(p contract.Prompt) (contract.Answer, error) {
			p.Progress("Hel")
			time.Sleep(time.Minute)
			return contract.Answer{Text: "Hello."}, nil
		}
		var callers sync.WaitGroup
		for range 3 {
			callers.Go(func() {
				_, cause := m.Generate(t.Context(), request(true))
				expect(t, "failure", cause, nil)
				expect(t, "wait", time.Since(began), time.Second+time.Minute)
			})
		}
		callers.Wait()
	})
}

func TestRetryAfterPausesEveryChatForAtMostAnHour(t *testing.T) {
	for asked, pause := range map[time.Duration]time.Duration{time.Minute: time.Minute, 24 * time.Hour: time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			c := failing(&failure.Error{Class: failure.Retryable, RetryAfter: asked})
			m := only(c)
			askInVain(t, m, 1)
			c.generate = nil
			time.Sleep(pause - time.Second)
			_, cause := m.Generate(t.Context(), request(true))
			expect(t, "during the pause", cause, &failure.Error{Class: failure.NotYet, RetryAfter: time.Second, Summary: "the model has asked for a pause"})
			time.Sleep(time.Second)
			expect(t, "after it", ask(t, m, 1), nil)
			expect(t, "calls", c.calls.Load(), 2)
		})
	}
}

func TestTheBudgetStaysUnderWhatWasRefused(t *testing.T) {
	for _, tc := range []struct {
		refused []int
		want    int
	}{
		{nil, 0},
		{[]int{8000}, 6000},
		{[]int{8000, 4000, 6000}, 3000},
		{[]int{100}, 1500},
	} {
		m := only(&client{})
		for _, size := range tc.refused {
			m.LearnTooLong(contract.Marks, size)
		}
		if got := m.Refused(); got != [contract.StuffKinds]int{contract.Marks: tc.want} {
			t.Errorf("after %v the budget is %d, want %d", tc.refused, got, tc.want)
		}
	}
}

func TestLessonsLastAnHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := only(&client{})
		m.LearnNoTools()
		m.LearnTooLong(contract.Marks, 4000)
		time.Sleep(59 * time.Minute)
		expect(t, "calls tools", m.CallsTools(), false)
		expect(t, "budget", m.Refused()[contract.Marks], 3000)
		time.Sleep(2 * time.Minute)
		expect(t, "calls tools", m.CallsTools(), true)
		expect(t, "budget", m.Refused()[contract.Marks], 0)
		m.LearnTooLong(contract.Marks, 8000)
		expect(t, "budget after a larger refusal", m.Refused()[contract.Marks], 6000)
	})
}

func TestACountCorrectsOneKindOfContent(t *testing.T) {
	prose, photo := contract.Bulk{contract.Letters: 3000}, contract.Bulk{contract.Letters: 3000, contract.Pictures: 2400}
	for name, tc := range map[string]struct {
		prompt contract.Bulk
		counts []int
		want   contract.Rates
	}{
		"up at once":        {prose, []int{1200}, contract.Rates{contract.Letters: 120}},
		"down by halves":    {prose, []int{800, 800}, contract.Rates{contract.Letters: 85}},
		"a partial count":   {prose, []int{0, 100}, contract.Rates{}},
		"an absurd count":   {prose, []int{1 << 30}, contract.Rates{contract.Letters: 150}},
		"a dear photo":      {photo, []int{2600}, contract.Rates{contract.Pictures: 200}},
		"figures stay dear": {contract.Bulk{contract.Marks: 3000}, []int{600}, contract.Rates{contract.Marks: 100}},
	} {
		m := only(&client{})
		for _, count := range tc.counts {
			m.LearnCount(tc.prompt, count)
		}
		expect(t, name, m.Rates(), tc.want)
	}
}
