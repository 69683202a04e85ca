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
)

const (
	maxPageBytes = 4 << 20  // a longer page is cut
	maxFileBytes = 20 << 20 // a larger file is refused, as half a PDF is no use
	downloadTime = 20 * time.Second
	maxRedirects = 10

	userAgent = "Mozilla/5.0 (compatible; lull)"
)

var (
	errTooSlow  = errors.New("the site did not answer in time")
	errTooLarge = errors.New("the file is over 20 MiB")
)

// fetch keeps a download in a file, so that many cost no memory.
func (r *pageReader) fetch(ctx context.Context, address *url.URL, file *os.File) (origin document.Origin, err error) {
	ctx, cancel := context.WithTimeout(ctx, r.downloadTime)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return origin, explain(err)
	}
	request.Header.Set("User-Agent", userAgent)
	request.Header.Set("Accept", "text/html,*/*;q=0.8")
	response, err := r.client.Do(request)
	if err != nil {
		return origin, explain(err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return origin, fmt.Errorf("the site answered HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	anonymous := *response.Request.URL
	anonymous.User = nil // or the page's links would carry the password
	origin = document.Origin{Address: anonymous.String(), ContentType: response.Header.Get("Content-Type")}
	origin.Cut, err = save(file, response)
	return origin, err
}

// save keeps what has arrived of a text that is too long or too slow.
func save(file *os.File, response *http.Response) (cut bool, err error) {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")) // one that is missing or broken is no kind
	limit := int64(maxFileBytes)
	isText := strings.HasPrefix(kind, "text/") || strings.HasSuffix(kind, "json") || strings.HasSuffix(kind, "xml")
	switch {
	case strings.HasPrefix(kind, "image/"), strings.HasPrefix(kind, "audio/"), strings.HasPrefix(kind, "video/"):
		return false, errNoText
	case isText:
		limit = maxPageBytes
	case response.ContentLength > limit:
		return false, errTooLarge
	}
	size, err := io.Copy(file, io.LimitReader(response.Body, limit+1))
	cut = err != nil || size > limit
	switch {
	case err != nil && (!isText || size == 0):
		return false, explain(err)
	case cut && !isText:
		return false, errTooLarge
	}
	return cut, nil
}
