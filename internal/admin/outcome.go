package admin

import (
	"fmt"
	"slices"
	"strings"

	"lull/internal/health"
	"lull/store"
)

const receiptsKept = 50

// subject is what a button was pressed for: one letter, or all through an ID.
type subject struct{ letter, through int64 }

// receipt is what a press did. It is kept in memory, so that the page can say what came of it.
type receipt struct {
	subject
	dropped  bool
	replayed []store.Trail
	left     int // letters that Replay all could not replay
}

// keep and find need s.acting.
func (s *server) keep(r receipt) {
	s.receipts = append(s.receipts[max(0, len(s.receipts)+1-receiptsKept):], r)
}

func (s *server) find(about subject) (_ receipt, found bool) {
	for _, r := range slices.Backward(s.receipts) {
		if r.subject == about {
			return r, true
		}
	}
	return receipt{}, false
}

// outcome is what the page says of the last press. Its tone is a class in the style sheet.
type outcome struct{ Tone, Text, Error string }

// outcomeOf returns what words an outcome as it stands in a transaction.
func (s *server) outcomeOf(about subject, rules health.Rules) func(*store.Tx) outcome {
	s.acting.Lock()
	defer s.acting.Unlock()
	done, found := s.find(about)
	unscrubbed := s.unscrubbed
	return func(tx *store.Tx) outcome {
		switch {
		case done.dropped && unscrubbed:
			return outcome{Tone: "warn", Text: fmt.Sprintf("Dropped dead letter %d. "+
				"Another program is reading the database, so the last traces will leave the disk when it has finished.", about.letter)}
		case done.dropped:
			return outcome{Text: fmt.Sprintf("Dropped dead letter %d.", about.letter)}
		case found && about.letter != 0:
			return afterReplay(about.letter, tx.Follow(done.replayed[0]))
		case found:
			return afterReplayAll(tx, done)
		case about.letter != 0:
			return withoutReceipt(tx, rules, about.letter)
		}
		return outcome{}
	}
}

func afterReplay(id int64, fate store.Fate) outcome {
	replayed := fmt.Sprintf("Replayed dead letter %d. ", id)
	switch {
	case fate.Letter != 0:
		return outcome{"bad", replayed + fmt.Sprintf("It failed again, and is now dead letter %d.", fate.Letter), fate.Error}
	case fate.Waiting && fate.Error != "":
		return outcome{"warn", replayed + "It failed again, and lull is still trying.", fate.Error}
	case fate.Waiting:
		return outcome{Text: replayed + "lull is working on it."}
	case fate.Delivered:
		return outcome{Tone: "good", Text: replayed + "The answer has been delivered."}
	}
	return outcome{Text: replayed + "It is no longer in the queue."}
}

func afterReplayAll(tx *store.Tx, done receipt) outcome {
	var delivered, waiting, failed int
	for _, trail := range done.replayed {
		switch fate := tx.Follow(trail); {
		case fate.Letter != 0:
			failed++
		case fate.Waiting:
			waiting++
		case fate.Delivered:
			delivered++
		}
	}
	sentences := []string{"Replayed " + count(len(done.replayed), "dead letter") + "."}
	say := func(n int, format string) {
		if n > 0 {
			sentences = append(sentences, fmt.Sprintf(format, n))
		}
	}
	say(delivered, "Delivered: %d.")
	say(waiting, "Still in the queue: %d.")
	say(failed, "Failed again: %d.")
	say(done.left, "Left, because they cannot be replayed now: %d.")
	result := outcome{Text: strings.Join(sentences, " ")}
	if failed > 0 {
		result.Tone = "bad"
	}
	return result
}

func withoutReceipt(tx *store.Tx, rules health.Rules, id int64) outcome {
	letter, exists := tx.DeadLetter(id)
	if !exists {
		return outcome{Text: fmt.Sprintf("There is no dead letter %d. It may have been replayed or dropped elsewhere.", id)}
	}
	if err := obstacle(tx, rules, letter); err != nil {
		return outcome{Tone: "warn", Text: fmt.Sprintf("Dead letter %d stays: %v.", id, err)}
	}
	return outcome{}
}
