package discord

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"lull/bot/failure"
)

// Discord's error codes.
const (
	unknownChannel  = 10003
	unknownMember   = 10007
	unknownMessage  = 10008
	unknownUser     = 10013
	blockedAtEdge   = 40333
	invalidBody     = 50035
	replyNotAllowed = 160002
)

var (
	tokenCodes = []int{40001, 50014}
	// Write limits, DMs opened too fast, sending paused, a forum post without its first message, overload.
	laterCodes = []int{20028, 20029, 40003, 40004, 40058, 40062, 130000}
)

// unstatedPause follows a rate limit that names no wait.
const unstatedPause = 5 * time.Second

const tokenFix = "reset the token on the Bot page of the Developer Portal and set discord.token to it"

// refusal is a response with an error status.
type refusal struct {
	Code       int
	Message    string
	Errors     map[string]json.RawMessage // by field of the request
	RetryAfter json.Number                `json:"retry_after"`
	Global     bool

	status int
	cause  failure.Error
}

func (r *refusal) Error() string { return r.cause.Summary }
func (r *refusal) Unwrap() error { return &r.cause }

func readRefusal(status int, header http.Header, body []byte) *refusal {
	r := &refusal{status: status}
	fromProxy := json.Unmarshal(body, r) != nil
	f := &r.cause
	f.Summary = fmt.Sprintf("Discord answered HTTP %d, code %d", status, r.Code)
	f.Detail = r.Message
	switch {
	case status == http.StatusTooManyRequests:
		f.Class = failure.NotYet
		f.RetryAfter = cmp.Or(seconds(r.RetryAfter.String()), seconds(header.Get("Retry-After")), unstatedPause)
		r.Global = r.Global || fromProxy || header.Get("X-RateLimit-Global") != ""
	case status == http.StatusUnauthorized || slices.Contains(tokenCodes, r.Code):
		f.Class = failure.Fatal
		f.Summary += ": " + tokenFix
	case r.Code == blockedAtEdge:
		f.Class = failure.Fatal
		f.Summary += ": its firewall blocks lull; check that no proxy changes the User-Agent"
	case slices.Contains(laterCodes, r.Code):
		f.Class = failure.Retryable
	case status >= http.StatusInternalServerError || status == http.StatusRequestTimeout:
		f.Class = failure.Unsure
	case r.Code == replyNotAllowed || r.Code == invalidBody && r.Errors["message_reference"] != nil:
		f.Class = failure.Adjust
	default:
		f.Class = failure.Permanent
	}
	return r
}

func hasCode(err error, code int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.Code == code
}

func hasClass(err error, class failure.Class) bool {
	f, ok := errors.AsType[*failure.Error](err)
	return ok && f.Class == class
}

// isGone reports whether the message that a request named no longer exists.
func isGone(err error) bool { return hasCode(err, unknownMessage) || hasCode(err, unknownChannel) }

// askedPause returns the wait that a rate limit asks for, and zero for any other error.
func askedPause(err error) time.Duration {
	if f, ok := errors.AsType[*failure.Error](err); ok {
		return f.RetryAfter
	}
	return 0
}

// seconds reads a wait, and returns zero if there is none.
func seconds(text string) time.Duration {
	n, _ := strconv.ParseFloat(text, 64)
	return time.Duration(min(max(n, 0), time.Hour.Seconds()) * float64(time.Second))
}
