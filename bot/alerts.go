package bot

import (
	"cmp"
	"strconv"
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

func (a *account) alertOwners(tx *store.Tx, text notice.Text) {
	for _, owner := range a.ownerIDs(tx, a.bot.setup()) {
		a.inPrivate(tx, owner).tell(tx, text)
	}
}

// alertOfLetters tells the owners who was not answered and why.
func (a *account) alertOfLetters(tx *store.Tx) {
	if !tx.Letters.AlertDue(a.id, alertPause) {
		return
	}
	fresh, _ := tx.Letters.MarkAlerted(a.id)
	letters := tx.Letters.Newest(min(fresh, maxAlerts))
	for i, letter := range letters {
		text, buttons := alertOf(letter)
		if i == len(letters)-1 && fresh > len(letters) {
			text = text.Then(notice.AlertMore.With(fresh - len(letters)))
		}
		for _, owner := range a.ownerIDs(tx, a.bot.setup()) {
			to := a.inPrivate(tx, owner)
			part := to.part(text, buttons...)
			part.Role, part.Follows = store.Alert, strconv.FormatInt(letter.ID, 10)
			to.queue(tx, part)
		}
	}
}

func alertOf(letter store.DeadLetter) (notice.Text, []button) {
	cause := clip.Line(letter.Error, causeChars)
	place := cmp.Or(letter.Title, letter.Chat)
	switch {
	case letter.Kind == store.KindEvent:
		return notice.AlertEvent.With(cmp.Or(place, letter.Platform), cause), nil
	case letter.Kind == store.KindSend && letter.Unsure:
		return notice.AlertSend.With(place, cause), []button{resendButton(letter.ID)}
	case letter.Kind == store.KindSend:
		return notice.AlertRefused.With(place, cause), []button{resendButton(letter.ID)}
	case letter.Name != "" && letter.Name != place:
		return notice.AlertTurnInGroup.With(letter.Name, place, cause), []button{retryButton(letter.ID)}
	}
	return notice.AlertTurn.With(place, cause), []button{retryButton(letter.ID)}
}
