package bot

import (
	"fmt"
	"strings"

	"lull/store"
)

const (
	summaryPrompt = "You keep the notes of a conversation. Merge the old notes and the new messages into new notes of at most %d words. " +
		"Keep names, facts, preferences, decisions and open questions. Write only the notes."

	// maxFolds bounds the calls spent on one conversation at a time.
	maxFolds = 4
)

// foldHistories summarises old turns, one conversation at a time and away
// from any reply. If it fails, those turns are simply left out of the prompt.
func (b *Bot) foldHistories() {
	for {
		select {
		case j := <-b.toFold:
			for range maxFolds {
				if !b.fold(j) {
					break
				}
			}
		case <-b.serving.Done():
			return
		}
	}
}

// fold moves the turns that are not among the recent ones into the summary, and reports whether it did.
func (b *Bot) fold(j job) bool {
	room := b.promptBytes()
	var recent store.Memory
	var old []store.Message
	var settings store.Settings
	if !b.view(func(tx *store.Tx) {
		if recent = tx.Recall(j.Conversation, room/2); recent.Trimmed && !b.outOfTokens(tx) {
			old = tx.Oldest(j.Conversation, recent.SummaryTurn, recent.History[0].Turn, room*2/3)
			settings = tx.Settings(j.Conversation)
		}
	}) || len(old) == 0 {
		return false
	}

	var text strings.Builder
	fmt.Fprintf(&text, "Old notes:\n%s\n\nNew messages:\n", recent.Summary)
	for _, e := range exchanges(old, j.Chat.Group) {
		fmt.Fprintf(&text, "User: %s\nAssistant: %s\n", clip(e.asked, room/3), clip(e.answered, room/3))
	}
	longest := min(room/5, 3000)
	prompt := Prompt{System: fmt.Sprintf(summaryPrompt, longest/8), Turns: []Turn{{Text: text.String()}}}
	answer, cause := b.chosen(settings.Model).generate(b.serving, prompt, false)
	if cause != nil && b.serving.Err() == nil {
		b.warn("cannot summarise a history, so it is trimmed", "conversation", j.Conversation, "error", cause)
	}
	b.stats.add(func(s *Stats) { s.Tokens += answer.Tokens })
	var saved bool
	return b.update(func(tx *store.Tx) {
		tx.Charge(j.account.id, "", store.Usage{Tokens: answer.Tokens})
		saved = cause == nil && tx.SaveSummary(j.Conversation, recent.SummaryTurn, old[len(old)-1].Turn, clip(answer.Text, longest))
	}) && saved
}
