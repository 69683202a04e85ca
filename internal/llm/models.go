package llm

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"lull/bot/failure"
	"lull/internal/clip"
)

// Listing is what a server's list says about a model.
type Listing struct {
	Name     string
	Shutdown time.Time // zero if none is announced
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

func (c *Client) list(ctx context.Context) ([]Listing, error) {
	var list struct {
		Data []struct {
			ID       string
			Shutdown json.RawMessage `json:"shutdown_date"`
		}
	}
	if err := c.fetch(ctx, http.MethodGet, "/models", body{}, &list); err != nil {
		return nil, err
	}
	listings := make([]Listing, len(list.Data))
	for i, model := range list.Data {
		listings[i] = Listing{model.ID, readDate(model.Shutdown)}
	}
	return listings, nil
}

// readDate takes a date, with or without a time, or Unix seconds. Anything else is the zero time.
func readDate(value json.RawMessage) time.Time {
	text := strings.Trim(string(value), `"`)
	if seconds, err := strconv.ParseInt(text, 10, 64); err == nil && seconds > 0 {
		return time.Unix(seconds, 0).UTC()
	}
	date, _ := time.Parse(time.DateOnly, clip.End(text, len(time.DateOnly)))
	return date
}

// tryModels does the work with the named model, or else with each choice in turn until one exists.
func (c *Client) tryModels(ctx context.Context, suits func(name string) bool, work func(ctx context.Context, model string) error) error {
	if c.options.Name != "" {
		return work(ctx, c.options.Name)
	}
	var (
		missing []string
		refusal error
	)
	for {
		model, err := c.choose(ctx, suits, missing)
		if err != nil {
			return err
		}
		if slices.Contains(missing, model) || len(missing) > len(c.options.Preferred)+1 {
			c.setChoice(Listing{})
			return refusal
		}
		refusal = work(ctx, model)
		if refusal == nil || failure.From(refusal, failure.Retryable).Remedy != failure.OtherModel {
			return refusal
		}
		c.setChoice(Listing{}) // the model may have been removed, even if the error does not say so
		if cureFor(refusal) != chooseAgain {
			return refusal
		}
		missing = append(missing, model)
	}
}

func (s *server) setChoice(chosen Listing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.chosen = chosen
}

// choose keeps to its last choice for as long as that is offered. It passes over preferred models that are missing.
func (c *Client) choose(ctx context.Context, suits func(name string) bool, missing []string) (string, error) {
	chosen := c.Listing(ctx)
	if chosen.offered() {
		return chosen.Name, nil
	}
	listings, err := c.list(ctx)
	if err != nil {
		if len(c.options.Preferred) == 0 || failure.From(err, failure.Retryable).Class != failure.Permanent {
			return "", err
		}
		for _, name := range c.options.Preferred { // a key may be allowed to use models, but not to list them
			listings = append(listings, Listing{Name: name})
		}
	}
	listings = slices.DeleteFunc(listings, func(l Listing) bool { return !l.offered() })
	if len(listings) == 0 {
		return "", &failure.Error{Class: failure.Permanent, Remedy: failure.OtherModel,
			Summary: "the model server has no models; get one, for example with `ollama pull llama3.2`"}
	}
	chosen = c.best(listings, suits, missing)
	c.setChoice(chosen)
	return chosen.Name, nil
}

func (c *Client) best(listings []Listing, suits func(name string) bool, missing []string) Listing {
	for _, name := range c.options.Preferred {
		i := slices.IndexFunc(listings, func(l Listing) bool { return l.Name == name })
		if i >= 0 && !slices.Contains(missing, name) {
			return listings[i]
		}
	}
	return listings[max(0, slices.IndexFunc(listings, func(l Listing) bool { return suits(l.Name) }))]
}

// chats guesses from the name whether a model chats, since the list does not say.
func chats(name string) bool {
	return !listens(name) && !containsAny(strings.ToLower(name), "embed", "minilm", "bge-", "rerank", "tts", "dall-e", "gpt-image", "moderation")
}

func listens(name string) bool { return containsAny(strings.ToLower(name), "whisper", "transcribe") }
