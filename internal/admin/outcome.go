package admin

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"lull/internal/replay"
	"lull/store"
)

// subject identifies a press of a button. Its outcome is read from the database for each
// page, so it stays true after a restart and after other people's actions.
type subject struct {
	letter, through int64 // it was for one letter, or for all through an ID
	first, last     int64 // its receipts

	tried, work, probed int64 // for Try now: when, in Unix seconds, and what it set going

	task int64
	did  deed // to that task
}

func (s subject) changed() bool { return s.first != 0 }

// outcome is what the page says of the last press. Its tone is a class in the style sheet.
type outcome struct{ Tone, Text, Error string }

const unchanged = "That press changed nothing. "

func (v *view) readOutcome(tx *store.Tx) outcome {
	press := v.Address.subject
	receipts := tx.Receipts.Between(press.first, press.last)
	switch {
	case press.changed() && len(receipts) == 0: // they have expired
		return outcome{}
	case press.through != 0:
		return v.afterReplayAll(receipts, press.through)
	case press.changed():
		return v.afterChange(receipts[0], "Replayed dead letter %d.", "Dropped dead letter %d.")
	case press.letter != 0:
		return v.afterNoChange(tx, press.letter)
	}
	return outcome{}
}

func (v *view) afterChange(r store.Receipt, replayed, dropped string) outcome {
	if !r.Dropped {
		o := v.wordFate(r)
		o.Text = fmt.Sprintf(replayed, r.Letter) + " " + o.Text
		return o
	}
	o := outcome{Text: fmt.Sprintf(dropped, r.Letter)}
	if v.Unscrubbed {
		o.Tone = "warn"
		o.Text += " Another program is reading the database, so the last traces will leave the disk when it has finished."
	}
	return o
}

func (v *view) wordFate(r store.Receipt) outcome {
	switch fate := r.Fate; {
	case fate.Letter == r.Letter:
		return outcome{Tone: "warn", Text: strings.TrimSpace("A limit refused it, so it is still a dead letter. " + v.remarkOnObstacle(r.Letter))}
	case fate.Letter != 0:
		return outcome{"bad", fmt.Sprintf("It failed again, and is now dead letter %d.", fate.Letter), fate.Error}
	case fate.Waiting && fate.Error != "":
		return outcome{"warn", "It failed again, and lull is still trying.", fate.Error}
	case fate.Waiting:
		return outcome{Text: "lull is working on it."}
	case fate.Delivered:
		return outcome{Tone: "good", Text: "The answer has been delivered."}
	}
	return outcome{Text: "It is no longer in the queue, and no answer was delivered."}
}

func (v *view) afterNoChange(tx *store.Tx, id int64) outcome {
	if letter, exists := v.Heads[id]; exists {
		if obstacle := v.Judge.Obstacle(letter); obstacle.Reason != 0 {
			return outcome{Tone: "warn", Text: fmt.Sprintf("Dead letter %d stays: %s.", id, obstacle.Explain(v.when))}
		}
		return outcome{}
	}
	if receipt, found := tx.Receipts.For(id); found {
		return v.afterChange(receipt, unchanged+"Dead letter %d has already been replayed.", unchanged+"Dead letter %d has already been dropped.")
	}
	return outcome{Text: unchanged + fmt.Sprintf("There is no dead letter %d.", id)}
}

func (v *view) afterReplayAll(receipts []store.Receipt, through int64) outcome {
	var delivered, waiting, failed, refused, ended int
	replayed := map[int64]bool{}
	for _, r := range receipts {
		replayed[r.Letter] = true
		switch {
		case r.Fate.Letter == r.Letter:
			refused++
		case r.Fate.Letter != 0:
			failed++
		case r.Fate.Waiting:
			waiting++
		case r.Fate.Delivered:
			delivered++
		default:
			ended++
		}
	}
	left := slices.DeleteFunc(slices.Clone(v.Plan.Left), func(l replay.Left) bool { return l.ID > through || replayed[l.ID] })

	sentences := []string{"Replayed " + count(len(receipts), "dead letter") + "."}
	if len(receipts) == 0 {
		sentences[0] = strings.TrimSpace(unchanged)
		if !slices.ContainsFunc(slices.Collect(maps.Keys(v.Heads)), func(id int64) bool { return id <= through }) {
			sentences = append(sentences, "Those dead letters have already been replayed or dropped.")
		}
	}
	say := func(n int, format string) {
		if n > 0 {
			sentences = append(sentences, fmt.Sprintf(format, n))
		}
	}
	say(delivered, "Delivered: %d.")
	say(waiting, "Still in the queue: %d.")
	say(failed, "Failed again: %d.")
	say(refused, "Refused by a limit, and still dead letters: %d.")
	say(ended, "Stopped or dropped: %d.")
	result := outcome{Text: strings.Join(append(sentences, WordLeft(left)...), " ")}
	if failed > 0 {
		result.Tone = "bad"
	} else if refused > 0 || len(left) > 0 {
		result.Tone = "warn"
	}
	return result
}
