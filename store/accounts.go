package store

import (
	"fmt"
	"time"

	"github.com/gofrs/flock"
)

// Open returns the ID of a bot on a platform, creating it if need be.
func (tx Accounts) Open(platform, bot string) (id int64) {
	if tx.query(`SELECT id FROM accounts WHERE platform = ? AND bot = ?`, platform, bot).one(&id) {
		return id
	}
	return tx.insert(`INSERT INTO accounts (platform, bot) VALUES (?, ?)`, platform, bot)
}

// Account is a bot that has used the database.
type Account struct {
	ID        int64
	Platform  string
	Bot       string
	Listening bool // a listener started and has not ended cleanly
}

// List lists the accounts.
func (tx Accounts) List() []Account {
	var a Account
	return collectRows(&a, tx.query(`SELECT id, platform, bot, listening FROM accounts ORDER BY id`).each(&a.ID, &a.Platform, &a.Bot, &a.Listening))
}

// HasWork reports whether an account has a burst to answer, a part to send, or an erasure that no other process holds up.
func (tx Accounts) HasWork(account int64) bool {
	return tx.query(`SELECT 1 FROM bursts AS b WHERE account = ?1 AND (question = 0 OR due <= ?2) AND `+isNext+`
		UNION ALL SELECT 1 FROM outbox WHERE account = ?1 AND `+unsent+`
		UNION ALL SELECT 1 FROM erasures WHERE NOT told_late AND `+ofAccount, account, tx.now).exists()
}

// SetName records what people call the bot, for the processes that do not listen.
func (tx Accounts) SetName(account int64, name string) {
	tx.exec(`UPDATE accounts SET name = ?1 WHERE id = ?2 AND name != ?1`, name, account)
}

// LockListener takes the right to listen for an account. It is a file lock
// beside the database, so it costs no writes and ends with the process. If
// another holds it, unlock is nil.
func (s *Store) LockListener(account int64) (unlock func() error, err error) {
	if s.path == InMemory {
		return func() error { return nil }, nil
	}
	lock := flock.New(fmt.Sprintf("%s.listener-%d.lock", s.path, account), flock.SetPermissions(0o600))
	if locked, err := lock.TryLock(); !locked {
		return nil, err
	}
	return lock.Unlock, nil
}

// SetListening records that a listener starts or ends, and returns what was
// recorded before. True at a start means that the last one crashed.
func (tx Accounts) SetListening(account int64, listening bool) (was bool) {
	tx.query(`SELECT listening FROM accounts WHERE id = ?`, account).one(&was)
	tx.exec(`UPDATE accounts SET listening = ? WHERE id = ?`, listening, account)
	return was
}

// SaveCursor records how far something has been read. An empty position removes the cursor.
func (tx Accounts) SaveCursor(account int64, name, position string) {
	if position == "" {
		tx.exec(`DELETE FROM cursors WHERE account = ? AND name = ?`, account, name)
		return
	}
	tx.exec(`INSERT INTO cursors (account, name, position) VALUES (?1, ?2, ?3)
		ON CONFLICT DO UPDATE SET position = ?3 WHERE position != ?3`, account, name, position)
}

// Cursors returns an account's positions by name.
func (tx Accounts) Cursors(account int64) map[string]string {
	cursors := map[string]string{}
	var name, position string
	for range tx.query(`SELECT name, position FROM cursors WHERE account = ?`, account).each(&name, &position) {
		cursors[name] = position
	}
	return cursors
}

// Once reports true the first time that it is given a key, and then false until the given time.
func (tx Accounts) Once(account int64, key string, until time.Time) bool {
	return tx.exec(`INSERT INTO said (account, key, until, until_set) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT DO UPDATE SET until = ?3, until_set = ?4 WHERE until <= ?4 OR until_set > ?5`,
		account, key, until.UnixMilli(), tx.now, tx.now+clockSlack) > 0
}
