package painter

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"lull/bot/failure"
	"lull/internal/clip"
	"lull/internal/wire"
)

const (
	maxRefusalBytes = 64 << 10
	maxReason       = 200 // characters

	editRoute = "images/edits"
	checkBase = "check base_url, which usually ends in /v1"
)

// These mark a refusal that has a way round it.
var (
	errNoSuchModel = errors.New("no such model")
	errDenied      = errors.New("access was denied")
)

// refusal explains a reply that holds no picture. The server's own words, which may quote the prompt, go into Detail.
func (c *Client) refusal(status int, body []byte, isEdit bool) error {
	refused := &failure.Error{Class: failure.Permanent, Detail: c.reason(body)}
	text := strings.ToLower(string(body))
	var meaning string
	var mark error
	switch {
	case status == http.StatusRequestTimeout, status == http.StatusBadGateway, status == http.StatusGatewayTimeout, status/10 == 52:
		// A gateway says this when it gives up, while the server behind it may paint on.
		refused.Class, meaning = failure.Unsure, "no verdict came from behind its gateway"
	case status == http.StatusUnauthorized:
		refused.Detail, meaning = "", "the key was refused; check api_key" // the reply may show a part of the key
	case containsAny(text, "moderation_blocked", "content_policy", "safety system"):
		meaning = "its content rules forbid this picture"
	case status == http.StatusPaymentRequired, containsAny(text, "insufficient_quota", "billing_hard_limit"):
		meaning = "the account's credit or quota is used up"
	case status/100 == 4 && containsAny(text, "model_not_found", "model_deprecated"):
		meaning, mark = "it has no such model; check name", errNoSuchModel
	case status == http.StatusForbidden:
		meaning, mark = "access was denied; check api_key and name", errDenied
	case status == http.StatusTooManyRequests:
		meaning = "a rate limit was reached"
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status == http.StatusNotImplemented, status/100 == 3:
		meaning = "no such model or service here; " + checkBase
		if isEdit {
			meaning = "it cannot edit pictures, or name or base_url is wrong"
		}
	case status/100 == 4:
		meaning = "the request was refused"
	default:
		meaning = "it failed"
	}
	refused.Summary = fmt.Sprintf("HTTP %d from the picture server: %s", status, meaning)
	return errors.Join(refused, mark)
}

// reason finds the message in the usual shapes of an error.
func (c *Client) reason(body []byte) string {
	var flat struct{ Error, Message, Detail string }
	var nested struct{ Error struct{ Message string } }
	_ = json.Unmarshal(body, &flat) // a field of another shape stays empty
	_ = json.Unmarshal(body, &nested)
	reason := cmp.Or(nested.Error.Message, flat.Error, flat.Message, flat.Detail)
	password, _ := c.base.User.Password()
	reason = wire.Redact(reason, c.options.APIKey)
	reason = wire.Redact(reason, password)
	for _, value := range c.options.Headers {
		reason = wire.Redact(reason, value)
	}
	return clip.Line(reason, maxReason)
}
