package store

import (
	"strings"

	"lull/bot/contract"
)

// lull copies a fact or a reminder into calls and notices, and those into dead letters. This file takes erased words out of them.

// phrase is the text of a fact or a reminder that has been erased.
type phrase struct {
	words  string
	spared []string // the texts of its kind that are still kept, and hold the same words
}

func newPhrase(erased string, kept []string) phrase {
	p := phrase{words: oneLine(erased)}
	for _, text := range kept {
		if text := oneLine(text); strings.Contains(text, p.words) {
			p.spared = append(p.spared, text)
		}
	}
	return p
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// isIn reports whether a text holds the words, other than as a part of something that is still kept.
func (p phrase) isIn(text string) bool {
	text = oneLine(text)
	for _, kept := range p.spared {
		text = strings.ReplaceAll(text, kept, "")
	}
	return strings.Contains(text, p.words)
}

// erasePhrase takes a phrase out of the calls of the tool that stores such texts and the one that erases them, and out of unsent notices.
func (tx Journal) erasePhrase(conversation int64, p phrase, storing, erasing string) {
	for _, c := range tx.callsHolding(conversation, p, storing, erasing) {
		if c.Tool == storing {
			if p.isIn(c.Result) {
				c.Result = contract.ErasedResult
			}
			tx.eraseCall(c)
		}
		tx.exec(`UPDATE calls SET said = '' WHERE burst = (SELECT burst FROM calls WHERE id = ?)`, c.ID)
	}
	var id int64
	var text string
	var notices []int64
	for range tx.query(`SELECT id, text FROM outbox WHERE conversation = ? AND `+unsent+` AND role = 'notice'`, conversation).each(&id, &text) {
		if p.isIn(text) {
			notices = append(notices, id)
		}
	}
	for _, id := range notices {
		tx.exec(`DELETE FROM outbox WHERE id = ?`, id)
	}
	Letters(tx).copyPayloads(conversation)
	tx.oweScrub()
}

// callsHolding leaves out a call that has yet to start, since that is a request of its own and no copy.
func (tx Journal) callsHolding(conversation int64, p phrase, tool, otherTool string) (found []contract.Call) {
	var c contract.Call
	var values string
	for range tx.query(`SELECT id, tool, arguments, said, result,
			iif(json_valid(arguments), (SELECT coalesce(group_concat(atom, ' '), '') FROM json_tree(arguments)), arguments)
		FROM calls WHERE conversation = ? AND tool IN (?, ?) AND state NOT IN ('asked', 'approved')`, conversation, tool, otherTool).
		each(&c.ID, &c.Tool, &c.Arguments, &c.Said, &c.Result, &values) {
		if c.Tool == tool && p.isIn(values) || p.isIn(c.Said) {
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

// Cancel deletes a reminder, and erases its text wherever lull has copied it. What has rung stays in the history.
func (tx Reminders) Cancel(id int64) {
	for _, r := range tx.list(`id = ?`, id) {
		tx.exec(`DELETE FROM reminders WHERE id = ?`, id)
		kept := column[string](tx.query(`SELECT text FROM reminders WHERE conversation = ?`, r.Conversation))
		Journal(tx).dropReads(r.Conversation, "list_reminders", 0)
		Journal(tx).erasePhrase(r.Conversation, newPhrase(r.Text, kept), "set_reminder", "cancel_reminder")
	}
}
