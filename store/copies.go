package store

import (
	"slices"
	"strings"

	"lull/bot/contract"
)

// lull copies a fact or a reminder into calls and notices, and those into dead letters. This file takes erased words out of them.

// phrase is the text of a fact or a reminder that has been erased, on one line.
type phrase string

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (p phrase) is(text string) bool { return oneLine(text) == string(p) }

// isQuotedIn reports whether one of lull's notices has the whole phrase, as a confirmation or as a line of a list.
func (p phrase) isQuotedIn(notice string) bool {
	endsLine := func(line string) bool { return strings.HasSuffix(line, ": "+string(p)) }
	return strings.Contains(oneLine(notice), "“"+string(p)+"”") || slices.ContainsFunc(strings.Split(notice, "\n"), endsLine)
}

// erasePhrase takes a text out of the calls of the tool that stores such texts and the one that erases them, and
// out of unsent notices. It does nothing while the same text is still kept.
func (tx Journal) erasePhrase(conversation int64, text string, kept []string, storing, erasing string) {
	tx.oweScrub()
	p := phrase(oneLine(text))
	if slices.ContainsFunc(kept, p.is) {
		return
	}
	for _, c := range tx.storingCalls(conversation, p, storing) {
		if p.isQuotedIn(c.Result) {
			c.Result = contract.ErasedResult
		}
		tx.eraseCall(c)
		tx.exec(`UPDATE calls SET said = '', echo = '' WHERE burst = (SELECT burst FROM calls WHERE id = ?)`, c.ID)
	}
	tx.exec(`UPDATE calls SET said = '', echo = '' WHERE burst IN (SELECT burst FROM calls WHERE conversation = ? AND tool = ? AND instr(said || echo, ?))`,
		conversation, erasing, string(p))
	type unsentNotice struct {
		id   int64
		text string
	}
	var row unsentNotice
	for _, n := range collectRows(&row, tx.query(`SELECT id, text FROM outbox WHERE conversation = ? AND `+unsent+` AND role IN ('notice', 'confirmation')`, conversation).each(&row.id, &row.text)) {
		if !p.isQuotedIn(n.text) {
			continue
		}
		rest := strings.Join(slices.DeleteFunc(strings.Split(n.text, betweenConfirmations), p.isQuotedIn), betweenConfirmations)
		if p.isQuotedIn(rest) { // it has a blank line of its own
			rest = ""
		}
		tx.exec(`UPDATE outbox SET text = ? WHERE id = ? AND role = 'confirmation'`, rest, n.id)
		tx.exec(`DELETE FROM outbox WHERE id = ? AND (role = 'notice' OR text = '')`, n.id)
	}
	Letters(tx).copyPayloads(conversation)
}

// storingCalls returns the calls of a tool that have the phrase as an argument. One that has yet to start is a request of its own, and no copy.
func (tx Journal) storingCalls(conversation int64, p phrase, tool string) (found []contract.Call) {
	var c contract.Call
	var value string
	for range tx.query(`SELECT c.id, arguments, result, atom FROM calls AS c, json_each(iif(json_valid(arguments), arguments, '{}')) AS argument
		WHERE conversation = ? AND tool = ? AND state NOT IN ('asked', 'approved') AND argument.type = 'text'`, conversation, tool).
		each(&c.ID, &c.Arguments, &c.Result, &value) {
		if p.is(value) {
			found = append(found, c)
		}
	}
	return found
}

// eraseCall stores the result that it is given, and otherwise leaves only what keeps a call from running again.
func (tx Journal) eraseCall(c contract.Call) {
	tx.exec(`UPDATE calls SET arguments = ?, result = ?, said = '', echo = '', quoted = '', authors = '' WHERE id = ?`,
		contract.ErasedArguments(c.Arguments), c.Result, c.ID)
}

// dropReads deletes the calls of a tool that reads lull's own data, from the exchanges after one and from those to come.
// Such a result does not say what it was made of, and the model can simply read again.
func (tx Journal) dropReads(conversation int64, tool string, after int64) {
	if tx.changeAll(deletion("calls", `conversation = ?1 AND tool = ?2 AND exchange NOT BETWEEN 1 AND ?3`), conversation, tool, after) > 0 {
		Letters(tx).copyPayloads(conversation)
	}
}

// copyPayloads brings those of a conversation's dead letters up to date that hold calls.
func (tx Letters) copyPayloads(conversation int64) {
	for _, letter := range column[int64](tx.query(`SELECT id FROM dead_letters WHERE conversation = ? AND json_array_length(payload, '$.calls') > 0`, conversation)) {
		tx.copyPayload(conversation, letter)
	}
}

// Cancel deletes a reminder or a task, and erases its text wherever lull has copied it. What has come stays in the history.
func (tx Reminders) Cancel(id int64) {
	r, found := tx.Get(id)
	if !found {
		return
	}
	storing := "set_reminder"
	if r.IsTask {
		storing = "schedule_task"
		Tasks(tx).eraseRuns(r)
	} else { // its snoozes are copies without a time by the wall clock
		tx.exec(`DELETE FROM reminders WHERE conversation = ? AND person = ? AND notifies = ? AND text = ? AND NOT is_task AND (wall = '' OR `+hasEnded+`)`,
			r.Conversation, r.Person, r.For, r.Text)
	}
	tx.exec(`DELETE FROM reminders WHERE id = ?`, id)
	kept := column[string](tx.query(`SELECT text FROM reminders WHERE conversation = ? AND NOT `+hasEnded, r.Conversation))
	Journal(tx).dropReads(r.Conversation, "list_reminders", 0)
	Journal(tx).erasePhrase(r.Conversation, r.Text, kept, storing, "cancel_reminder")
}

// privateChatsOf lists the private conversations of those who have spoken to lull in a group. They can reach its lists and add to its facts.
func (tx Journal) privateChatsOf(group int64) []int64 {
	return column[int64](tx.query(`SELECT id FROM conversations WHERE NOT is_group AND account = (SELECT account FROM conversations WHERE id = ?1 AND is_group)
		AND person IN (SELECT person FROM scopes WHERE conversation = ?1 AND has_talked)`, group))
}

// eraseCopiesInPrivate erases the calls by which a group's members may have reached it from their private chats.
func (tx Journal) eraseCopiesInPrivate(group int64) {
	for _, private := range tx.privateChatsOf(group) {
		for _, c := range tx.calls(`conversation = ? AND (tool = 'use_list' OR tool = 'remember' AND instr(arguments, '"chat":')) AND state NOT IN ('asked', 'approved')`, private) {
			c.Result = contract.ErasedResult
			tx.eraseCall(c)
		}
		Letters(tx).copyPayloads(private)
	}
}
