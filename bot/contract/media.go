package contract

import "context"

// Speaker turns words into a voice note.
type Speaker interface {
	// Speak takes plain words, not Markdown. A call that has failed may be repeated.
	Speak(ctx context.Context, words string) (Upload, error)
}

// Painter makes pictures, each of which may cost money.
type Painter interface {
	// Paint makes a new picture, or changes from unless that is nil.
	// Only a call that has failed with the class NotYet may be repeated.
	Paint(ctx context.Context, prompt string, from *Image) (Upload, error)
}
