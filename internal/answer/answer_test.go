package answer_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/models"
	"lull/internal/notice"
)

func TestTheFirstMessageIsStamped(t *testing.T) {
	inWorld(t, "and no other", func(w *world) {
		w.job.Messages = append(w.job.Messages, contract.Message{Stamp: "[from an earlier turn]"})
		got := w.reply(says("So.")).Messages
		expect(w, "stamps", []string{got[0].Stamp, got[1].Stamp}, []string{"[Monday 2026-03-02 09:30 UTC]", ""})
		expect(w, "the job's own stamp", w.job.Messages[0].Stamp, "")
	})
}

func TestTextBeforeACall(t *testing.T) {
	const long = "There are two ways.\nThe first is short."
	for name, tc := range map[string]struct {
		script     script
		text, note string
	}{
		"narration before a read":       {script: script{says("Hmm, the weather.", "look"), says("Sunny.")}, text: "Sunny."},
		"an announced effect":           {script: script{says("Sure, I'll do that.", "switch"), says("It is on.")}, text: "It is on."},
		"a short line before an effect": {script: script{says("Lima.", "switch"), says("It is on.")}, text: "Lima.\n\nIt is on."},
		"several lines before a read":   {script: script{says(long, "look", "browse"), says("Sunny.")}, text: long + "\n\nSunny."},
		"said again":                    {script: script{says(long, "look"), says(long + " Take it.")}, text: long + " Take it."},
		"a word that recurs by chance":  {script: script{says("4", "switch"), says("Set for 14:00.")}, text: "4\n\nSet for 14:00."},
		"nothing follows":               {script: script{says("Lima.", "look"), says("")}, text: "Lima."},
		"an effect without a word":      {script: script{calls("switch"), says("")}, text: "Done."},
		"a failed call without a word":  {script: script{says("Lima.", "fly"), says("")}, text: "Lima.", note: "My call to fly was not carried out."},
	} {
		inWorld(t, name, func(w *world) {
			reply := w.reply(tc.script...)
			expect(w, "text", reply.Text, tc.text)
			expect(w, "note", reply.Before.String(), tc.note)
		})
	}
	inWorld(t, "in the draft", func(w *world) {
		w.reply(says(long, "look"), says("Sunny."))
		expect(w, "drafts", w.drafts, []string{long, long + "\n\nSunny."})
	})
	inWorld(t, "ahead of an apology", func(w *world) {
		reply, err := w.try(says(long, "look"), says("Let me see.", "browse"), response{err: errLost})
		expect(w, "failed", err != nil, true)
		expect(w, "text", reply.Text, long)
	})
	inWorld(t, "a read is no answer", func(w *world) {
		_, err := w.try(says("Let me see.", "look"), says(""))
		expect[error](w, "error", err, models.ErrEmpty)
	})
}

func TestMarks(t *testing.T) {
	for name, tc := range map[string]struct {
		crossed          int64
		aside            bool
		script           script
		text             string
		replaces, silent bool
	}{
		"not offered":               {script: script{says("[replace] [silent]")}, text: "[replace] [silent]"},
		"not given":                 {crossed: 1, script: script{says("Rice.")}, text: "Rice."},
		"replace":                   {crossed: 1, script: script{says("[replace] Rice.")}, text: "Rice.", replaces: true},
		"replace before a call":     {crossed: 1, script: script{says("[replace]", "look"), says("Rice.")}, text: "Rice.", replaces: true},
		"replace alone":             {crossed: 1, script: script{says("[replace]"), says("[replace] Rice.")}, text: "Rice."},
		"replace, and only a deed":  {crossed: 1, script: script{says("[replace]", "switch"), says("")}, text: "Done."},
		"an aside that is answered": {aside: true, script: script{says("Rice.")}, text: "Rice."},
		"silent":                    {aside: true, script: script{says("Not for me. [silent]")}, silent: true},
		"silent, with a call":       {aside: true, script: script{says("[silent]", "pay")}, silent: true},
		"silent by saying nothing":  {aside: true, script: script{says("")}, silent: true},
		"silent after an effect":    {aside: true, script: script{calls("switch"), says("[silent]")}, text: "Done."},
	} {
		inWorld(t, name, func(w *world) {
			w.addHistory(1, 10)
			w.job.Crossed, w.job.Aside = tc.crossed, tc.aside
			reply := w.reply(tc.script...)
			expect(w, "text", reply.Text, tc.text)
			expect(w, "replaces", reply.Replaces, tc.replaces)
			expect(w, "silent", reply.Silent, tc.silent)
		})
	}
	inWorld(t, "a mark alone, twice", func(w *world) {
		w.addHistory(1, 10)
		w.job.Crossed = 1
		_, err := w.try(says("[replace]"), says("[replace]"))
		expect[error](w, "error", err, models.ErrEmpty)
		expect(w, "the second prompt's burst", w.lastPrompt().Turns[2].Text, "Hi.")
	})
}

func TestARefusedPromptIsChanged(t *testing.T) {
	inWorld(t, "too long", func(w *world) {
		w.addHistory(4, 1000)
		w.reply(refuses(failure.Shrink), says("So."))
		expect(w, "turns", []int{len(w.prompts[0].Turns), len(w.prompts[1].Turns)}, []int{9, 5})
		expect(w, "the size is learnt", w.Models.Chosen("").Refused()[contract.Letters]/1000, 3)
	})
	inWorld(t, "no tools", func(w *world) {
		w.reply(refuses(failure.DropTools), says("So."))
		w.reply(says("So."))
		for _, p := range w.prompts[1:] {
			expect(w, "tools", p.Tools, nil)
			expect(w, "the model is told", strings.Contains(p.System, "You cannot browse"), true)
		}
	})
	inWorld(t, "no pictures", func(w *world) {
		w.attachPictures("a", 1)
		reply := w.reply(refuses(failure.DropImages), says("So."))
		expect(w, "pictures", w.lastPrompt().Turns[0].Images, nil)
		expect(w, "note", reply.Before.String(), notice.NoVision.Text().String())

		w.job.Messages[0].Text = ""
		reply = w.reply(refuses(failure.DropImages))
		expect(w, "note on a picture alone", reply.Before.String(), notice.NoVision.Text().String())
	})
	inWorld(t, "nothing to change", func(w *world) {
		_, err := w.try(refuses(failure.DropImages))
		expect(w, "error", err, refuses(failure.DropImages).err)
	})
	inWorld(t, "eight times at most", func(w *world) {
		w.job.SystemPrompt = strings.Repeat("s", 1<<20)
		_, err := w.try(slices.Repeat(script{refuses(failure.Shrink)}, 9)...)
		expect(w, "error", err, refuses(failure.Shrink).err)
	})
}

func TestAFallbackAnswersWhileTheModelIsPaused(t *testing.T) {
	inWorld(t, "and the pause is reported", func(w *world) {
		w.Models = new(models.Knowledge).NewSet(w, []contract.Model{w}, nil)
		w.reply(response{err: &failure.Error{Class: failure.Retryable, RetryAfter: time.Minute}}, says("So."))
		expect(w, "pause", w.reply(says("So.")).Paused.RetryAfter, time.Minute)
	})
}

func TestWhenTheHistoryIsToBeSummarised(t *testing.T) {
	for name, tc := range map[string]struct {
		exchanges, cutThrough int64
		answerBytes           int
		trimmed, want         bool
	}{
		"there is room":         {exchanges: 3, answerBytes: 10},
		"the answer fills it":   {exchanges: 3, answerBytes: 2000, want: true},
		"it was cut":            {exchanges: 5, answerBytes: 10, cutThrough: 4, want: true},
		"the store has trimmed": {answerBytes: 10, trimmed: true, want: true},
	} {
		inWorld(t, name, func(w *world) {
			w.addHistory(tc.exchanges, 2000)
			w.job.Memory.Trimmed = tc.trimmed
			reply := w.reply(says(strings.Repeat("a", tc.answerBytes)))
			expect(w, "summarise", reply.Summarise, tc.want)
			expect(w, "cut through", reply.CutThrough, tc.cutThrough)
		})
	}
}

func TestSummarise(t *testing.T) {
	for name, tc := range map[string]struct {
		exchanges       int64
		script          script
		text            string
		through, tokens int64
		fails           bool
	}{
		"none is needed":       {exchanges: 1},
		"at once":              {4, script{says("Notes.")}, "Notes.", 3, 10, false},
		"after a call":         {4, script{calls("switch"), says("Notes.")}, "Notes.", 3, 20, false},
		"after a refusal":      {4, script{refuses(failure.Shrink), says("Notes.")}, "Notes.", 3, 10, false},
		"a long one is cut":    {4, script{says(strings.Repeat("n", 5000))}, strings.Repeat("n", 764) + "\n[…]\n" + strings.Repeat("n", 764), 3, 10, false},
		"a failure is charged": {4, script{says("")}, "", 0, 10, true},
	} {
		inWorld(t, name, func(w *world) {
			w.addHistory(tc.exchanges, 2000)
			w.script = tc.script
			got, err := w.Summarise(w.t.Context(), w.job, nil, w, nil)
			expect(w, "fails", err != nil, tc.fails)
			expect(w, "text", got.Text, tc.text)
			expect(w, "through and tokens", []int64{got.Through, got.Tokens}, []int64{tc.through, tc.tokens})
			expect(w, "ran", w.ran, nil)
			expect(w, "holds the slot", w.holdsSlot.Load(), false)
		})
	}
}
