// Package fault names the reasons for which a file cannot be read.
package fault

import "errors"

// Reason is an error that can cross from the child process to lull.
type Reason string

func (r Reason) Error() string { return string(r) }

// Each has a sentence of its own in package notice.
const (
	Empty         Reason = "empty"
	NoText        Reason = "no text"
	Locked        Reason = "locked"
	Protected     Reason = "copy-protected"
	Damaged       Reason = "damaged"
	OldOffice     Reason = "old Office format"
	RTF           Reason = "RTF"
	AppFormat     Reason = "an app's own format"
	Archive       Reason = "archive"
	Video         Reason = "video"
	Unknown       Reason = "unknown format"
	PictureFormat Reason = "unknown picture format"
	TooManyPixels Reason = "too many pixels"
	TooManyPages  Reason = "too many pages"
	TooLarge      Reason = "too large when opened"
	TooSlow       Reason = "too slow"
	NoRoom        Reason = "no room"
	ScanNoRoom    Reason = "no room for a scan"
	NoPoppler     Reason = "poppler is missing"
	NoReader      Reason = "the reader did not start"
)

// Of returns the reason in err. Any other error of a parser means that the file is damaged.
func Of(err error) Reason {
	if reason, ok := errors.AsType[Reason](err); ok {
		return reason
	}
	return Damaged
}
