package store

// Show queues the answer so far as a message of its own, or as an edit of
// that message. It does nothing unless the turn is Current and no other text
// waits to be sent. However the turn ends, the draft is then removed, unless
// Keep says that it becomes the reply.
func (tx Drafts) Show(lease *Lease, p Part) {
	standing, b := Leases(tx).check(lease)
	if standing != Current || Outbox(tx).HasText(lease.Conversation) {
		return
	}
	if b.draft != "" {
		p.Role, p.Target = Progress, b.draft
		Outbox(tx).Queue(lease.Conversation, p)
		return
	}
	p.Role = Draft
	b.draft = Outbox(tx).Queue(lease.Conversation, p)
	Bursts(tx).save(b)
}

// Keep returns the key of a Current turn's draft, or "". The caller
// commits the turn in the same transaction, and makes the draft its first part's Target.
func (tx Drafts) Keep(lease *Lease) (key string) {
	standing, b := Leases(tx).check(lease)
	if standing != Current || b.draft == "" {
		return ""
	}
	key = tx.end(&b)
	Bursts(tx).save(b)
	return key
}

func (tx Drafts) withdraw(b *burst) {
	key := tx.end(b)
	if key != "" {
		Outbox(tx).Queue(b.conversation, Part{Role: DraftRemoval, Target: key, Person: b.asker})
	}
}

// end drops those parts of a draft that are not sent yet. It returns its key if the chat may be showing it.
func (tx Drafts) end(b *burst) (key string) {
	if b.draft == "" {
		return ""
	}
	key, b.draft = b.draft, ""
	tx.exec(`DELETE FROM outbox WHERE conversation = ? AND `+unsent+` AND state = 'waiting' AND target = ?`, b.conversation, key)
	if tx.exec(`DELETE FROM outbox WHERE key = ? AND state = 'waiting' AND NOT unsure`, key) > 0 {
		return ""
	}
	return key
}

// SendInstead makes a new message of a reply that could not be edited into its draft. The draft's removal goes first.
func (tx Sends) SendInstead(s *Send) {
	if tx.exec(`UPDATE outbox SET state = 'waiting', target = '', unsure = 0, failures = 0, due = ?3, due_set = ?3`+held, s.Key, s.fence, tx.now) == 0 {
		return
	}
	behind := column[string](tx.query(`SELECT key FROM outbox WHERE conversation = ? AND `+unsent+` ORDER BY id`, s.Conversation))
	Outbox(tx).Queue(s.Conversation, Part{Role: DraftRemoval, Target: s.Target, Person: s.Person})
	for _, key := range behind {
		Outbox(tx).moveToEnd(key)
	}
}
