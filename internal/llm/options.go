package llm

import (
	"encoding/json"
	"log/slog"
	"time"
)

// OpenAI retires its models, so lull depends on no single name. These lists
// are for Options.Preferred, best first.
var (
	OpenAIChatModels   = []string{"gpt-6-luna", "gpt-5-mini", "gpt-4.1-mini", "gpt-4o-mini"}
	OpenAISpeechModels = []string{"gpt-transcribe", "whisper-1", "gpt-4o-mini-transcribe"}
)

// Options describes one model.
type Options struct {
	BaseURL string
	APIKey  string
	Format  Format // needed only by Generate

	// Without a Name, the model is the first of Preferred that the server still
	// offers, or else the server's first model.
	Name      string
	Preferred []string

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
