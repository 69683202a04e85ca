package bot

import (
	"fmt"
	"strings"
	"time"

	"lull/store"
)

func (q request) invite() string {
	code := q.tx.Invite(q.account.id)
	text := fmt.Sprintf("This lets one person in, within %s. They send me:\n/start %s",
		count(int(store.InviteLifetime/(24*time.Hour)), "day"), code)
	if link := q.account.startLink(code); link != "" {
		text += "\nor open " + link
	}
	if !q.Chat.Group {
		return text
	}
	q.account.notifyPrivately(q.tx, q.Author, text)
	return "I've sent you the code in private."
}

func (q request) revoke() string {
	switch {
	case q.argument == "":
	case q.tx.Revoke(q.account.id, q.argument), q.tx.Revoke(q.account.id, strings.ToUpper(q.argument)):
		return "Revoked."
	default:
		return "That is no guest's ID or unused code. Owners, and people listed in the configuration, can't be revoked from the chat."
	}
	var lines []string
	for _, member := range q.tx.Members(q.account.id) {
		if !member.Owner {
			lines = append(lines, member.Person+": "+member.Name)
		}
	}
	if len(lines) == 0 {
		return "There are no guests."
	}
	return "Remove a guest with /revoke and their ID:\n" + joinLines(lines)
}

func (q request) status() string {
	s := q.tx.Status()
	var lines []string
	for _, p := range q.Stats().Platforms {
		lines = append(lines, fmt.Sprintf("%s: %s", p.Platform, p.State))
	}
	return joinLines(append(lines,
		fmt.Sprintf("Waiting messages: %d", s.WaitingMessages),
		fmt.Sprintf("Turns: %d running, %d retrying", s.RunningTurns, s.RetryingTurns),
		fmt.Sprintf("Unsent parts: %d", s.UnsentParts),
		fmt.Sprintf("Dead letters: %d", s.DeadLetters),
		fmt.Sprintf("Tokens this month: %d", s.TokensThisMonth),
	))
}
