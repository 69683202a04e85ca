package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"lull/internal/document"
	"lull/internal/share"
)

const (
	maxPageBytes   = 4 << 20  // a longer page is cut
	maxFileBytes   = 20 << 20 // a larger file is refused, as half a PDF is no use
	downloadTime   = 20 * time.Second
	maxRedirects   = 10
	maxConnections = 18 // at a time, since a site decides how much memory its headers take

	userAgent = "Mozilla/5.0 (compatible; lull)"
)

var (
	errTooSlow  = errors.New("the site did not answer in time")
	errNoRoom   = errors.New("there is no room for the page on this machine")
	errTooLarge = errors.New("the file is over 20 MiB")
)

// download is a page that is kept in a file, so that many cost no memory.
type download struct {
	file   *os.File
	remove func()
	origin document.Origin
}

func (r *pageReader) fetch(ctx context.Context, address *url.URL) (download, error) {
	release, err := r.connections.Take(ctx, 1)
	if err != nil {
		return download{}, explain(err)
	}
	defer release()
	ctx, cancel := share.WithTimeout(ctx, r.downloadTime)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return download{}, explain(err)
	}
	request.Header.Set("User-Agent", userAgent)
	request.Header.Set("Accept", "text/html,*/*;q=0.8")
	response, err := r.client.Do(request)
	if err != nil {
		return download{}, explain(err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return download{}, fmt.Errorf("the site answered HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return r.keep(ctx, response)
}

// keep waits for room on the disk, and copies a response's body there.
func (r *pageReader) keep(ctx context.Context, response *http.Response) (page download, err error) {
	anonymous := *response.Request.URL
	anonymous.User = nil // or the page's links would carry the password
	page.origin = document.Origin{Address: anonymous.String(), ContentType: response.Header.Get("Content-Type")}
	limit, isText, err := roomFor(response)
	if err != nil {
		return page, err
	}
	page.file, page.remove, err = r.documents.TempFile(ctx, r.folder, limit)
	if err != nil {
		return page, errNoRoom
	}
	page.origin.Cut, err = save(page.file, response.Body, limit, isText)
	if err != nil {
		page.remove()
	}
	return page, err
}

// roomFor says how many bytes of a response are kept at most.
func roomFor(response *http.Response) (limit int64, isText bool, _ error) {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")) // one that is missing or broken is no kind
	limit = maxFileBytes
	isText = strings.HasPrefix(kind, "text/") || strings.HasSuffix(kind, "json") || strings.HasSuffix(kind, "xml")
	switch {
	case strings.HasPrefix(kind, "image/"), strings.HasPrefix(kind, "audio/"), strings.HasPrefix(kind, "video/"):
		return 0, false, errNoText
	case kind == "text/calendar": // its events are in no order, so tomorrow's may be the last
	case isText:
		limit = maxPageBytes
	case response.ContentLength > limit:
		return 0, false, errTooLarge
	}
	if response.ContentLength >= 0 {
		limit = min(limit, response.ContentLength)
	}
	return limit, isText, nil
}

// save keeps what has arrived of a text that is too long or too slow.
func save(file *os.File, body io.Reader, limit int64, isText bool) (cut bool, _ error) {
	size, err := io.Copy(file, io.LimitReader(body, limit+1))
	cut = err != nil || size > limit
	switch {
	case err != nil && (!isText || size == 0):
		return false, explain(err)
	case cut && !isText:
		return false, errTooLarge
	}
	return cut, nil
}
