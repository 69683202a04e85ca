package debounce

import "time"

// The crossing rule errs towards "no". A missed crossing costs a second reply,
// but a false one takes away an answer that someone has read and reacted to.
const (
	// reactionTime is about the least that it takes to see a reply, begin a line and send it.
	reactionTime = 2 * time.Second

	// charsPerSecond is 72 words a minute. Few people type faster, least of all on a phone.
	charsPerSecond = 6

	// longestGuess bounds the guess from the length, since a long text may have been pasted or dictated.
	longestGuess = 15 * time.Second
)

// Line is a message that follows a reply.
type Line struct {
	After  time.Duration // since the reply appeared; negative if it came first
	Chars  int           // how many characters its author typed
	Typing time.Duration // how long the platform had shown its author typing, without a break; 0 if it had not
	Reacts bool          // it is an edit, or replies to or quotes the bot, so it is no continuation
}

// Crosses reports whether a line's author must have begun it before the reply
// appeared, and so was not reacting to that reply.
func Crosses(l Line) bool {
	if l.Reacts {
		return false
	}
	if l.Typing > 0 && l.Typing >= l.After {
		return true
	}
	quickest := reactionTime + time.Duration(l.Chars)*time.Second/charsPerSecond
	return l.After < min(quickest, longestGuess)
}
