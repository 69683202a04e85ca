package store

import "time"

// Usage is what was spent on the model.
type Usage struct {
	Replies int64 `json:"replies"`
	Tokens  int64 `json:"tokens"`
}

// Charge adds to a person's usage today. The empty person is lull itself.
func (tx Spending) Charge(account int64, person string, u Usage) {
	tx.chargeOn(tx.today(), account, person, u)
}

func (tx Spending) chargeOn(day string, account int64, person string, u Usage) {
	if u != (Usage{}) {
		tx.exec(`INSERT INTO usage (day, account, person, replies, tokens) VALUES (?1, ?2, ?3, ?4, ?5)
			ON CONFLICT DO UPDATE SET replies = replies + ?4, tokens = tokens + ?5`, day, account, person, u.Replies, u.Tokens)
	}
}

// CountPictures adds to a person's pictures of today, and returns their number.
func (tx Spending) CountPictures(account int64, person string, more int) (today int) {
	tx.query(`INSERT INTO usage (day, account, person, replies, tokens, pictures) VALUES (?1, ?2, ?3, 0, 0, max(?4, 0))
		ON CONFLICT DO UPDATE SET pictures = max(pictures + ?4, 0) RETURNING pictures`, tx.today(), account, person, more).one(&today)
	return today
}

func (tx Spending) today() string { return tx.Now().Format(time.DateOnly) }

func (tx Spending) thisMonth() (first, last string) {
	month := tx.Now().Format("2006-01")
	return month + "-01", month + "-31"
}

// Today returns a person's usage since local midnight.
func (tx Spending) Today(account int64, person string) (u Usage) {
	tx.query(`SELECT replies, tokens FROM usage WHERE day = ? AND account = ? AND person = ?`, tx.today(), account, person).one(&u.Replies, &u.Tokens)
	return u
}

// ThisMonth returns a person's usage in the calendar month.
func (tx Spending) ThisMonth(account int64, person string) (u Usage) {
	first, last := tx.thisMonth()
	tx.query(`SELECT coalesce(sum(replies), 0), coalesce(sum(tokens), 0) FROM usage WHERE day BETWEEN ? AND ? AND account = ? AND person = ?`,
		first, last, account, person).one(&u.Replies, &u.Tokens)
	return u
}

// TokensThisMonth returns everyone's tokens in the calendar month, without the calls that are under way.
func (tx Spending) TokensThisMonth() (tokens int64) {
	first, last := tx.thisMonth()
	tx.query(`SELECT coalesce(sum(tokens), 0) FROM usage WHERE day BETWEEN ? AND ?`, first, last).one(&tokens)
	estimates, _ := tx.reserved()
	return tokens - estimates
}

// Activity counts what happened in one hour, in all processes.
type Activity struct {
	Hour      time.Time `json:"hour"`
	Messages  int64     `json:"messages"`
	Replies   int64     `json:"replies"`
	Discarded int64     `json:"discarded"`
	Failures  int64     `json:"failures"`
}

const hourMillis = int64(time.Hour / time.Millisecond)

func (tx *transaction) saveActivity() {
	if a := tx.activity; a != (Activity{}) {
		tx.exec(`INSERT INTO activity (hour, messages, replies, discarded, failures) VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE
			SET messages = messages + ?2, replies = replies + ?3, discarded = discarded + ?4, failures = failures + ?5`,
			tx.now/hourMillis, a.Messages, a.Replies, a.Discarded, a.Failures)
	}
}

// Activity returns the last so many hours, oldest first and ending with the present one.
func (tx Reports) Activity(hours int) []Activity {
	all := make([]Activity, hours)
	for i := range all {
		hour, a := tx.now/hourMillis-int64(hours-1-i), &all[i]
		a.Hour = time.UnixMilli(hour * hourMillis)
		tx.query(`SELECT messages, replies, discarded, failures FROM activity WHERE hour = ?`, hour).
			one(&a.Messages, &a.Replies, &a.Discarded, &a.Failures)
	}
	return all
}
