// Package upload holds what the platforms share for sending a file.
package upload

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"unicode"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/clip"
)

// With these many bytes, a name and a suffix fit any file system.
const (
	maxStem      = 150
	maxExtension = 20
)

// Check refuses a file that need not be tried.
func Check(file *contract.Upload, limit func(contract.FileKind) int64) error {
	if file == nil || len(file.Data) == 0 {
		return &failure.Error{Class: failure.Permanent, Summary: "the file is empty"}
	}
	if most := limit(file.Kind); int64(len(file.Data)) > most {
		summary := fmt.Sprintf("%d bytes, where the limit is %d", len(file.Data), most)
		return Refused(contract.ErrTooLarge, &failure.Error{Summary: summary})
	}
	return nil
}

// Refused returns a Permanent error that wraps reason, and words it for the log.
func Refused(reason, cause error) error {
	refused := *failure.From(cause, failure.Permanent)
	refused.Class = failure.Permanent
	refused.Summary = reason.Error() + ": " + refused.Summary
	return refusal{&refused, reason}
}

type refusal struct {
	cause  *failure.Error
	reason error
}

func (r refusal) Error() string   { return r.cause.Error() }
func (r refusal) Unwrap() []error { return []error{r.cause, r.reason} }

// Name returns a file's name with a suffix before its extension. It names no folder and no hidden file.
func Name(file *contract.Upload, suffix string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) || strings.ContainsRune(`"*:<>?|`, r) {
			return '_'
		}
		return r
	}, file.Name[strings.LastIndexAny(file.Name, `/\`)+1:])
	name = strings.Trim(name, ". ")
	extension := path.Ext(name)
	if len(extension) > maxExtension {
		extension = ""
	}
	stem := clip.End(strings.TrimSuffix(name, extension), maxStem)
	return cmp.Or(stem, string(file.Kind)) + suffix + extension
}
