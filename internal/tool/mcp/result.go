package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"lull/bot/contract"
	"lull/internal/clip"
)

// Both are more than a prompt has room for.
const (
	maxResultBytes = 64 << 10
	maxParts       = 1024
)

type object = map[string]any

// condense makes one short text of a call's result, or of an error, before the SDK decodes the message. The SDK
// would keep several copies, and take up to thirty times their size for nested values. It returns a short message or a server's description of itself as it is.
// A result's files are returned beside the message, and so never pass through the SDK.
func condense(message []byte, server *Server) (_ []byte, files []contract.Upload) {
	var decoded struct {
		ID     json.RawMessage
		Method longString
		Result result
		Error  *struct {
			Code    int64
			Message longString
		}
	}
	shorten := func(text string) string { return clip.Middle(server.redact(text), maxResultBytes) }
	err := json.Unmarshal(message, &decoded)
	found, short := decoded.Result, object{"jsonrpc": "2.0", "id": decoded.ID}
	hasContent := err == nil && (found.Content != nil || found.StructuredContent != nil)
	switch {
	case !hasContent && (len(message) <= maxResultBytes || found.Tools != nil || found.Capabilities != nil):
		return bytes.Clone(message), nil
	case decoded.ID == nil || decoded.Method != "": // a log entry, a request, or no message at all
		return nil, nil
	case decoded.Error != nil:
		short["error"] = object{"code": decoded.Error.Code, "message": shorten(string(decoded.Error.Message))}
	case err != nil:
		short["result"] = "unreadable" // as it was, so that the outcome stays unknown
	default:
		files = found.takeFiles(server)
		text := object{"type": "text", "text": shorten(found.text())}
		short["result"] = object{"content": []object{text}, "isError": found.IsError, "resultType": cmp.Or(found.ResultType, "complete")}
	}
	encoded, _ := json.Marshal(short) // it holds only what was JSON a moment ago
	return encoded, files
}

// result is what lull reads of a call's result.
type result struct {
	Content           *[maxParts]part // an array, so that the decoder skips the rest
	StructuredContent *structure
	IsError           bool
	ResultType        string

	// These show that it answers no call. Nothing of them is decoded.
	Tools        *[0]struct{}
	Capabilities *struct{}
}

// text counts structured content only where there is no other, since servers repeat it as text.
func (r result) text() string {
	var parts []string
	if r.Content != nil {
		for _, part := range r.Content {
			parts = append(parts, string(part.text))
		}
		if parts[maxParts-1] != "" {
			parts = append(parts, "[…]")
		}
	}
	parts = slices.DeleteFunc(parts, func(text string) bool { return text == "" })
	if len(parts) == 0 && r.StructuredContent != nil {
		return string(*r.StructuredContent)
	}
	return strings.Join(withoutMiddle(parts), "\n")
}

// withoutMiddle leaves out the parts that would be cut anyway.
func withoutMiddle(parts []string) []string {
	from, to := 0, len(parts)
	for size := 0; from < to && size < maxResultBytes; from++ {
		size += len(parts[from])
	}
	for size := 0; from < to && size < maxResultBytes; to-- {
		size += len(parts[to-1])
	}
	return slices.Delete(parts, from, to)
}

// part is one piece of a result's content.
type part struct {
	text longString
	file *file
}

func (p *part) UnmarshalJSON(encoded []byte) error {
	var content struct {
		Type, Text, Name, URI, Description longString
		Data                               blob
		Resource                           struct {
			Text, URI longString
			Blob      blob
		}
	}
	if err := json.Unmarshal(encoded, &content); err != nil {
		return err
	}
	switch content.Type {
	case "text":
		p.text = content.Text
	case "image":
		p.file = &file{"picture", content.Data}
	case "audio":
		p.file = &file{"recording", content.Data}
	case "resource_link":
		p.text = longString(strings.TrimSpace(string(content.Name + " " + content.URI + " " + content.Description)))
	default:
		p.text = content.Resource.Text
		if p.text == "" {
			p.file = &file{string(content.Resource.URI), content.Resource.Blob}
		}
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
