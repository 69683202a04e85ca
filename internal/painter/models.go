package painter

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"lull/bot/failure"
)

const listTime = 30 * time.Second

// openAIModels has several names, because OpenAI retires its models. The cheap and fast ones come first.
var openAIModels = []string{"gpt-image-2.6-flare", "gpt-image-2.5-flare", "gpt-image-2"}

// Check returns the model that Paint would ask, or "default" if the server would choose.
// It only reads the list of models, so it cannot tell whether that one can paint.
func (c *Client) Check(ctx context.Context) (model string, err error) {
	if c.base == nil {
		return "", noBase()
	}
	listed, err := c.list(ctx)
	if err != nil && (!c.options.OpenAI || !errors.Is(err, errDenied)) { // there, a key may paint but not list
		return "", failure.From(err, failure.Permanent)
	}
	model = c.choose(listed)[0]
	// Other servers may take names that they do not list.
	if c.options.OpenAI && err == nil && !slices.Contains(listed, model) {
		return "", failed(failure.Permanent, "OpenAI does not offer the picture model "+model+" to this key; name another")
	}
	return cmp.Or(model, "default"), nil
}

// candidates returns at least one model to try. An empty name leaves the choice to the server.
func (c *Client) candidates(ctx context.Context) ([]string, error) {
	if c.base == nil {
		return nil, noBase()
	}
	if c.isNamed() {
		return c.choose(nil), nil
	}
	listed, err := c.list(ctx)
	if err != nil && failure.From(err, failure.Permanent).Class == failure.NotYet {
		return nil, err
	}
	return c.choose(listed), nil // a server that lists nothing may still paint
}

func (c *Client) isNamed() bool { return c.options.Name != "" && c.options.Name != "auto" }

func (c *Client) choose(listed []string) []string {
	if c.isNamed() {
		return []string{c.options.Name}
	}
	if !c.options.OpenAI {
		if i := slices.IndexFunc(listed, paints); i >= 0 {
			return listed[i : i+1]
		}
		return []string{""}
	}
	offered := slices.DeleteFunc(slices.Clone(openAIModels), func(name string) bool { return !slices.Contains(listed, name) })
	for _, name := range listed { // a successor will do if it is of the cheap kind
		if strings.HasPrefix(name, "gpt-image-") && strings.HasSuffix(name, "-flare") && !slices.Contains(offered, name) {
			offered = append(offered, name)
		}
	}
	if len(offered) == 0 {
		return openAIModels
	}
	return offered
}

// paints goes by the name, since a list does not say what its models do.
func paints(name string) bool {
	return containsAny(strings.ToLower(name), "image", "flux", "diffusion", "dall-e", "dreamshaper", "sdxl", "sd-", "sd3")
}

func containsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func (c *Client) list(ctx context.Context) (names []string, _ error) {
	ctx, cancel := context.WithTimeout(ctx, listTime)
	defer cancel()
	body, err := c.exchange(ctx, c.request(http.MethodGet, "models"))
	if err != nil {
		return nil, err
	}
	var reply struct{ Data []struct{ ID string } }
	if json.Unmarshal(body, &reply) != nil {
		return nil, failed(failure.Permanent, "the picture server sent no list of models; "+checkBase)
	}
	for _, model := range reply.Data {
		names = append(names, model.ID)
	}
	return names, nil
}

func noBase() error {
	return failed(failure.Permanent, "the picture server's base_url must be an http or https URL")
}
