package contract

import "time"

// Command describes a chat command for a platform's menu.
type Command struct {
	Name        string // without the slash
	Description string
	Argument    string // one lower-case word for its optional argument, if it takes one
	OwnersOnly  bool
}

// Limits bound what people can spend. Zero means no limit.
type Limits struct {
	RepliesPerDay  int           // for each person who is no owner
	TokensPerMonth int64         // for everyone together
	WaitingChars   int           // unanswered text in one conversation, with what it quotes
	PicturesPerDay int           // for each person who is no owner
	TaskInterval   time.Duration // the shortest repeat of a task
	FileBytes      int64         // one file
}
