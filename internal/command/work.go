package command

import (
	"slices"

	"lull/internal/budget"
	"lull/internal/notice"
	"lull/store"
)

func startAfresh(r Request) Outcome {
	r.Tx.StartAfresh(r.Conversation)
	return say(notice.Afresh.Text())
}

func forget(r Request) Outcome {
	r.Tx.Forget(r.Conversation)
	return Outcome{Reply: notice.Forgotten.Text(), Erased: true}
}

// whose returns the person whose work a command reaches, or "" for everyone's.
func (r Request) whose() string {
	if r.mayChange() {
		return ""
	}
	return r.Person
}

func stop(r Request) Outcome {
	hadParts := r.Tx.DropUnsent(r.Conversation, r.whose())
	var hadMessages bool
	if r.mayChange() {
		hadMessages = r.Tx.Stop(r.Conversation)
	} else {
		hadMessages = r.Tx.StopOwn(r.Conversation, r.Person)
	}
	if hadParts || hadMessages {
		return say(notice.Stopped.Text())
	}
	return say(notice.NothingToStop.Text())
}

func retry(r Request) Outcome {
	if spent, is := budget.Check(r.Tx, r.Limits, r.Account, r.Person, r.Owner); is {
		return say(spent.Notice(r.Zone))
	}
	letters := r.Tx.LetterIDs(r.Conversation, store.KindTurn, r.whose())
	if r.named() != 0 {
		return r.replayNamed(store.KindTurn, letters)
	}
	if len(letters) > 0 {
		return say(r.replay(letters))
	}
	if r.endBackoff() {
		return say(notice.OnIt.Text())
	}
	if r.Tx.AskAgain(r.Conversation, r.Person) {
		return Outcome{}
	}
	return say(notice.NothingToRetry.Text())
}

func (r Request) endBackoff() (hasBurst bool) {
	if r.mayChange() {
		return r.Tx.RetryNow(r.Conversation)
	}
	return r.Tx.RetryOwn(r.Conversation, r.Person)
}

func resend(r Request) Outcome {
	if r.named() != 0 {
		return r.replayNamed(store.KindSend, r.Tx.LetterIDs(r.Conversation, store.KindSend, ""))
	}
	if r.Tx.ReplayAll(r.Conversation, store.KindSend) > 0 {
		return Outcome{}
	}
	return say(notice.NothingToResend.Text())
}

// replay leaves the letters of people who have reached the daily limit, since their turns
// would be dropped unanswered. It returns what to say of that, or nil.
func (r Request) replay(letters []int64) (obstacle notice.Text) {
	limited := map[string]bool{}
	for _, id := range letters {
		letter, _ := r.Tx.DeadLetter(id)
		exempt := r.IsOwner(letter.Account, letter.Person) || letter.Person == r.Person || letter.Person == "" // the asker's own budget has been checked
		spent, is := budget.Check(r.Tx, r.Limits, letter.Account, letter.Person, exempt)
		if is {
			limited[letter.Person] = true
			obstacle = notice.HealthDaySpent.With(len(limited), notice.Time(spent.Until.In(r.Zone)))
		} else {
			_ = r.Tx.Replay(id) // it was listed in this transaction
		}
	}
	return obstacle
}

// replayNamed obeys a button. The asker may replay the letters in own, and an owner also another chat's, from an alert.
func (r Request) replayNamed(kind store.Kind, own []int64) Outcome {
	letter, exists := r.Tx.DeadLetter(r.named())
	switch {
	case !exists || letter.Kind != kind:
		return say(notice.AlreadySettled.Text())
	case !slices.Contains(own, letter.ID) && !r.Owner:
		return say(notice.NothingToRetry.Text())
	case kind == store.KindSend: // one notice stands for all of a chat's parts
		r.Tx.ReplayAll(letter.Conversation, kind)
	default:
		if obstacle := r.replay([]int64{letter.ID}); obstacle != nil {
			return say(obstacle)
		}
	}
	if letter.Conversation == r.Conversation {
		return Outcome{}
	}
	return say(notice.OnIt.Text())
}

func yes(r Request) Outcome { return r.decide(true) }
func no(r Request) Outcome  { return r.decide(false) }

func (r Request) decide(yes bool) Outcome {
	if r.Tx.Decide(r.Conversation, r.Message, r.named(), yes) {
		return Outcome{}
	}
	return say(notice.NoQuestion.Text())
}
