package store

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strconv"
	"time"

	"lull/bot/contract"
)

// Part is one piece of work in the outbox: a message to send, to edit or to remove.
type Part struct {
	Role       Role // empty means Answer
	Text       string
	Format     string
	Unrendered bool // Text is plain, and has yet to be put into the platform's form
	Buttons    []contract.Button

	Person      string // whom it is for, if that is known
	ReplyTo     string // the platform's ID of the message that it is attached to
	Follows     string // the platform's ID of the last message that it answers
	Target      string // the key of the earlier part that it edits or removes
	Call        int64  // that made its file
	Ping        string // whom it notifies in a group
	Task        int64  // of the first part of a Report, or the reminder that rings
	AboutLetter int64  // the dead letter that an Alert tells of
}

// unsent selects the parts that are still to go. SQLite uses the outbox's indexes only for this very condition.
const unsent = `state IN ('waiting', 'sending')`

const (
	// lane is the Lane of a part's role. SQLite would build a table for a list after IN, each time that a query runs.
	lane       = `CASE role WHEN 'file' THEN 1 WHEN 'code' THEN 1 WHEN 'speech' THEN 2 ELSE 0 END`
	unsentText = unsent + ` AND ` + lane + ` = 0`

	// fileIsNext holds for a file o that waits neither for its person's earlier text, nor for another part in its lane.
	fileIsNext = `NOT EXISTS (SELECT 1 FROM outbox WHERE conversation = o.conversation AND ` + unsent + ` AND CASE ` + lane + `
		WHEN 0 THEN id < o.id AND person = o.person
		WHEN iif(o.role = 'speech', 2, 1) THEN o.state = 'waiting' AND (id < o.id AND person = o.person OR state = 'sending') END)`
)

// newKey is random, but starts with the time so that an index of keys grows at one end.
func newKey(now time.Time) string {
	return strconv.FormatInt(now.UnixMilli(), 36) + rand.Text()[:15]
}

// Queue puts a part at the end of its line in a conversation's outbox, and returns its key.
func (tx Outbox) Queue(conversation int64, p Part) (key string) {
	key = newKey(tx.Now())
	rank := p.Role.Policy().Rank
	tx.exec(`INSERT INTO outbox (conversation, account, key, state, due, due_set, at, holder,
			role, rank, text, format, unrendered, buttons, person, reply_to, follows, target, about_letter, ping, task, call)
		VALUES (?1, (SELECT account FROM conversations WHERE id = ?1), ?2, 'waiting', ?3, ?3, ?3, ?4, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		conversation, key, tx.now, tx.store.holder,
		cmp.Or(p.Role, Answer), rank, p.Text, p.Format, p.Unrendered, encodeList(p.Buttons), p.Person, p.ReplyTo, p.Follows, p.Target, p.AboutLetter, p.Ping, p.Task, p.Call)
	if tx.query(`SELECT 1 FROM outbox WHERE conversation = ? AND `+unsent+` AND key != ?`, conversation, key).exists() {
		tx.clearTheWay(conversation, p.Person, rank)
	}
	return key
}

// clearTheWay keeps the earlier parts of its line from holding up a new one of this rank.
func (tx Outbox) clearTheWay(conversation int64, person string, rank Rank) {
	tx.exec(`UPDATE outbox INDEXED BY outbox_queue SET rank = ?1 WHERE conversation = ?2 AND `+unsent+` AND rank > ?1
		AND (person = ?3 OR NOT (SELECT is_group FROM conversations WHERE id = ?2))`, rank, conversation, person)
	tx.exec(`UPDATE outbox INDEXED BY outbox_queue SET due = min(due, ?2) WHERE conversation = ?1 AND `+isGathering, conversation, tx.now)
	for _, key := range column[string](tx.query(`SELECT key FROM outbox WHERE conversation = ? AND `+unsent+` AND yields`, conversation)) {
		tx.moveToEnd(key)
	}
}

func (tx Outbox) moveToEnd(key string) {
	tx.exec(`UPDATE outbox SET id = (SELECT max(id) + 1 FROM outbox) WHERE key = ? AND state = 'waiting'`, key)
}

// IsWaiting reports whether a notice like this one has yet to leave for a conversation.
func (tx Outbox) IsWaiting(conversation int64, notice Part) bool {
	return tx.query(`SELECT 1 FROM outbox WHERE conversation = ? AND `+unsent+` AND state = 'waiting'
		AND `+isNotice+` AND text = ? AND reply_to = ? AND person = ? AND buttons = ?`,
		conversation, notice.Text, notice.ReplyTo, notice.Person, encodeList(notice.Buttons)).exists()
}

// Refusals counts the refusals that an account has yet to send.
func (tx Outbox) Refusals(account int64) (n int) {
	tx.query(`SELECT count(*) FROM outbox WHERE account = ? AND rank = ? AND `+unsent, account, rankRefusal).one(&n)
	return n
}

// DuePart is the first part of a line. A private chat's parts wait in one line, and a group's in one for each person.
type DuePart struct {
	Work
	Role    Role
	Rank    Rank // lower than its role's if a more urgent part waits behind it
	Follows string
	Waited  time.Duration
}

// holdingLine selects the person for whose line the others of a group's conversation (?1) wait at a time (?2), if there is one: a part of
// theirs is on its way, or has failed. So a chat that fails is tried once for all, and the search for an unsure part cannot find another's.
const holdingLine = `(SELECT person FROM outbox WHERE conversation = ?1 AND ` + unsentText + `
	AND NOT yields AND (state = 'sending' OR attempts != '[]' OR due > ?2) ORDER BY id LIMIT 1)`

// firstOfLines returns the ID of each part that may go next in a group's conversation, in rising order.
func (tx Outbox) firstOfLines(conversation int64) []int64 {
	return column[int64](tx.query(`SELECT min(id) FROM outbox WHERE conversation = ?1 AND `+unsentText+` AND person = coalesce(`+holdingLine+`, person)
		GROUP BY person ORDER BY 1`, conversation, tx.now))
}

// EachDue calls take, until that returns false, for each part that can be claimed: answers
// before notices, and those before refusals. It returns how long it is until the next of the others.
// With own, it keeps to parts that this Store queued or tried last.
func (tx Outbox) EachDue(account int64, own bool, take func(DuePart) bool) (next time.Duration) {
	next = Never
	var p DuePart
	var id, due int64
	var hasRivals bool
	firsts := map[int64][]int64{} // by conversation, since a search for each part would grow with the square of a group's people
	for range tx.query(`SELECT o.id, o.conversation, chat, topic, is_group, parent, iif(is_group, o.person, ''), role, rank, follows, due,
			is_group AND EXISTS (SELECT 1 FROM outbox WHERE conversation = o.conversation AND `+unsentText+` AND id != o.id)
		FROM outbox AS o CROSS JOIN conversations AS c ON c.id = o.conversation
		WHERE o.account = ? AND `+unsent+` AND (NOT ? OR o.holder = ?) AND iif(`+lane+`, `+fileIsNext+`, coalesce((SELECT is_group AND person != o.person FROM outbox
			WHERE conversation = o.conversation AND `+unsentText+` AND id < o.id ORDER BY id DESC LIMIT 1), 1))
		ORDER BY rank, due`, account, own, tx.store.holder).
		each(&id, &p.Conversation, &p.Chat.ID, &p.Chat.Topic, &p.Chat.Group, &p.Parent, &p.Person, &p.Role, &p.Rank, &p.Follows, &due, &hasRivals) {
		p.Lane = p.Role.Policy().Lane
		hasRivals = hasRivals && p.Lane == TextLane
		if hasRivals && firsts[p.Conversation] == nil {
			firsts[p.Conversation] = tx.firstOfLines(p.Conversation)
		}
		if _, isFirst := slices.BinarySearch(firsts[p.Conversation], id); hasRivals && !isFirst {
			continue
		}
		p.Waited = time.Duration(tx.now-due) * time.Millisecond
		if due > tx.now {
			next = min(next, tx.until(due))
		} else if !take(p) {
			break
		}
	}
	return next
}

// HasParts reports whether a conversation has anything left to send.
func (tx Outbox) HasParts(conversation int64) bool {
	return tx.query(`SELECT 1 FROM outbox WHERE conversation = ? AND `+unsent, conversation).exists()
}

// HasText is HasParts for the lane of text.
func (tx Outbox) HasText(conversation int64) bool {
	return tx.query(`SELECT 1 FROM outbox WHERE conversation = ? AND `+unsentText, conversation).exists()
}

// SentFor returns the person for whom one of lull's recent messages was, or "".
func (tx Outbox) SentFor(conversation int64, platformID string) (person string) {
	tx.query(`SELECT person FROM outbox WHERE id > (SELECT max(id) FROM outbox) - 2000 AND conversation = ? AND state = 'sent' AND platform_id = nullif(?, '')`,
		conversation, platformID).one(&person)
	return person
}

// SentIDs returns the platform's IDs of what was lately sent to a conversation.
func (tx Outbox) SentIDs(conversation int64) []string {
	return column[string](tx.query(`SELECT platform_id FROM outbox WHERE conversation = ? AND state = 'sent' ORDER BY id DESC LIMIT 500`, conversation))
}
