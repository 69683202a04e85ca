// Package health works out how lull stands, from all that can keep someone
// waiting. The page, lull status, /status and the metrics show its one Report.
package health

import (
	"strings"

	"lull/bot/stats"
	"lull/internal/notice"
)

// Level says how bad a thing is.
type Level string

// The levels.
const (
	Well    Level = "well"
	Unknown Level = "unknown" // nothing is seen to be wrong, but not all can be seen
	Warning Level = "warning"
	Failing Level = "failing"
)

// Severity is 0 where nothing is known to be wrong, 1 for a warning and 2 for a failure.
func (l Level) Severity() int {
	return map[Level]int{Warning: 1, Failing: 2}[l]
}

// Area is one of the things that can keep someone waiting.
type Area string

const (
	platforms   Area = "platforms"
	models      Area = "models"
	budgets     Area = "budgets"
	replies     Area = "replies"
	outbox      Area = "outbox"
	catchUp     Area = "catch_up"
	storage     Area = "disk"
	toolServers Area = "tool_servers"
	tasks       Area = "tasks"
	deadLetters Area = "dead_letters"
)

// Areas lists them all.
func Areas() []Area {
	return []Area{platforms, models, budgets, replies, outbox, catchUp, storage, toolServers, tasks, deadLetters}
}

// Problem is one thing that is wrong.
type Problem struct {
	Area     Area   `json:"area"`
	Level    Level  `json:"level"`
	Headline string `json:"headline"`
	Detail   string `json:"detail"` // whole sentences in English, which quote no chat

	text notice.Text
}

// Report is how lull stands. Its Level and Headline are those of the first problem, which is the worst.
type Report struct {
	Level    Level     `json:"level"`
	Headline string    `json:"headline"`
	Problems []Problem `json:"problems"`

	platforms []stats.Platform
}

// LevelOf returns the level of the worst problem in one area.
func (r Report) LevelOf(area Area) Level {
	for _, p := range r.Problems {
		if p.Area == area {
			return p.Level
		}
	}
	return Well
}

// WorthTrying reports whether any problem is of a kind that another try may end.
func (r Report) WorthTrying() bool {
	return r.LevelOf(models) != Well || r.LevelOf(replies) != Well || r.LevelOf(outbox) != Well
}

// Lines words the report for a chat.
func (r Report) Lines(language string) []string {
	var text notice.Text
	if len(r.Problems) == 0 {
		text = notice.HealthWell.Text()
	}
	for _, p := range r.Problems {
		text = text.Then(p.text)
	}
	for _, p := range r.platforms {
		switch p.State {
		case stats.Listening:
			text = text.Then(notice.HealthListening.With(Title(p.Platform)))
		case stats.Standby:
			text = text.Then(notice.HealthStandby.With(Title(p.Platform)))
		}
	}
	return strings.Split(text.In(language), "\n")
}

// Title capitalises a word of lull's own, such as a platform's name, which is ASCII.
func Title(name string) string {
	first := min(len(name), 1)
	return strings.ToUpper(name[:first]) + name[first:]
}
