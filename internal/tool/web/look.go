package web

import (
	"context"
	"errors"
	"time"

	"lull/bot/failure"
	"lull/internal/document"
)

// watchedBytes is how much of a page's text a watch compares.
const watchedBytes = 512 << 10

// Look returns the function with which a watch reads its page. It has the guards of ReadPage.
// A calendar is listed as on the day asOf and in its zone, so that the passing of days is no change.
func Look(privateHosts []string, documents *document.Reader, folder string) func(ctx context.Context, address string, asOf time.Time) (string, error) {
	reader := newPageReader(newGuard(privateHosts), documents, folder)
	return func(ctx context.Context, written string, asOf time.Time) (string, error) {
		address, ok := parseAddress(written)
		if !ok {
			return "", refused(errors.New("that is no web address"))
		}
		content, err := reader.read(ctx, address, document.Limits{TextBytes: watchedBytes, Now: asOf, Zone: asOf.Location().String()})
		switch {
		case errors.Is(err, errPrivate), errors.Is(err, errPort):
			return "", refused(err)
		case err != nil:
			return "", &failure.Error{Class: failure.Retryable, Summary: err.Error()}
		case content.brokeOff: // what is missing would count as a change
			return "", &failure.Error{Class: failure.Retryable, Summary: "the page broke off"}
		}
		return content.Text, nil
	}
}
