package debounce

import "time"

// The crossing rule errs towards "no". A missed crossing costs a second reply,
// but a false one lets the model take away an answer that someone has reacted to.
const (
	// reactionTime is about the least that it takes to see a reply, begin a line and send it.
	reactionTime = 2 * time.Second

	// charsPerSecond is 72 words a minute. Few people type faster, least of all on a phone.
	charsPerSecond = 6

	// longestGuess bounds the guess from the length, since a long text may have been pasted or dictated.
	longestGuess = 15 * time.Second

	// shortAnswer is how many words a quick answer to a question has at most.
	shortAnswer = 3
)

// Line is a message that follows a reply.
type Line struct {
	After   time.Duration // since the reply appeared; negative if it came first
	Text    string
	Untyped int // how many characters of Text the platform knows that nobody typed
	Typing  Typing
	Reacts  bool   // it is an edit, or replies to or quotes the bot, so it is no continuation
	Reply   string // the reply's text, or its end
}

// Typing is the latest spell of typing that a platform showed before a line. The zero value means none.
type Typing struct {
	Since  time.Duration // how long before the line it began
	Lapsed bool          // it had ended when the line came
}

// Crosses reports whether a line's author seems to have begun it before the
// reply appeared, and so not to be reacting to that reply.
func Crosses(l Line) bool {
	words := countWords(l.Text)
	typed := l.Typing.Since > 0
	switch {
	case l.Reacts:
		return false
	case l.After < 0:
		return true
	case words == 1, words <= shortAnswer && endsWithQuestion(l.Reply):
		return false
	case typed && l.Typing.Since < l.After:
		return false
	case typed && !l.Typing.Lapsed:
		return true
	}
	chars := max(typableChars(l.Text)-l.Untyped, 0)
	quickest := reactionTime + time.Duration(chars)*time.Second/charsPerSecond
	return l.After < min(quickest, longestGuess)
}
