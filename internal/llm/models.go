package llm

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"lull/internal/clip"
)

// Listing is what a server's list says about a model.
type Listing struct {
	Name     string
	Shutdown time.Time // zero if none is announced

	contextTokens int // 0 if the list does not say
}

func (l Listing) offered() bool {
	return l.Name != "" && (l.Shutdown.IsZero() || time.Now().Before(l.Shutdown))
}

// Models implements contract.Lister, in the server's own order. Some servers
// list their models to anyone, so success says nothing about the key.
func (c *Client) Models(ctx context.Context) (names []string, err error) {
	listings, err := c.list(ctx)
	for _, listing := range listings {
		if listing.offered() {
			names = append(names, listing.Name)
		}
	}
	return names, err
}

// Listing describes the model that the options name, or else the one that the last call chose.
func (c *Client) Listing(ctx context.Context) Listing {
	if c.options.Name == "" {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.chosen
	}
	listings, _ := c.list(ctx) // without a list, no shutdown date is known
	if i := slices.IndexFunc(listings, func(l Listing) bool { return l.Name == c.options.Name }); i >= 0 {
		return listings[i]
	}
	return Listing{Name: c.options.Name}
}

// listed is an entry of the list. Each kind of server has its own field for the size of the context.
type listed struct {
	ID       string
	Shutdown json.RawMessage `json:"shutdown_date"`

	OpenRouter int `json:"context_length"`
	Provider   struct {
		Tokens int `json:"context_length"`
	} `json:"top_provider"`
	Groq     int `json:"context_window"`
	VLLM     int `json:"max_model_len"`
	LlamaCpp struct {
		Tokens int `json:"n_ctx"`
	} `json:"meta"`
}

func (c *Client) list(ctx context.Context) ([]Listing, error) {
	var list struct{ Data []json.RawMessage }
	if err := c.fetch(ctx, http.MethodGet, "/models", body{}, &list); err != nil {
		return nil, err
	}
	listings := make([]Listing, len(list.Data))
	for i, entry := range list.Data {
		var m listed
		_ = json.Unmarshal(entry, &m) // a field of an unexpected type is skipped
		listings[i] = Listing{m.ID, readDate(m.Shutdown), leastKnown(m.OpenRouter, m.Provider.Tokens, m.Groq, m.VLLM, m.LlamaCpp.Tokens)}
	}
	return listings, nil
}

// leastKnown returns the least size above 0, or 0 if there is none.
func leastKnown(sizes ...int) int {
	sizes = slices.DeleteFunc(sizes, func(size int) bool { return size <= 0 })
	if len(sizes) == 0 {
		return 0
	}
	return slices.Min(sizes)
}

// ChatModels is Models without those that do not chat, and those that the server would run on another machine.
func (c *Client) ChatModels(ctx context.Context) ([]string, error) {
	names, err := c.Models(ctx)
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !chats(name) })
	if !c.isOllama(ctx) {
		return names, nil
	}
	return slices.DeleteFunc(names, func(name string) bool { return !c.showOllama(ctx, name).chatsHere() }), nil
}

// chats guesses from the name whether a model chats and runs on its server, since the list does not say.
func chats(name string) bool {
	name = strings.ToLower(name)
	return !runsElsewhere(name) && !listens(name) && !containsAny(name,
		"embed", "minilm", "bge-", "rerank", "tts", "orpheus", "kokoro", "realtime", "-audio", "-live",
		"dall-e", "-image", "imagen", "flux", "stable-diffusion", "sora", "veo-", "lyria",
		"moderation", "guard", "davinci", "babbage")
}

func runsElsewhere(name string) bool {
	return strings.HasSuffix(name, "-cloud") || strings.HasSuffix(name, ":cloud")
}

func listens(name string) bool { return containsAny(strings.ToLower(name), "whisper", "transcribe") }

// readDate takes a date, with or without a time, or Unix seconds. Anything else is the zero time.
func readDate(value json.RawMessage) time.Time {
	text := strings.Trim(string(value), `"`)
	if seconds, err := strconv.ParseInt(text, 10, 64); err == nil && seconds > 0 {
		return time.Unix(seconds, 0).UTC()
	}
	date, _ := time.Parse(time.DateOnly, clip.End(text, len(time.DateOnly)))
	return date
}
