package store

import "time"

// Status counts the work in hand, in all processes.
type Status struct {
	WaitingMessages      int     `json:"waiting_messages"`
	OldestWaitingSeconds float64 `json:"oldest_waiting_seconds"`
	OpenRuns             int     `json:"open_runs"` // of tasks; they are not among the waiting messages
	RunningTurns         int     `json:"running_turns"`
	RetryingTurns        int     `json:"retrying_turns"`
	UnsentParts          int     `json:"unsent_parts"`
	OldestUnsentSeconds  float64 `json:"oldest_unsent_seconds"`
	DeadLetters          int     `json:"dead_letters"`
	TokensThisMonth      int64   `json:"tokens_this_month"`
}

// Status returns the present counts. A burst that waits for its asker's yes is not lull's work in hand.
func (tx Reports) Status() (s Status) {
	tx.query(`SELECT count(*) FILTER (WHERE NOT task), max(0, ?1 - coalesce(min(at) FILTER (WHERE NOT task), ?1)) / 1000.0, count(*) FILTER (WHERE task)
		FROM messages INDEXED BY messages_waiting WHERE state = 'waiting' AND burst NOT IN (SELECT burst FROM bursts WHERE (conversation, asker) IN (
			SELECT conversation, asker FROM bursts WHERE question != 0))`, tx.now).
		one(&s.WaitingMessages, &s.OldestWaitingSeconds, &s.OpenRuns)
	tx.query(`SELECT count(*) FILTER (WHERE running), count(*) FILTER (WHERE NOT running AND retry_at != 0)
		FROM (SELECT retry_at, b.fence = c.fence AND lease_expires > ?1 AS running FROM bursts AS b CROSS JOIN conversations AS c ON id = conversation)`, tx.now).one(&s.RunningTurns, &s.RetryingTurns)
	tx.query(`SELECT count(*), max(0, ?1 - coalesce(min(at), ?1)) / 1000.0 FROM outbox WHERE `+unsent, tx.now).
		one(&s.UnsentParts, &s.OldestUnsentSeconds)
	s.DeadLetters = Letters(tx).count()
	s.TokensThisMonth = Spending(tx).TokensThisMonth()
	return s
}

// Pending is a burst that waits for its answer, or a part that waits to be sent.
type Pending struct {
	Kind      Kind      `json:"kind"`
	Platform  string    `json:"platform"`
	Chat      string    `json:"chat"`
	Topic     string    `json:"topic"`
	Running   bool      `json:"running"`
	Due       time.Time `json:"due"`
	Failures  int       `json:"failures"`
	LastError string    `json:"last_error"`
	Title     string    `json:"title"` // the group's title or the person's name, if that is known
	Name      string    `json:"name"`  // of the person whom it is for, likewise
	Late      bool      `json:"late"`  // the chat has been told so, or the part is held up
	Task      int64     `json:"task"`  // whose run the burst is, or 0
}

// These are of a burst b.
const (
	ofBurst     = ` FROM messages INDEXED BY messages_waiting WHERE conversation = b.conversation AND state = 'waiting' AND burst = b.burst`
	taskOfBurst = `iif(` + isRun + `, CAST(substr(asker, length('task #') + 1) AS INTEGER), 0)`

	// askerOrCreator keeps the name of a task's line of runs from passing for a person.
	askerOrCreator = `iif(` + isRun + `, coalesce((SELECT person FROM reminders WHERE id = ` + taskOfBurst + `), ''), asker)`
)

// Pending lists up to limit pieces of work: those that failed most first, and then those that are late. Runs come after all the others.
func (tx Reports) Pending(limit int) []Pending {
	all := []Pending{}
	var p Pending
	var due int64
	for range tx.query(`SELECT kind, platform, chat, topic, coalesce(sending, claim = fence AND lease_expires > ?1), due, failures,
			coalesce(attempts ->> '$[#-1].error', ''), title, coalesce((SELECT name FROM people WHERE account = c.account AND person = whom), ''), late, task
		FROM (SELECT 'turn' AS kind, conversation, NULL AS sending, fence AS claim, due, failures, attempts,
				`+askerOrCreator+` AS whom, told_late AS late, `+taskOfBurst+` AS task
				FROM bursts AS b WHERE `+awaitsLull+`
			UNION ALL SELECT 'send', conversation, state = 'sending', 0, due, failures, attempts, person, `+heldUp+`, 0 FROM outbox WHERE `+unsent+`)
		CROSS JOIN conversations AS c ON c.id = conversation CROSS JOIN accounts AS a ON a.id = c.account
		ORDER BY task != 0, failures DESC, late DESC, due, task LIMIT ?2`, tx.now, limit).
		each(&p.Kind, &p.Platform, &p.Chat, &p.Topic, &p.Running, &due, &p.Failures, &p.LastError, &p.Title, &p.Name, &p.Late, &p.Task) {
		p.Due = time.UnixMilli(due).UTC()
		all = append(all, p)
	}
	return all
}

// Owed is a burst that will count against its asker's daily limit once it is answered.
type Owed struct {
	Account, Conversation int64
	Person                string
	Sealed                bool // it takes no more messages
}

// OwedAnswers lists all bursts. Those of one asker come in the order in which they will be answered.
// A run is owed to its task's creator. Runs come first, because a message can still join the burst that its author has open.
func (tx Reports) OwedAnswers() []Owed {
	var o Owed
	return collectRows(&o, tx.query(`SELECT account, conversation, iif(asker != '', `+askerOrCreator+`, coalesce((SELECT author`+ofBurst+`), '')), sealed
		FROM bursts AS b ORDER BY `+isRun+` DESC, conversation, asker, place`).each(&o.Account, &o.Conversation, &o.Person, &o.Sealed))
}
