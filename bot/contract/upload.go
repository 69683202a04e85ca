package contract

import (
	"errors"
	"time"
)

// Upload is a file that the bot sends.
type Upload struct {
	Kind      FileKind // Photo, Voice or Document
	Name      string
	MediaType string
	Data      []byte

	// These describe a voice note.
	Length   time.Duration
	Waveform []byte // its loudness, a byte for each point; empty for a flat one
}

// ErrForbiddenKind means that a chat takes no such file from the bot. It may still take text.
var ErrForbiddenKind = errors.New("this kind of file is not allowed here")
