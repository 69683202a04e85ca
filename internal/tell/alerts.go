package tell

import (
	"cmp"
	"time"

	"lull/internal/clip"
	"lull/internal/notice"
	"lull/store"
)

const (
	alertPause = 15 * time.Minute
	maxAlerts  = 3 // at a time; further dead letters are only counted
	causeChars = 300
)

// AlertOfCrash tells the owners that lull has started after a crash, unless they have just heard that.
func (a Account) AlertOfCrash(tx *store.Tx, owners []string) {
	if !tx.Accounts.Once(a.ID, "crash", tx.Now().Add(alertPause)) {
		return
	}
	for _, owner := range owners {
		a.InPrivate(tx, owner).Tell(tx, notice.Restarted.Text())
	}
}

// AlertIsDue reports whether AlertOfLetters has anything to do.
func (a Account) AlertIsDue(tx *store.Tx) bool { return tx.Letters.AlertDue(a.ID, alertPause) }

// AlertOfLetters tells the owners who was not answered and why.
func (a Account) AlertOfLetters(tx *store.Tx, owners []string) {
	if !a.AlertIsDue(tx) {
		return
	}
	fresh := tx.Letters.MarkAlerted(a.ID)
	letters := tx.Letters.Newest(min(fresh, maxAlerts))
	for i, letter := range letters {
		text, buttons := alertOf(letter)
		if i == len(letters)-1 && fresh > len(letters) {
			text = text.Then(notice.AlertMore.With(fresh - len(letters)))
		}
		for _, owner := range owners {
			to := a.InPrivate(tx, owner)
			part := to.Part(store.Alert, text, buttons...)
			part.AboutLetter = letter.ID
			to.Queue(tx, part)
		}
	}
}

func alertOf(letter store.DeadLetter) (notice.Text, []Button) {
	cause := clip.Line(letter.Error, causeChars)
	place := cmp.Or(letter.Title, letter.Chat)
	switch {
	case letter.Kind == store.KindEvent:
		return notice.AlertEvent.With(cmp.Or(place, letter.Platform), cause), nil
	case letter.Kind == store.KindSend && letter.Unsure:
		return notice.AlertSend.With(place, cause), []Button{Resend(letter.ID)}
	case letter.Kind == store.KindSend:
		return notice.AlertRefused.With(place, cause), []Button{Resend(letter.ID)}
	case letter.Name != "" && letter.Name != place:
		return notice.AlertTurnInGroup.With(letter.Name, place, cause), []Button{Retry(letter.ID)}
	}
	return notice.AlertTurn.With(place, cause), []Button{Retry(letter.ID)}
}
