package bot_test

import (
	"testing"
	"time"

	"lull/bot/stats"
)

func TestChatAndStatsGiveOneCauseOfADelay(t *testing.T) {
	type delay struct {
		model, tool time.Duration // each round's
		silent      bool
		cause       stats.Cause
		name, told  string
	}
	forEach(t, map[string]delay{
		"a model that says nothing":       {time.Hour, 0, true, stats.SilentModel, "small", "~isn't answering"},
		"one that writes slowly":          {time.Hour, 0, false, stats.SlowModel, "small", "~still working"},
		"one that has just had a round":   {13 * s, s, true, stats.SlowModel, "small", "~still working"},
		"tools that were each quite slow": {700 * ms, 9 * s, true, stats.SlowTool, "look", "~tool look"},
	}, func(w *world, tc delay) {
		w.withHousehold().behave(tc.tool, nil)
		w.bare = true // a draft would take the notice's place
		w.model.on(func(c *call) reaction {
			takes := tc.model
			if c.n == 4 {
				takes += 5 * s
			}
			return reaction{takes: takes, silent: tc.silent, calls: callsOf(`look {"n":` + string(rune('0'+c.n)) + `}`)}
		})
		p := w.start()
		asked := w.say("ann", "a")
		wait(quiet + 29*s)
		equal(t, "the holdups before 30 s", len(p.bot.Stats().Holdups), 0)
		wait(2 * s)
		w.expect("ann", tc.told)
		holdups := p.bot.Stats().Holdups
		if len(holdups) != 1 || holdups[0].Cause != tc.cause || holdups[0].Name != tc.name || !holdups[0].Since.Equal(asked.Sent.Add(quiet)) {
			t.Errorf("the holdups are %+v, want %s of %s", holdups, tc.cause, tc.name)
		}
	})
}
