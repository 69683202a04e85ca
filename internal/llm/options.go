package llm

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"lull/internal/wire"
)

// OpenAI retires its models, so lull depends on no single name. These lists
// are for Options.Preferred, best first.
var (
	OpenAIChatModels   = []string{"gpt-6-luna", "gpt-5.6-luna", "gpt-6.1-terra"}
	OpenAISpeechModels = []string{"gpt-transcribe"}
)

// Options describes one model.
type Options struct {
	BaseURL string
	APIKey  string
	Headers map[string]string // secrets, like the key
	Format  Format            // needed only by Generate

	// Without a Name, the model is the first of Preferred that the server still
	// offers, or else the first that suits. Choices, unless nil, keeps that one through a restart.
	Name      string
	Preferred []string
	Choices   Choices

	Timeout  time.Duration // the longest silence; 0 means 5 minutes
	Deadline time.Duration // the longest call, however busy its stream; 0 means 20 minutes

	MaxTokens       int      // the cap on reasoning and answer together; 0 adapts it to the model
	Temperature     *float64 // nil leaves it to the server
	ReasoningEffort string   // empty leaves it to the server

	// Extra holds further fields for the body of a chat request. They replace
	// lull's own, and a null removes one. Package config refuses those that lull needs.
	Extra map[string]json.RawMessage

	Log *slog.Logger // told of a tool or a setting that had to be left out; may be nil
}

// account names the server and the credentials.
func (o *Options) account() string { return digest(o.BaseURL, o.APIKey, fmt.Sprintf("%q", o.Headers)) }

// digest names some texts, and shows none of them.
func digest(texts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", texts)))
}

func (o *Options) redact(text string) string {
	const shortestSecret = 6 // a header such as "X-Retry: 1" must not blank every 1
	text = wire.Redact(text, o.APIKey)
	for _, value := range o.Headers {
		if token := value[strings.LastIndexByte(value, ' ')+1:]; len(token) >= shortestSecret {
			text = wire.Redact(text, token)
		}
	}
	return text
}
