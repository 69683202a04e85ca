package command

import (
	"slices"

	"lull/internal/access"
	"lull/internal/notice"
	"lull/internal/replay"
	"lull/store"
)

func startAfresh(r Request) Outcome {
	r.Tx.Conversations.StartAfresh(r.Conversation)
	return say(notice.Afresh.Text())
}

func forget(r Request) Outcome {
	r.Tx.Conversations.Forget(r.Conversation, r.Person)
	return Outcome{} // the confirmation follows once the words have left the disk
}

// whose returns the person whose work a command reaches, or "" for everyone's.
func (r Request) whose() string {
	if r.mayChange() {
		return ""
	}
	return r.Person
}

func stop(r Request) Outcome {
	hadParts := r.Tx.Outbox.DropUnsent(r.Conversation, r.whose())
	hadMessages := r.Tx.Bursts.Interrupt(r.Conversation, r.whose())
	if hadParts || hadMessages {
		return say(notice.Stopped.Text())
	}
	return say(notice.NothingToStop.Text())
}

func retry(r Request) Outcome {
	if spent, is := access.BudgetSpent(r.Tx.Spending, r.Limits, r.Account, r.Person, r.Owner); is {
		return say(spent.Notice(r.Zone))
	}
	if r.named() != 0 {
		return r.replayNamed(store.KindTurn)
	}
	letters := r.letters(r.Conversation, store.KindTurn)
	obstacles := r.replay(letters)
	someReplayed := len(r.letters(r.Conversation, store.KindTurn)) < len(letters)
	switch {
	case someReplayed:
	case r.Tx.Bursts.RetryNow(r.Conversation, r.whose()):
		return say(obstacles.Then(notice.OnIt.Text()))
	case !r.Tx.Messages.AskAgain(r.Conversation, r.Person) && obstacles == nil:
		return say(notice.NothingToRetry.Text())
	}
	return say(obstacles)
}

func resend(r Request) Outcome {
	if r.named() != 0 {
		return r.replayNamed(store.KindSend)
	}
	if letters := r.letters(r.Conversation, store.KindSend); len(letters) > 0 {
		return say(r.replay(letters))
	}
	return say(notice.NothingToResend.Text())
}

// letters lists a conversation's dead letters of one kind that the asker may replay:
// an owner all, and others this chat's sends and their own turns.
func (r Request) letters(conversation int64, kind store.Kind) []store.LetterHead {
	if conversation != r.Conversation && !r.Owner {
		return nil
	}
	return slices.DeleteFunc(r.Tx.Letters.Heads(conversation), func(l store.LetterHead) bool {
		someoneElses := kind == store.KindTurn && !r.mayChange() && l.Person != r.Person
		return l.Kind != kind || someoneElses
	})
}

// replay returns what to say of the letters that stay, or nil.
func (r Request) replay(letters []store.LetterHead) (obstacles notice.Text) {
	var barred bool
	limited := map[string]bool{}
	for _, l := range (replay.Rules{Limits: r.Limits}).Replay(r.Tx, letters).Left {
		switch l.Reason {
		case replay.NoAccess:
			barred = true
		case replay.DaySpent:
			limited[l.Person] = true
			obstacles = notice.HealthDaySpent.With(len(limited), notice.Time(l.Until.In(r.Zone)))
		default: // retry has checked the month's budget, and no command reaches an event
		}
	}
	if barred {
		return obstacles.Then(notice.HealthNoAccess.Text())
	}
	return obstacles
}

// replayNamed obeys a button, which may be on an owner's alert about another chat.
func (r Request) replayNamed(kind store.Kind) Outcome {
	letter, exists := r.Tx.Letters.Get(r.named())
	if !exists || letter.Kind != kind {
		return say(notice.AlreadySettled.Text())
	}
	letters := r.letters(letter.Conversation, kind)
	if kind == store.KindTurn { // a send's button replays all of the chat's parts, since they share one apology
		letters = slices.DeleteFunc(letters, func(l store.LetterHead) bool { return l.ID != letter.ID })
	}
	if len(letters) == 0 {
		return say(notice.NothingToRetry.Text())
	}
	if obstacles := r.replay(letters); obstacles != nil || letter.Conversation == r.Conversation {
		return say(obstacles)
	}
	return say(notice.OnIt.Text())
}

func yes(r Request) Outcome { return r.decide(true) }
func no(r Request) Outcome  { return r.decide(false) }

func (r Request) decide(yes bool) Outcome {
	if r.Tx.Questions.Decide(r.Conversation, r.Message, r.named(), yes) {
		return Outcome{}
	}
	return say(notice.NoQuestion.Text())
}
