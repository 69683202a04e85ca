package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"lull/bot/failure"
	"lull/internal/clip"
)

const maxDetail = 500

// envelope is any object that may carry an error.
type envelope struct{ Error json.RawMessage }

// Present reports whether a JSON field holds more than null or "".
func Present(value json.RawMessage) bool {
	return len(value) > 0 && string(value) != "null" && string(value) != `""`
}

// complaint is what the many shapes of an error body have in common.
type complaint struct {
	Message string
	Code    json.RawMessage // a number, a string or null
	Details []struct{ RetryDelay string }
}

// status is the HTTP status that an error's code stands for, or 0.
func (c complaint) status() int {
	code := strings.Trim(string(c.Code), `"`)
	if strings.HasPrefix(code, "invalid_") || strings.Contains(code, "image") {
		return http.StatusBadRequest
	}
	status, _ := strconv.Atoi(code)
	return status
}

// readComplaint skips fields of an unexpected type. A body that is not JSON becomes the message.
func readComplaint(body []byte) (c complaint) {
	var array []json.RawMessage
	if json.Unmarshal(body, &array) == nil && len(array) > 0 {
		body = array[0]
	}
	var outer envelope
	if json.Unmarshal(body, &outer) == nil && Present(outer.Error) {
		body = outer.Error
	}
	if json.Unmarshal(body, &c.Message) != nil {
		_ = json.Unmarshal(body, &c)
	}
	c.Message = cmp.Or(c.Message, string(body))
	return c
}

// refused turns an error body, or an error inside a 200, into a classified error.
func (c *call) refused(body []byte) error {
	said := readComplaint(body)
	wait := retryAfter(c.response.Header, said)
	s := signs{
		status: c.response.StatusCode, body: strings.ToLower(string(bytes.TrimSpace(body))),
		holds: c.holds, waitGiven: wait > 0, shouldRetry: c.response.Header.Get("X-Should-Retry"),
	}
	status := fmt.Sprintf("HTTP %d", s.status)
	if code := said.status(); s.status == http.StatusOK && code >= 400 && code < 600 {
		s.status, status = code, fmt.Sprintf("HTTP 200 with error %d", code)
	}
	v := classify(s)
	if !c.holds.chat && v.class == failure.Adjust {
		v = rejected
	}
	if field := s.names(c.client.options.Extra); v == rejected && c.holds.chat && field != "" {
		v = modelFault(noCure, "it refuses "+field+" in model.extra, which must suit model.api: "+c.client.options.Format.Name)
	}
	return curable{v.cure, &failure.Error{
		Class: v.class, Remedy: v.remedy, RetryAfter: wait,
		Summary: status + " from the model server: " + v.meaning,
		Detail:  shorten(c.client.options.redact(said.Message)),
	}}
}

func shorten(text string) string { return strings.TrimSpace(clip.End(text, maxDetail)) }

func retryAfter(header http.Header, said complaint) time.Duration {
	spellings := []string{header.Get("Retry-After-Ms") + "ms", header.Get("Retry-After") + "s"}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		now, err := http.ParseTime(header.Get("Date")) // the server's clock, since ours may be wrong
		if err != nil {
			now = time.Now()
		}
		spellings = append(spellings, at.Sub(now).String())
	}
	for _, detail := range said.Details {
		spellings = append(spellings, detail.RetryDelay)
	}
	for _, spelling := range spellings {
		if wait, err := time.ParseDuration(spelling); err == nil && wait > 0 {
			return wait
		}
	}
	return 0
}
