// Package fault names the reasons for which a file cannot be read.
package fault

import (
	"errors"

	"lull/internal/notice"
)

// Reason is an error that can cross from the child process to lull.
type Reason string

func (r Reason) Error() string { return string(r) }

// Explanation tells the person the reason and the way out.
func (r Reason) Explanation() notice.Text { return explanations[r].Text() }

var explanations = map[Reason]notice.Sentence{}

func define(reason Reason, explanation notice.Sentence) Reason {
	explanations[reason] = explanation
	return reason
}

// The reasons, each with its explanation.
var (
	Empty         = define("empty", notice.DocumentEmpty)
	NoText        = define("no text", notice.DocumentNoText)
	Locked        = define("locked", notice.DocumentLocked)
	Protected     = define("copy-protected", notice.DocumentProtected)
	Damaged       = define("damaged", notice.DocumentDamaged)
	OldOffice     = define("old Office format", notice.DocumentOldOffice)
	RTF           = define("RTF", notice.DocumentRTF)
	AppFormat     = define("an app's own format", notice.DocumentAppFormat)
	Archive       = define("archive", notice.DocumentArchive)
	Video         = define("video", notice.DocumentVideo)
	Unknown       = define("unknown format", notice.DocumentUnknown)
	PictureFormat = define("unknown picture format", notice.DocumentPictureFormat)
	TooManyPixels = define("too many pixels", notice.DocumentTooManyPixels)
	TooManyPages  = define("too many pages", notice.DocumentTooManyPages)
	TooLarge      = define("too large when opened", notice.DocumentTooLarge)
	TooSlow       = define("too slow", notice.DocumentTooSlow)
	NoRoom        = define("no room", notice.DocumentNoRoom)
	ScanNoRoom    = define("no room for a scan", notice.DocumentScanNoRoom)
	NoPoppler     = define("poppler is missing", notice.DocumentNoPoppler)
	NoReader      = define("the reader did not start", notice.DocumentNoReader)
)

// Of returns the reason in err. Any other error of a parser means that the file is damaged.
func Of(err error) Reason {
	reason, _ := errors.AsType[Reason](err)
	if _, known := explanations[reason]; known {
		return reason
	}
	return Damaged
}
