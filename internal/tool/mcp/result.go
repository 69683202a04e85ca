package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"lull/internal/clip"
)

// Both are more than a prompt has room for.
const (
	maxResultBytes = 64 << 10
	maxParts       = 1024
)

type object = map[string]any

// condense makes one short text of a call's result, or of an error, before the SDK decodes the message. The SDK
// would keep several copies, and take up to thirty times their size for nested values. It returns any other message as it is.
func condense(message []byte, server *Server) []byte {
	var decoded struct {
		ID     json.RawMessage
		Result result
		Error  *struct {
			Code    int64
			Message string
			Data    json.RawMessage
		}
	}
	shorten := func(text string) string { return clip.Middle(server.redact(text), maxResultBytes) }
	err := json.Unmarshal(message, &decoded)
	found, short := decoded.Result, object{"jsonrpc": "2.0", "id": decoded.ID}
	switch isLong := len(message) > maxResultBytes; {
	case err == nil && (found.Content != nil || found.StructuredContent != nil):
		text := object{"type": "text", "text": shorten(found.text())}
		short["result"] = object{"content": []object{text}, "isError": found.IsError, "resultType": cmp.Or(found.ResultType, "complete")}
	case isLong && decoded.Error != nil:
		short["error"] = object{"code": decoded.Error.Code, "message": shorten(decoded.Error.Message)}
	case isLong && decoded.ID == nil: // a log entry, or no message at all
		return nil
	default:
		return bytes.Clone(message)
	}
	encoded, _ := json.Marshal(short) // it holds only what was JSON a moment ago
	return encoded
}

// result is what lull reads of a call's result.
type result struct {
	Content           *[maxParts]part // an array, so that the decoder skips the rest
	StructuredContent json.RawMessage
	IsError           bool
	ResultType        string
}

// text counts structured content only where there is no other, since servers repeat it as text.
func (r result) text() string {
	var parts []string
	if r.Content != nil {
		for _, part := range r.Content {
			parts = append(parts, part.text)
		}
		if parts[maxParts-1] != "" {
			parts = append(parts, "[…]")
		}
	}
	parts = slices.DeleteFunc(parts, func(text string) bool { return text == "" })
	if len(parts) > 0 || r.StructuredContent == nil {
		return strings.Join(parts, "\n")
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, r.StructuredContent) // it is valid
	return escapes.ReplaceAllStringFunc(clip.Middle(compact.String(), 4*maxResultBytes), respell)
}

var escapes = regexp.MustCompile(`(\\u[[:xdigit:]]{4}|\\[^u]|[<>&])+`)

// respell spells characters as Go's JSON does, which is how secrets are looked for. It undoes Python's escapes for letters beyond ASCII.
func respell(escaped string) string {
	var text string
	if json.Unmarshal([]byte(`"`+escaped+`"`), &text) != nil {
		return escaped
	}
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted[1 : len(quoted)-1])
}

// part is one piece of a result's content, in words.
type part struct{ text string }

func (p *part) UnmarshalJSON(encoded []byte) error {
	var content struct {
		Type, Text, Name, URI, Description string
		Resource                           struct{ Text string }
	}
	if err := json.Unmarshal(encoded, &content); err != nil {
		return err
	}
	switch content.Type {
	case "text":
		p.text = content.Text
	case "image":
		p.text = "[a picture, which cannot be shown]"
	case "audio":
		p.text = "[a recording, which cannot be played]"
	case "resource_link":
		p.text = strings.TrimSpace(content.Name + " " + content.URI + " " + content.Description)
	default:
		p.text = cmp.Or(content.Resource.Text, "[a file, which cannot be shown]")
	}
	return nil
}

// textOf returns the text that condense has left in a result.
func textOf(result *sdk.CallToolResult) string {
	for _, content := range result.Content {
		if content, ok := content.(*sdk.TextContent); ok && content.Text != "" {
			return content.Text
		}
	}
	return "[no output]"
}
