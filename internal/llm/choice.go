package llm

import (
	"context"
	"slices"
	"strings"

	"lull/bot/failure"
)

// mostMissing is how many listed models may turn out to be gone before a call gives up.
const mostMissing = 20

// Choices keeps the model that lull has chosen on each server. The server's name shows no secret.
type Choices interface {
	Chosen(server string) (model string)
	Choose(server, model string)
}

// tryModels does the work with the named model, or else with each choice in turn until one exists.
func (c *Client) tryModels(ctx context.Context, suits func(name string) bool, work func(ctx context.Context, model string) error) error {
	if c.options.Name != "" {
		return work(ctx, c.options.Name)
	}
	var missing []string
	model, err := c.choose(ctx, suits, missing)
	for err == nil {
		refusal := work(ctx, model)
		if refusal == nil {
			c.keepChoice(model)
		}
		if cureFor(refusal) != chooseAgain {
			return refusal
		}
		c.setChoice(Listing{})
		missing = append(missing, model)
		if model, err = c.choose(ctx, suits, missing); err != nil || len(missing) == mostMissing {
			return refusal
		}
	}
	return err
}

func (s *server) setChoice(chosen Listing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.chosen = chosen
}

// keepChoice stores a model that has answered. Without that, a restart would take whichever the server lists first by then.
func (c *Client) keepChoice(model string) {
	c.mu.Lock()
	isNew := c.kept != model
	c.kept = model
	c.mu.Unlock()
	if isNew && c.options.Choices != nil {
		c.options.Choices.Choose(digest(c.options.BaseURL), model)
	}
}

func (c *Client) keptChoice() string {
	if c.options.Choices != nil {
		return c.options.Choices.Chosen(digest(c.options.BaseURL))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.kept
}

// modelName is the chat model that the next call would ask, or "" if none can be chosen.
func (c *Client) modelName(ctx context.Context) string {
	if c.options.Name != "" {
		return c.options.Name
	}
	name, _ := c.choose(ctx, c.suitsChat, nil) // the call itself will report why
	return name
}

// choose keeps to its last choice for as long as that is offered. It passes over the models that are missing.
func (c *Client) choose(ctx context.Context, suits func(name string) bool, missing []string) (string, error) {
	if chosen := c.Listing(ctx); chosen.offered() && !slices.Contains(missing, chosen.Name) {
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
	listings = slices.DeleteFunc(listings, func(l Listing) bool { return !l.offered() || slices.Contains(missing, l.Name) })
	chosen, found := c.best(ctx, listings, suits)
	if !found {
		return "", &failure.Error{Class: failure.Permanent, Remedy: failure.OtherModel,
			Summary: "the model server has no model that lull would choose; name one, or get one, for example with `ollama pull llama3.2`"}
	}
	c.setChoice(chosen)
	return chosen.Name, nil
}

func (c *Client) best(ctx context.Context, listings []Listing, suits func(name string) bool) (_ Listing, found bool) {
	for _, name := range append(slices.Clip(c.options.Preferred), c.keptChoice()) {
		if i := slices.IndexFunc(listings, func(l Listing) bool { return l.Name == name }); i >= 0 {
			return listings[i], true
		}
	}
	isOllama := len(c.options.Preferred) == 0 && c.isOllama(ctx)
	for _, l := range listings {
		if suits(l.Name) && (!isOllama || c.showOllama(ctx, l.Name).chatsHere()) {
			return l, true
		}
	}
	// A name is only a hint, and a server that was started with one model is meant to use it.
	if len(listings) == 1 && len(c.options.Preferred) == 0 && !isOllama && !runsElsewhere(listings[0].Name) {
		return listings[0], true
	}
	return Listing{}, false
}

// suitsChat keeps to OpenAI's cheap families there, since its other models can cost a hundred times as much.
func (c *Client) suitsChat(name string) bool {
	isCheap := strings.HasPrefix(name, "gpt-") && containsAny(name, "-luna", "-mini", "-nano") && !containsAny(name, "codex", "search")
	return chats(name) && (len(c.options.Preferred) == 0 || isCheap)
}
