// Package web holds the tools that read the web: read_page and search_web.
// Their results and errors never repeat an argument, since an address that a
// result holds counts as given.
package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/clip"
	"lull/internal/document"
	"lull/internal/tool"
)

const (
	maxPageBytes      = 4 << 20  // a longer page is cut
	maxFileBytes      = 20 << 20 // a larger file is refused, as half a PDF is no use
	downloadTime      = 20 * time.Second
	maxRedirects      = 10
	defaultResultSize = 16 << 10

	userAgent    = "Mozilla/5.0 (compatible; lull)"
	cutMark      = "\n[The rest is left out.]"
	codePageMark = "[This is not UTF-8 and names no other charset, so it was read as Windows-1252. If the letters look wrong, say so and do not guess.]\n"
)

var (
	errNotGiven = errors.New("only an address that a person wrote, or that a search or a page returned, can be read; copy it exactly")
	errTooSlow  = errors.New("the site did not answer in time")
	errTooLarge = errors.New("the file is over 20 MiB")
	errNoText   = errors.New("there is no text at this address; it may be a picture, or need JavaScript")
)

// ReadPage returns the tool read_page. It reaches no private address except
// those of privateHosts, which are names or IP addresses. It keeps its downloads
// in folder, or with "" in the system's temporary folder.
func ReadPage(privateHosts []string, documents *document.Reader, folder string) tool.Tool {
	return tool.Tool{
		ToolSpec: contract.ToolSpec{
			Name:        "read_page",
			Description: "Read a web page or PDF whose URL you were given.",
			Parameters:  `{"type":"object","properties":{"url":{"type":"string"}},"required":["url"]}`,
		},
		Origin: contract.FromWeb,
		Run:    newPageReader(newGuard(privateHosts), documents, folder).run,
	}
}

type pageReader struct {
	client       *http.Client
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
	return &pageReader{client: client, documents: documents, folder: folder, downloadTime: downloadTime}
}

func (r *pageReader) run(ctx context.Context, call tool.Call) (tool.Result, error) {
	var arguments struct{ URL string }
	if json.Unmarshal([]byte(call.Arguments), &arguments) != nil || strings.TrimSpace(arguments.URL) == "" {
		return tool.Result{}, refused(errors.New("url is missing"))
	}
	address, ok := findGiven(arguments.URL, call.Given)
	if !ok {
		return tool.Result{}, refused(errNotGiven)
	}
	text, err := r.read(ctx, address, cmp.Or(call.MaxResult, defaultResultSize))
	if err != nil {
		return tool.Result{}, refused(err)
	}
	return tool.Result{Text: text}, nil
}

// refused makes an error permanent. These tools only read, so no outcome is unsure.
func refused(err error) error {
	return &failure.Error{Class: failure.Permanent, Summary: err.Error()}
}

func (r *pageReader) read(ctx context.Context, address *url.URL, limit int) (string, error) {
	file, remove, err := document.TempFile(r.folder)
	if err != nil {
		return "", errors.New("there is no room for the page on this machine")
	}
	defer remove()
	origin, err := r.fetch(ctx, address, file)
	if err != nil {
		return "", err
	}
	content, err := r.documents.ReadFromWeb(ctx, file, origin, document.Limits{TextBytes: limit})
	why, unreadable := errors.AsType[*document.Unreadable](err)
	switch {
	case ctx.Err() != nil:
		return "", errTooSlow
	case unreadable && why.HasNoText(), err == nil && strings.TrimSpace(content.Text) == "":
		return "", errNoText
	case err != nil:
		return "", err
	}
	return word(content, limit, origin.Cut), nil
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

// fetch keeps a download in a file, so that many cost no memory.
func (r *pageReader) fetch(ctx context.Context, address *url.URL, file *os.File) (origin document.Origin, err error) {
	ctx, cancel := context.WithTimeout(ctx, r.downloadTime)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return origin, errNotGiven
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
