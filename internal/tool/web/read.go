package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"lull/internal/clip"
	"lull/internal/document"
	"lull/internal/share"
)

const (
	cutMark      = "\n[The rest is left out.]"
	codePageMark = "[This is not UTF-8 and names no other charset, so it was read as Windows-1252. If the letters look wrong, say so and do not guess.]\n"
)

var errNoText = errors.New("there is no text at this address; it may be a picture, or need JavaScript")

type pageReader struct {
	client       *http.Client
	connections  *share.Pool
	documents    *document.Reader
	folder       string
	downloadTime time.Duration
}

func newPageReader(guard *guard, documents *document.Reader, folder string) *pageReader {
	client := &http.Client{Transport: guard, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if len(before) > maxRedirects {
			return errRedirects
		}
		next.Header.Del("Referer")
		return nil
	}}
	return &pageReader{client: client, connections: share.NewPool(maxConnections), documents: documents, folder: folder, downloadTime: downloadTime}
}

func (r *pageReader) read(ctx context.Context, address *url.URL, limits document.Limits) (string, error) {
	page, err := r.fetch(ctx, address)
	if err != nil {
		return "", err
	}
	defer page.remove()
	content, err := r.documents.ReadFromWeb(ctx, page.file, page.origin, limits)
	why, unreadable := errors.AsType[*document.Unreadable](err)
	switch {
	case ctx.Err() != nil:
		return "", errTooSlow
	case unreadable && why.HasNoText(), err == nil && strings.TrimSpace(content.Text) == "":
		return "", errNoText
	case err != nil:
		return "", err
	}
	return word(content, limits.TextBytes, page.origin.Cut), nil
}

// word returns a page's text and its links, in limit bytes.
func word(content document.Content, limit int, downloadCut bool) string {
	text := content.Text
	if downloadCut {
		text = strings.TrimRight(text, "\ufffd") // half a character
	}
	if content.Assumed != nil {
		text = codePageMark + text
	}
	// The links get a quarter of the room, or what a short text leaves, up to half.
	links := listLinks(content.Links, min(max(limit/4, limit-len(text)), limit/2))
	return fit(text, limit-len(links), downloadCut || content.Partial != nil) + links
}

// fit cuts text to limit bytes, and says so. It cuts between words where it
// can, since half an address would count as given.
func fit(text string, limit int, alreadyCut bool) string {
	if len(text) <= limit && !alreadyCut {
		return text
	}
	room := max(0, limit-len(cutMark))
	if len(text) > room {
		const longestWord = 512
		text = clip.End(text, room)
		space := strings.LastIndexAny(text, " \n")
		if space >= 0 && len(text)-space < longestWord {
			text = text[:space]
		}
	}
	return text + cutMark
}
