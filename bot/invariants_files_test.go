package bot_test

import (
	"bytes"
	"slices"
	"strings"

	"lull/bot/contract"
	"lull/store"
)

// The invariants in this file are about files. That no picture is made twice is checkConsent's rule for every effect.

// checkFiles: a file arrives once in its chat or is a dead letter, unless it was stopped. Only a dead letter's file stays stored.
func (sim *simulation) checkFiles(letters []store.DeadLetter) {
	for _, file := range sim.uploads {
		asker := sim.askerOfWord(file.word)
		shown := slices.DeleteFunc(slices.Clone(sim.sightings), func(seen *sighting) bool { return seen.Text != file.text() })
		isDead := slices.ContainsFunc(letters, file.isIn)
		switch {
		case len(shown) > 1, len(shown) == 1 && (shown[0].Chat != asker.chat || shown[0].until != 0):
			sim.t.Errorf("%q came twice, to the wrong chat or only for a while", file.text())
		case len(shown) == 0 && !isDead && !sim.stoppedSince(asker, file.queued):
			sim.t.Errorf("%q was lost", file.text())
		case file.isStored != isDead:
			sim.t.Errorf("%q is stored: %v, and is a dead letter: %v", file.text(), file.isStored, isDead)
		}
	}
	for _, run := range sim.toolRuns {
		if run.word.wish == wishDraw {
			sim.checkPictures(run.word)
		}
	}
}

func (f simFile) isIn(letter store.DeadLetter) bool {
	return bytes.Contains(letter.Payload, []byte(f.key))
}

// textOf is what a chat would have shown of a dead letter.
func (r *runRecord) textOf(letter store.DeadLetter) string {
	for _, file := range r.uploads {
		if file.isIn(letter) {
			return file.text()
		}
	}
	return letter.Text()
}

// checkPictures: each picture that was paid for is queued once, unless lull may not have got it or was told to stop.
func (sim *simulation) checkPictures(word simWord) {
	isPaid := func(run toolRun) bool { return run.word == word && run.acted }
	isOwed := func(run toolRun) bool {
		return isPaid(run) && run.reported && !sim.troubled(run.at, run.at.Add(simToolTimeout)) && !sim.stoppedSince(sim.askerOfWord(word), run.at)
	}
	paid, owed, queued := countOf(sim.toolRuns, isPaid), countOf(sim.toolRuns, isOwed), sim.filesFor(word)
	if queued > paid || queued < owed {
		sim.t.Errorf("%v was painted %d times, and queued %d times", word, paid, queued)
	}
}

func (r *runRecord) filesFor(word simWord) int {
	return countOf(r.uploads, func(file simFile) bool { return file.word == word })
}

func tellsOfFile(made contract.ToolCall) bool {
	return strings.Contains(made.Result, "is queued for the chat")
}
