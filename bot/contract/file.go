package contract

import "errors"

// File is an attachment. Its content is fetched during the turn.
type File struct {
	Kind FileKind `json:"kind"`
	Ref  string   `json:"ref"` // for Streamer; stored, so it holds no secret and does not expire
	Name string   `json:"name,omitempty"`
	Size int64    `json:"size,omitempty"` // as the sender claims; 0 if unknown
}

// FileKind says how a file reaches the model.
type FileKind string

// The kinds of file.
const (
	Photo    FileKind = "photo"
	Voice    FileKind = "voice"    // any audio; Name has the extension of its format
	Document FileKind = "document" // its content decides how it is read
	Video    FileKind = "video"    // never fetched
)

// ErrTooLarge is what Streamer returns for a file over the limit, or over the service's own.
var ErrTooLarge = errors.New("the file is too large")
