package llm

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"lull/internal/wire"
)

// This file knows where each kind of server tells of its models.

// openAIContext is less than any chat model that OpenAI still sells can read. Its API does not tell the sizes.
const openAIContext = 128_000

// askAbout reports false if the server could not be reached.
func (c *Client) askAbout(ctx context.Context, model string) (_ profile, reached bool) {
	address, err := url.Parse(c.options.BaseURL)
	if err != nil {
		return profile{}, false
	}
	switch address.Hostname() {
	case "api.openai.com":
		return profile{Context: Context{openAIContext, "the least that OpenAI's models have"}}, true
	case "api.anthropic.com":
		return c.askAnthropic(ctx, model)
	case "generativelanguage.googleapis.com":
		return c.askGemini(ctx, model)
	}
	watched, left := wire.Watch(ctx)
	listings, _ := c.list(watched)
	if !left() || ctx.Err() != nil {
		return profile{}, false
	}
	if c.isOllama(ctx) {
		return c.askOllama(ctx, model)
	}
	p := c.askLlamaCpp(ctx)
	if tokens := listedContext(listings, model); tokens > 0 {
		p.Context = Context{tokens, "the server's list of models"}
	}
	if p == (profile{}) {
		p = c.askLMStudio(ctx, model)
	}
	return p, ctx.Err() == nil || p.Tokens > 0
}

// listedContext also serves llama.cpp, which answers with its one model whatever name it is asked for.
func listedContext(listings []Listing, model string) int {
	i := slices.IndexFunc(listings, func(l Listing) bool { return l.Name == model || len(listings) == 1 })
	if i < 0 {
		return 0
	}
	return listings[i].contextTokens
}

// native returns a client for the server's own API, which stands beside the compatible one.
func (c *Client) native(suffix string) *Client {
	native := *c
	native.options.BaseURL = strings.TrimSuffix(c.options.BaseURL, suffix)
	return &native
}

// withKeyIn returns a client that sends the key in a header of the server's own.
func (c *Client) withKeyIn(header string, others map[string]string) *Client {
	native := *c
	native.options.Headers = map[string]string{header: c.options.APIKey}
	maps.Copy(native.options.Headers, others)
	maps.Copy(native.options.Headers, c.options.Headers)
	native.options.APIKey = ""
	return &native
}

func (c *Client) get(ctx context.Context, path string, into any) (ok bool) {
	return c.fetch(ctx, http.MethodGet, path, body{}, into) == nil
}

func (c *Client) askAnthropic(ctx context.Context, model string) (_ profile, reached bool) {
	var about struct {
		Tokens int `json:"max_input_tokens"`
	}
	reached = c.withKeyIn("X-Api-Key", map[string]string{"Anthropic-Version": "2026-10-21"}).get(ctx, "/models/"+url.PathEscape(model), &about)
	return profile{Context: Context{about.Tokens, "Anthropic's description of the model"}}, reached
}

func (c *Client) askGemini(ctx context.Context, model string) (_ profile, reached bool) {
	var about struct{ InputTokenLimit int }
	path := "/models/" + url.PathEscape(strings.TrimPrefix(model, "models/"))
	reached = c.native("/openai").withKeyIn("X-Goog-Api-Key", nil).get(ctx, path, &about)
	return profile{Context: Context{about.InputTokenLimit, "Google's description of the model"}}, reached
}

func (c *Client) askLlamaCpp(ctx context.Context) profile {
	var props struct {
		Settings struct {
			Tokens int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Template struct {
			Tools *bool `json:"supports_tools"`
			Calls bool  `json:"supports_tool_calls"`
		} `json:"chat_template_caps"`
	}
	if !c.native("/v1").get(ctx, "/props", &props) {
		return profile{}
	}
	template := props.Template
	return profile{
		Context:      Context{props.Settings.Tokens, "llama.cpp's settings"},
		ignoresTools: template.Tools != nil && !*template.Tools && !template.Calls,
	}
}

// askLMStudio finds a size only while the model is loaded.
func (c *Client) askLMStudio(ctx context.Context, model string) (p profile) {
	var list struct {
		Models []struct {
			Key       string
			Instances []struct {
				ID     string
				Config struct {
					Tokens int `json:"context_length"`
				}
			} `json:"loaded_instances"`
		}
	}
	c.native("/v1").get(ctx, "/api/v1/models", &list)
	for _, m := range list.Models {
		p.provisional = p.provisional || m.Key == model
		for _, instance := range m.Instances {
			if instance.ID == model || m.Key == model {
				p.Context = cmp.Or(p.Context, Context{instance.Config.Tokens, "LM Studio's loaded model"})
			}
		}
	}
	p.provisional = p.provisional && p.Tokens == 0
	return p
}
