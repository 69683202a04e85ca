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
	open         openHosts
	downloadTime time.Duration
}

func newPageReader(guard *guard, documents *document.Reader, folder string) *pageReader {
	r := &pageReader{connections: share.NewPool(maxConnections), documents: documents, folder: folder, downloadTime: downloadTime}
	r.client = &http.Client{Transport: guard, CheckRedirect: r.checkRedirect}
	return r
}

func (r *pageReader) checkRedirect(next *http.Request, before []*http.Request) error {
	switch {
	case len(before) > maxRedirects:
		return errRedirects
	case r.open.have(before[0].URL) && !r.open.have(next.URL): // it could carry what the model has composed to anyone
		return errLeavesOpenHosts
	}
	next.Header.Del("Referer")
	return nil
}

// pageContent is what an address holds.
type pageContent struct {
	document.Content
	isCut    bool // by the download or the reader
	brokeOff bool // the download ended before the limit, and before the page did
}

func (r *pageReader) read(ctx context.Context, address *url.URL, limits document.Limits) (pageContent, error) {
	page, err := r.fetch(ctx, address)
	if err != nil {
		return pageContent{}, err
	}
	defer page.remove()
	content, err := r.documents.ReadFromWeb(ctx, page.file, page.origin, limits)
	why, unreadable := errors.AsType[*document.Unreadable](err)
	switch {
	case ctx.Err() != nil:
		return pageContent{}, errTooSlow
	case unreadable && why.HasNoText(), err == nil && strings.TrimSpace(content.Text) == "":
		return pageContent{}, errNoText
	case err != nil:
		return pageContent{}, err
	}
	if page.origin.Cut {
		content.Text = strings.TrimRight(content.Text, "\ufffd") // half a character
	}
	info, err := page.file.Stat()
	if err != nil {
		return pageContent{}, errNoRoom
	}
	return pageContent{content, page.origin.Cut || content.Partial != nil, page.origin.Cut && info.Size() < maxPageBytes}, nil
}

// word returns a page's text and its links, in limit bytes.
func word(content pageContent, limit int) string {
	text := content.Text
	if content.Assumed != nil {
		text = codePageMark + text
	}
	// The links get a quarter of the room, or what a short text leaves, up to half.
	links := listLinks(content.Links, min(max(limit/4, limit-len(text)), limit/2))
	return fit(text, limit-len(links), content.isCut) + links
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
