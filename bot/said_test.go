package bot_test

import (
	"strings"
	"testing"
	"time"
)

const (
	recipe = "Stew the leeks slowly.\nThen add the stock."
	timer  = `set_reminder {"text":"soup","when":"40m"}`
)

func saying(text string, steps ...string) reaction {
	return reaction{text: text, calls: callsOf(steps...)}
}

func TestWhatTheModelSaysBeforeACallIsPartOfItsAnswer(t *testing.T) {
	type script struct {
		rounds []reaction
		want   []string
	}
	closing, nothing := reaction{text: "Enjoy."}, reaction{blank: true}
	forEach(t, map[string]script{
		"with a closing line":            {[]reaction{saying(recipe, timer), closing}, []string{"~is set", recipe, "Enjoy."}},
		"without one":                    {[]reaction{saying(recipe, timer), nothing}, []string{"~is set", recipe}},
		"in order":                       {[]reaction{saying(recipe, "look"), saying("Serve it hot.", "lamp"), closing}, []string{recipe, "Serve it hot.", "Enjoy."}},
		"once, if it is said again":      {[]reaction{saying(recipe, "lamp"), {text: recipe + " Enjoy."}}, []string{recipe + " Enjoy."}},
		"a short answer":                 {[]reaction{saying("It is Lima.", "lamp"), closing}, []string{"It is Lima.", "Enjoy."}},
		"a lone number":                  {[]reaction{saying("12", "lamp"), {text: "On until 12:40."}}, []string{"12", "On until 12:40."}},
		"a short answer, and no more":    {[]reaction{saying("It is Lima.", "look"), nothing}, []string{"It is Lima."}},
		"narration before a read":        {[]reaction{saying("Déjame ver.", "look"), closing}, []string{"Enjoy."}},
		"narration before an effect":     {[]reaction{saying("Sure! I'll switch it on.", "lamp"), closing}, []string{"Enjoy."}},
		"narration that nothing follows": {[]reaction{saying("I'll switch it on.", "lamp"), nothing}, []string{"I'll switch it on."}},
		"narration is no answer":         {[]reaction{saying("Let me check.", "look"), nothing, closing}, []string{"Enjoy."}},
		"an effect without a word":       {[]reaction{saying("", "lamp"), nothing}, []string{"Done."}},
		"a failure is not called done":   {[]reaction{saying("", "forget_fact"), nothing, closing}, []string{"Enjoy."}},
		"nor left untold":                {[]reaction{saying(recipe, "set_reminder"), nothing}, []string{"My call to set_reminder was not carried out.", recipe}},
		"through a retry":                {[]reaction{saying(recipe, "lamp"), {err: errDown}, closing}, []string{recipe, "Enjoy."}},
	}, func(w *world, tc script) {
		w.withHousehold()
		w.answersInTurn(tc.rounds...)
		w.start()
		w.talk("ann", "soup")
		wait(time.Minute)
		w.expect("ann", tc.want...)
		w.talk("ann", "thanks")
		for _, round := range tc.rounds {
			if strings.Contains(round.text, " ") {
				w.expectInPrompt(round.text, strings.Count(strings.Join(tc.want, "\n"), round.text))
			}
		}
	})
}

func TestWhatWasSaidGoesAheadOfAQuestionOrAnApology(t *testing.T) {
	type pause struct {
		rounds      []reaction
		first, goOn string
		then        []string
	}
	closing, nothing := reaction{text: "Enjoy."}, reaction{blank: true}
	forEach(t, map[string]pause{
		"a yes":            {[]reaction{saying(recipe, "wipe"), closing}, "~May I run wipe", "yes", []string{"Enjoy."}},
		"a yes, then none": {[]reaction{saying(recipe, "wipe"), nothing}, "~May I run wipe", "yes", []string{"Done."}},
		"a no, then none":  {[]reaction{saying(recipe, "wipe"), nothing}, "~May I run wipe", "no", []string{"My call to wipe was not carried out."}},
		"another message":  {[]reaction{saying(recipe, "wipe"), closing}, "~May I run wipe", "leave that", []string{"Enjoy."}},
		"a dead letter":    {[]reaction{saying(recipe, "lamp"), {err: errRefused}, closing}, "~/retry", "/retry", []string{"Enjoy."}},
	}, func(w *world, tc pause) {
		w.withHousehold()
		w.answersInTurn(tc.rounds...)
		p := w.start()
		w.talk("ann", "soup")
		w.expect("ann", recipe, tc.first)
		p.kill()
		w.start()
		w.talk("ann", tc.goOn)
		w.expect("ann", append([]string{recipe, tc.first}, tc.then...)...)
		w.talk("ann", "thanks")
		w.expectInPrompt(recipe, 1)
	})
}

func TestWhatWasSaidGoesWithTheQuestionThatItAnswered(t *testing.T) {
	type change struct {
		after time.Duration
		text  string
		want  []string
	}
	forEach(t, map[string]change{
		"a further line": {0, "no wait, pumpkin", []string{"Pumpkin."}},
		"/retry":         {time.Minute, "/retry", []string{recipe, "Enjoy.", "Pumpkin."}},
	}, func(w *world, tc change) {
		w.withHousehold()
		w.answersInTurn(saying(recipe, "look"), reaction{takes: 2 * s, text: "Enjoy."}, reaction{text: "Pumpkin."})
		w.start()
		w.talk("ann", "leek soup")
		wait(tc.after)
		w.talk("ann", tc.text)
		w.expect("ann", tc.want...)
		w.expectInPrompt(recipe, 0)
	})
}
