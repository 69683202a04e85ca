package config

import (
	"cmp"
	"encoding/json"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

// AutoName leaves the choice of a picture model, or of a transcription model on OpenAI, to lull.
const AutoName = "auto"

// usualReply is the room that a prompt leaves in the context if model.max_tokens is not set.
const usualReply = 1024

// Model is the model section.
type Model struct {
	Endpoint
	Fallback      []Endpoint
	Choices       []Endpoint
	Transcription Endpoint // see Transcribes
	Speech        Speech   // see Speaks
	Images        Endpoint // see Paints

	SystemPrompt    string
	MaxTokens       int // 0 leaves the cap to the client
	ContextTokens   int // 0 has the server asked
	Temperature     *float64
	ReasoningEffort string
	Extra           map[string]json.RawMessage // further fields for the request's body
	Timeout         time.Duration              // the longest silence
	Deadline        time.Duration              // the longest call
	Concurrency     int

	autoTranscription bool // it is on, although it has no name
}

// Transcribes reports whether voice notes go to m.Transcription.
func (m Model) Transcribes() bool { return m.Transcription.Name != "" || m.autoTranscription }

// AssumedContext is the size of the context unless the server tells of another.
func (m Model) AssumedContext() int {
	const local, hosted = 4096, 16384
	if m.Local() {
		return cmp.Or(m.ContextTokens, local)
	}
	return cmp.Or(m.ContextTokens, hosted)
}

// ReplyTokens is the room that a prompt leaves in the context.
func (m Model) ReplyTokens() int { return cmp.Or(m.MaxTokens, usualReply) }

// Endpoint is one model on an OpenAI-compatible server.
type Endpoint struct {
	BaseURL string // without a trailing slash
	Name    string // empty leaves the choice to the client
	APIKey  string
	Headers map[string]string
	API     string // see UsesResponses
}

// Local reports whether the server is on this machine or its private network.
func (e Endpoint) Local() bool {
	address, err := url.Parse(e.BaseURL)
	if err != nil {
		return false
	}
	host := strings.ToLower(address.Hostname())
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified()
	}
	// A name without a dot is localhost, or a neighbour such as another container.
	return host != "" && !strings.Contains(host, ".") ||
		strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".internal")
}

// OpenAI reports whether the server is OpenAI's own.
func (e Endpoint) OpenAI() bool { return sameServer(e.BaseURL, OpenAIURL) }

const autoAPI = "auto"

// UsesResponses reports whether the server is asked through the Responses API, rather than chat completions.
func (m Model) UsesResponses(e Endpoint) bool {
	return e.API == "responses" || cmp.Or(e.API, autoAPI) == autoAPI && e.OpenAI() && !m.extraNeedsChat()
}

// IsGiven reports whether a server, a name or a key is set.
func (e Endpoint) IsGiven() bool { return e.BaseURL != "" || e.Name != "" || e.APIKey != "" }
