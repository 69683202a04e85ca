package mcp

import (
	"encoding/json"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// render turns a result into text. Structured content counts only where there
// is no other, since servers repeat it as text.
func render(result *sdk.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		if part := renderContent(content); part != "" {
			parts = append(parts, part)
		}
	}
	switch {
	case len(parts) > 0:
		return strings.Join(parts, "\n")
	case result.StructuredContent != nil:
		structured, _ := json.Marshal(result.StructuredContent) // it was JSON a moment ago
		return string(structured)
	default:
		return "[no output]"
	}
}

func renderContent(content sdk.Content) string {
	switch content := content.(type) {
	case *sdk.TextContent:
		return content.Text
	case *sdk.ImageContent:
		return "[a picture, which cannot be shown]"
	case *sdk.AudioContent:
		return "[a recording, which cannot be played]"
	case *sdk.ResourceLink:
		return strings.TrimSpace(content.Name + " " + content.URI + " " + content.Description)
	case *sdk.EmbeddedResource:
		if content.Resource != nil && content.Resource.Text != "" {
			return content.Resource.Text
		}
	}
	return "[a file, which cannot be shown]"
}
