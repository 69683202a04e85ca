package store

// ShowDraft queues the answer so far as a message of its own, or as an edit of
// that message. It does nothing unless the turn is Current and nothing else
// waits to be sent. However the turn ends, the draft is then removed, unless
// KeepDraft says that it becomes the reply.
func (tx *Tx) ShowDraft(turn *Turn, p Part) {
	standing, t := tx.check(turn)
	if standing != Current || tx.HasParts(turn.Conversation) {
		return
	}
	if t.draft != "" {
		p.Role, p.Target = Progress, t.draft
		tx.Queue(turn.Conversation, p)
		return
	}
	p.Role = Draft
	t.draft = tx.Queue(turn.Conversation, p)
	tx.saveTimer(t)
}

// KeepDraft returns the key of a Current turn's draft, or "". The caller
// commits the turn in the same transaction, and makes the draft its first part's Target.
func (tx *Tx) KeepDraft(turn *Turn) (key string) {
	standing, t := tx.check(turn)
	if standing != Current || t.draft == "" {
		return ""
	}
	key = tx.endDraft(&t)
	tx.saveTimer(t)
	return key
}

func (tx *Tx) withdrawDraft(t *timer) {
	key := tx.endDraft(t)
	if key != "" {
		tx.Queue(t.conversation, Part{Role: DraftRemoval, Target: key})
	}
}

// endDraft drops what has not left of a draft. It returns its key if the chat may be showing it.
func (tx *Tx) endDraft(t *timer) (key string) {
	if t.draft == "" {
		return ""
	}
	key, t.draft = t.draft, ""
	tx.exec(`DELETE FROM outbox WHERE conversation = ? AND `+unsent+` AND state = 'waiting' AND target = ?`, t.conversation, key)
	if tx.exec(`DELETE FROM outbox WHERE key = ? AND state = 'waiting' AND NOT unsure`, key) > 0 {
		return ""
	}
	return key
}

// SendInstead makes a new message of a reply that could not be edited into its draft. The draft's removal goes first.
func (tx *Tx) SendInstead(s *Send) {
	if tx.exec(`UPDATE outbox SET state = 'waiting', target = '', unsure = 0, failures = 0, due = ?3, due_set = ?3`+held, s.Key, s.fence, tx.now) == 0 {
		return
	}
	behind := column[string](tx.query(`SELECT key FROM outbox WHERE conversation = ? AND `+unsent+` ORDER BY id`, s.Conversation))
	tx.Queue(s.Conversation, Part{Role: DraftRemoval, Target: s.Target})
	for _, key := range behind {
		tx.moveToEnd(key)
	}
}

// SendLast lets the rest of a conversation's outbox, now and later, overtake a part that waits for its next try.
func (tx *Tx) SendLast(s *Send) {
	tx.exec(`UPDATE outbox SET yields = 1 WHERE key = ?`, s.Key)
	tx.moveToEnd(s.Key)
}

func (tx *Tx) moveToEnd(key string) {
	tx.exec(`UPDATE outbox SET id = (SELECT max(id) + 1 FROM outbox) WHERE key = ? AND state = 'waiting'`, key)
}
