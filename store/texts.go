package store

import (
	"fmt"
	"strings"

	"lull/bot/contract"
)

const (
	textsInView   = 100      // exchanges for which a text's passages come by themselves at least; they also do while its exchange is in the prompt
	maxTextsBytes = 50 << 20 // of one conversation
)

// add stores the whole text of a reading or a call, if it has one. The other ID is 0.
// It replaces an earlier text of the same page, and the oldest texts make room for it.
func (tx Texts) add(conversation, reading, call int64, t *contract.WholeText) {
	if t == nil {
		return
	}
	size := len(t.Text)
	for _, old := range tx.All(conversation) {
		isOutdated := old.Origin == contract.FromWeb && t.Origin == contract.FromWeb && old.Name == t.Name
		if !isOutdated {
			size += old.Size
		}
		if isOutdated || size > maxTextsBytes {
			tx.exec(`DELETE FROM texts WHERE id = ?`, old.ID)
		}
	}
	tx.exec(`INSERT INTO texts (reading, call, name, origin, is_cut, is_abridged, text) VALUES (nullif(?, 0), nullif(?, 0), ?, ?, ?, ?, ?)`,
		reading, call, t.Name, t.Origin, t.Cut, t.Abridged, t.Text)
}

// All lists the texts that a conversation has, the newest first.
func (tx Texts) All(conversation int64) []contract.WholeText {
	return tx.list(`exchange NOT BETWEEN 1 AND c.forgotten_through`, conversation)
}

// InView lists those of a turn's own burst and of the latest exchanges since a fresh start, the newest first.
func (tx Texts) InView(lease *Lease) []contract.WholeText {
	return tx.list(`burst = ?2 OR exchange > max(c.afresh_through, min(c.last_exchange - ?3, max(c.summary_through, c.cut_through)))`, lease.Conversation, lease.burst, textsInView)
}

func (tx Texts) list(where string, args ...any) []contract.WholeText {
	const columns = `SELECT t.id, name, t.origin, is_cut, is_abridged, octet_length(t.text) AS size, exchange, burst`
	var t contract.WholeText
	return tellApart(collectRows(&t, tx.query(`SELECT kept.id, name, origin, is_cut, is_abridged, size, exchange FROM (
			`+columns+` FROM readings AS r CROSS JOIN texts AS t ON reading = r.id WHERE conversation = ?1 UNION ALL
			`+columns+` FROM calls CROSS JOIN texts AS t ON call = calls.id WHERE conversation = ?1 AND tool = 'read_page'
		) AS kept JOIN conversations AS c ON c.id = ?1 WHERE `+where+` ORDER BY kept.id DESC`, args...).
		each(&t.ID, &t.Name, &t.Origin, &t.Cut, &t.Abridged, &t.Size, &t.Exchange)))
}

// tellApart leaves a name to the newest text that has it, and numbers the earlier ones.
func tellApart(texts []contract.WholeText) []contract.WholeText {
	newer := map[string]int{}
	for i, t := range texts {
		name := strings.ToLower(t.Name)
		if newer[name] > 0 {
			texts[i].Name = fmt.Sprintf("%s%s%d)", t.Name, contract.EarlierMark, newer[name])
		}
		newer[name]++
	}
	return texts
}

// Read returns a text's content, or "" if it has been erased.
func (tx Texts) Read(id int64) (text string) {
	tx.query(`SELECT text FROM texts WHERE id = ?`, id).one(&text)
	return text
}
