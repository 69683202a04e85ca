package models_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/models"
)

func newSet() *models.Set {
	return new(models.Knowledge).NewSet(named("main")[0], named("spare", "last"), named("big", "spare"))
}

func TestASettingGivesTheModelAndItsFallbacks(t *testing.T) {
	set := newSet()
	expect(t, "names", set.Names(), []string{"main", "spare", "last", "big"})
	for setting, want := range map[string][]string{
		"":                        {"main", "spare", "last"},
		"big":                     {"big", "spare", "last"},
		"last":                    {"last", "spare"},
		"no longer configured":    {"main", "spare", "last"},
		models.Listed("unlisted"): {"unlisted", "spare", "last"},
		models.Listed("spare"):    {"spare", "last"},
	} {
		var asked []string
		cause := set.FallBack(t.Context(), setting, func(m models.Model, isLast bool) *failure.Error {
			asked = append(asked, m.Name())
			expect(t, m.Name()+" is last", isLast, len(asked) == len(want))
			return errDown
		})
		expect(t, "chosen by "+setting, set.Chosen(setting).Name(), want[0])
		expect(t, "asked for "+setting, asked, want)
		expect(t, "class", cause.Class, failure.Retryable)
	}
}

func TestListedModelsNeedAServerThatLists(t *testing.T) {
	names, err := newSet().Lister().Models(t.Context())
	expect(t, "names", names, []string{"spare", "unlisted"})
	expect(t, "error", err, nil)

	plain := new(models.Knowledge).NewSet(&client{name: "main"}, nil, nil)
	expect(t, "can list", plain.Lister() != nil, false)
	expect(t, "chosen", plain.Chosen(models.Listed("other")).Name(), "main")
}

func TestTheVerdictOfFallBack(t *testing.T) {
	badKey := &failure.Error{Class: failure.Permanent, Remedy: failure.OtherModel, Summary: "bad key"}
	paused := func(wait time.Duration) *failure.Error {
		return &failure.Error{Class: failure.NotYet, RetryAfter: wait, Summary: "paused"}
	}
	type results = []*failure.Error
	for name, tc := range map[string]struct {
		results results // one for each model that is asked
		want    *failure.Error
	}{
		"the first answers":            {results{nil}, nil},
		"a fallback answers":           {results{badKey, nil}, nil},
		"the first refuses the prompt": {results{errRefused}, errRefused},
		"a fallback refuses it":        {results{errDown, errRefused, nil}, nil},
		"none can recover": {results{badKey, errRefused, badKey},
			&failure.Error{Class: failure.Permanent, Summary: "bad key; then refused; then bad key"}},
		"the shortest pause counts": {results{paused(time.Hour), paused(time.Minute), badKey},
			&failure.Error{Class: failure.NotYet, RetryAfter: time.Minute, Summary: "paused; then paused; then bad key"}},
		"one can be tried at once": {results{paused(time.Hour), errDown, errRefused},
			&failure.Error{Class: failure.Retryable, Summary: "paused; then down; then refused", Detail: errDown.Detail}},
	} {
		asked := 0
		got := newSet().FallBack(t.Context(), "", func(models.Model, bool) *failure.Error {
			asked++
			return tc.results[asked-1]
		})
		expect(t, name, got, tc.want)
		expect(t, name+": models asked", asked, len(tc.results))
	}
}

func TestFallBackStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	cause := newSet().FallBack(ctx, "", func(models.Model, bool) *failure.Error { return errDown })
	expect(t, "the first model's failure alone", cause, errDown)
}

func TestWhatIsKnownOfAModelOutlivesAReload(t *testing.T) {
	withKey := func(key string) func(*client) contract.Model {
		return func(c *client) contract.Model { return hosted{c, key} }
	}
	plain := func(c *client) contract.Model { return c }
	renamed := func(c *client) contract.Model {
		c.name = "other"
		return c
	}
	for name, tc := range map[string]struct {
		before, after func(*client) contract.Model
		kept          bool
	}{
		"the same identity":          {withKey("a"), withKey("a"), true},
		"another key":                {withKey("a"), withKey("b"), false},
		"no identity, the same name": {plain, plain, true},
		"no identity, another name":  {plain, renamed, false},
	} {
		for trouble, err := range map[string]error{
			"down":   errDown,
			"paused": &failure.Error{Class: failure.Retryable, RetryAfter: time.Minute},
		} {
			t.Run(name+", "+trouble, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					var knowledge models.Knowledge
					old := knowledge.NewSet(tc.before(failing(err)), nil, nil).Chosen("")
					askInVain(t, old, 5)
					old.LearnNoTools()
					old.LearnTooLong(contract.Letters, 4000)

					m := knowledge.NewSet(tc.after(&client{name: "main"}), nil, nil).Chosen("")
					expect(t, "spared", ask(t, m, 1) != nil, tc.kept)
					expect(t, "known to refuse tools", !m.CallsTools(), tc.kept)
					expect(t, "known to be small", m.Refused()[contract.Letters] == 3000, tc.kept)
				})
			})
		}
	}
}

func TestLessonsFollowTheModelAndNotItsPlace(t *testing.T) {
	var knowledge models.Knowledge
	knowledge.NewSet(named("main")[0], nil, nil).Chosen(models.Listed("spare")).LearnNoTools()
	set := knowledge.NewSet(named("spare")[0], named("main"), nil)
	expect(t, "spare calls tools", set.Chosen("spare").CallsTools(), false)
	expect(t, "main calls tools", set.Chosen("main").CallsTools(), true)
}
