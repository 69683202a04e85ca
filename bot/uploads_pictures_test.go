package bot_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/internal/notice"
)

const (
	paintFox  = `make_picture {"prompt":"fox"}`
	addHat    = `make_picture {"prompt":"hat","edit":true}`
	noPicture = "A picture could not be made."
)

func TestFailedPictureIsToldAndNotPaidForAgain(t *testing.T) {
	unknown := notice.OutcomeUnknown.With("make_picture").In("en")
	type fault struct {
		takes        time.Duration
		err          error
		full         string
		told, result string
		counted      int
	}
	forEach(t, map[string]fault{
		"refuses":       {err: errRefused, told: noPicture, result: "~403"},
		"fails":         {err: errHangUp, told: unknown, result: "~outcome is unknown", counted: 1},
		"hangs":         {takes: time.Hour, told: unknown, result: "~outcome is unknown", counted: 1},
		"no room":       {full: "uploads", told: "~no room", result: "~No file was sent", counted: 1},
		"room for once": {full: "pictures", told: "<photo fox>", result: "~is queued", counted: 1},
	}, func(w *world, f fault) {
		st := w.withStudio()
		st.behave(f.takes, f.err)
		if f.full != "" {
			w.leaveNoRoomIn(f.full)
		}
		w.onGo(paintFox, paintFox)
		st.start()
		w.say("ann", "go")
		wait(min(f.takes, 5*time.Minute) + 5*s)
		posts := slices.DeleteFunc(w.texts("ann"), func(text string) bool { return !matches(text, f.told) })
		equal(w.t, "how often the chat is told", len(posts), 1)
		equal(w.t, "whether the text has come", slices.Contains(w.texts("ann"), "done"), true)
		w.expectResults(f.result, f.result)
		equal(w.t, "pictures asked for", len(st.done()), 1)
		equal(w.t, "pictures counted", w.inDatabase(`SELECT sum(pictures) FROM usage`), f.counted)
	})
}

func TestEditTakesTheNewestPicture(t *testing.T) {
	type scene struct {
		photo bool
		full  string
		steps []string
		want  []string
	}
	forEach(t, map[string]scene{
		"none":                 {steps: []string{addHat}, want: []string{noPicture}},
		"the person's":         {photo: true, steps: []string{addHat}, want: []string{"fine", "<photo photo+hat>"}},
		"one just made":        {photo: true, steps: []string{paintFox, addHat}, want: []string{"fine", "<photo fox>", "<photo fox+hat>"}},
		"one that is not kept": {photo: true, full: "pictures", steps: []string{paintFox, addHat}, want: []string{"fine", "<photo fox>", noPicture}},
	}, func(w *world, sc scene) {
		w.onGo(sc.steps...)
		w.withStudio().start()
		if sc.photo {
			w.sendFile(bot.File{Kind: bot.Photo}, jpeg)
			wait(time.Minute)
		}
		if sc.full != "" {
			w.leaveNoRoomIn(sc.full)
		}
		w.talk("ann", "go")
		w.expectAmong("ann", append(sc.want, "done")...)
	})
}

func TestEditTakesAPictureOfAnEarlierAnswer(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withStudio().start()
		for _, step := range []string{paintFox, addHat} {
			w.onGo(step)
			w.talk("ann", "go")
			wait(time.Minute)
		}
		w.expectAmong("ann", "<photo fox>", "done", "<photo fox+hat>", "done")
	})
}

func TestEditNeverTakesAnOlderPicture(t *testing.T) {
	forEach(t, map[string]func(*world){
		"a photo that cannot be read": func(w *world) { w.sendFile(bot.File{Kind: bot.Photo}, "missing") },
		"a picture whose turn was stopped": func(w *world) {
			w.model.on(func(c *call) reaction {
				r := stepsOnGo(paintFox)(c)
				r.takes = time.Duration(len(c.results())) * time.Minute
				return r
			})
			w.talk("ann", "go")
			w.say("ann", "/stop")
		},
	}, func(w *world, loseNewest func(*world)) {
		st := w.withStudio()
		w.onGo()
		st.start()
		w.sendFile(bot.File{Kind: bot.Photo}, jpeg)
		wait(time.Minute)
		loseNewest(w)
		wait(time.Minute)
		w.onGo(addHat)
		w.talk("ann", "go")
		w.expectResults("~no picture in view")

		w.sendFile(bot.File{Kind: bot.Photo}, jpeg)
		wait(time.Minute)
		w.talk("ann", "go")
		w.expectResults("~is queued")
	})
}

func TestPictureOfAToolIsWithheldWithItsResult(t *testing.T) {
	inWorld(t, func(w *world) {
		st := w.withStudio()
		st.brings = []contract.Upload{{Kind: contract.Photo, Name: "map.jpg", Data: []byte(jpeg)}}
		w.onGo("fetch")
		st.start()
		w.talk("ann", "go")
		for _, shown := range []int{1, 0} {
			st.isGone.Store(shown == 0)
			wait(time.Minute)
			w.talk("ann", "well?")
			equal(t, "pictures shown", len(w.model.last().Turns[0].Images), shown)
		}
	})
}

func TestPictureOfAToolGoesToTheModelAndTheChat(t *testing.T) {
	inWorld(t, func(w *world) {
		st := w.withStudio()
		st.brings = []contract.Upload{{Kind: contract.Photo, Name: "map.jpg", Data: []byte(jpeg)}}
		w.onGo("fetch")
		st.start()
		w.talk("ann", "go")
		w.expect("ann", "done", "<photo "+jpeg+">")
		equal(t, "pictures shown", len(w.model.last().Turns[0].Images), 1)
	})
}

func TestDailyPicturesHoldForParallelCalls(t *testing.T) {
	inWorld(t, func(w *world) {
		st := w.withStudio()
		st.behave(3*s, nil)
		w.options.Limits.PicturesPerDay = 3
		w.model.on(func(c *call) reaction {
			if len(c.results()) > 0 {
				return reaction{text: "done"}
			}
			return reaction{calls: callsOf(paintFox, `make_picture {"prompt":"owl"}`)}
		})
		st.start()
		w.say("ann", "go")
		w.sayInGroup("ann", "@go")
		wait(20 * s)
		equal(t, "pictures", len(st.done()), 3)
		chats := strings.Join(slices.Concat(w.texts("ann"), w.texts("group")), "\n")
		equal(t, "pictures sent", strings.Count(chats, "<photo"), 3)
		equal(t, "refusals", strings.Count(chats, noPicture), 1)

		w.skew.Store(int64(24 * time.Hour))
		w.say("ann", "go")
		wait(20 * s)
		equal(t, "pictures after a day", len(st.done()), 5)
	})
}

func TestPictureOfAStoppedTurnStaysUnsent(t *testing.T) {
	for command, noted := range map[string]int{"/stop": 1, "/forget": 0} {
		inWorld(t, func(w *world) {
			st := w.withStudio()
			st.behave(10*s, nil)
			w.onGo(paintFox)
			st.start()
			w.talk("ann", "go")
			w.say("ann", command)
			wait(time.Minute)
			w.talk("ann", "well?")
			w.expect("ann", "~", "fine")
			w.expectInPrompt(notReceived, noted)
			w.expectStoredFiles(0)
		})
	}
}

func TestPictureOutlastsADatabaseThatTakesNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		st := w.withStudio()
		st.behave(2*s, nil)
		w.onGo(paintFox)
		p := st.start()
		w.talk("ann", "go")
		p.stall(1500 * ms)
		wait(10 * s)
		w.expectAmong("ann", "<photo fox>", "done")
	})
}

// The person's photo is older than the fox, so an edit must never take it.
func TestPictureIsPaidForOnceWithAKillAtEachStep(t *testing.T) {
	killAtEachStep(t, func(w *world, arm func()) {
		st := w.withStudio()
		w.canFind = true
		w.onGo(paintFox)
		st.start()
		w.sendFile(bot.File{Kind: bot.Photo}, jpeg)
		wait(20 * s)
		arm()
		w.say("ann", "go")
		st.keepRunning(20 * s)
		w.expectStoredFiles(0)
		if len(st.done()) > 1 {
			w.t.Errorf("these were painted: %q", st.done())
		}
		if !slices.Contains(w.texts("ann"), "<photo fox>") {
			w.expect("ann", "fine", "~make_picture", "done")
			w.expectInPrompt("is queued", 0)
			return
		}
		w.expectAmong("ann", "fine", "<photo fox>", "done")
		w.processes[len(w.processes)-1].kill()
		st.keepRunning(s)
		w.onGo(addHat)
		w.talk("ann", "go")
		equal(w.t, "whether the older picture was edited", slices.Contains(st.done(), "photo+hat"), false)
	})
}
