// Package mcp offers the tools of Model Context Protocol servers, over stdio
// and HTTP. It sends each call at most once, and a server in trouble costs only
// its own tools.
package mcp

import (
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"lull/bot/contract"
	"lull/internal/tool"
)

// Server says how to reach a server, and who may use what. It has either a
// Command or a URL.
type Server struct {
	Name    string
	Command string
	Args    []string
	Env     map[string]string
	URL     string
	Headers map[string]string

	Allow    []string // IDs or "everyone", beside the owners
	Tools    []string // the only ones to offer; none means all
	ReadOnly []string // tools that only read, whatever the server says
	Confirm  string   // "always" or "never"; anything else means "destructive"

	TrustResults bool // what it reads holds no stranger's text

	// Secrets are blanked in whatever the server says. The longest come first.
	Secrets []string
}

func (s *Server) allows(asker tool.Asker) bool {
	return asker.Owner || slices.ContainsFunc(s.Allow, func(id string) bool {
		return id == "everyone" || slices.Contains(asker.IDs, id)
	})
}

func (s *Server) offers(name string) bool {
	return len(s.Tools) == 0 || named(s.Tools, s.Name, name)
}

// named reports whether a list has a tool, by its own name or with its server's name in front.
func named(names []string, server, name string) bool {
	return slices.Contains(names, name) || slices.Contains(names, offeredName(server, name))
}

// describe says whether a tool has an effect, when it waits for a yes, and whether its results are foreign.
func (s *Server) describe(listed *sdk.Tool) tool.Tool {
	var hints sdk.ToolAnnotations
	if listed.Annotations != nil {
		hints = *listed.Annotations
	}
	t := tool.Tool{Server: s.Name, Effect: !hints.ReadOnlyHint && !named(s.ReadOnly, s.Name, listed.Name), Origin: contract.FromTool}
	mayRead := !t.Effect || listed.Annotations == nil
	isClosed := hints.OpenWorldHint != nil && !*hints.OpenWorldHint
	if mayRead && !isClosed && !s.TrustResults {
		t.Origin = contract.FromServer
	}
	mayDestroy := hints.DestructiveHint == nil || *hints.DestructiveHint
	switch {
	case s.Confirm == "always":
		t.Confirm = tool.Always
	case s.Confirm == "never" || !t.Effect:
		t.Confirm = tool.Never
	case mayDestroy:
		t.Confirm = tool.Always
	default:
		t.Confirm = tool.AfterForeign
	}
	return t
}

// redact blanks the secrets, also as they look inside JSON.
func (s *Server) redact(text string) string {
	for _, secret := range s.spellings() {
		text = strings.ReplaceAll(text, secret, "[secret]")
	}
	return text
}

// spellings has each secret as it is, and as JSON writes it.
func (s *Server) spellings() (all []string) {
	for _, secret := range s.Secrets {
		quoted, _ := json.Marshal(secret) // a string always encodes
		all = append(all, secret, string(quoted[1:len(quoted)-1]))
	}
	return all
}
