package llm

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"lull/internal/failure"
)

// Models lists the server's models in its own order. Some servers list them
// to anyone, so success says nothing about the key.
func (c *Client) Models(ctx context.Context) ([]string, error) {
	call := c.begin(ctx)
	defer call.end()
	response, err := call.send(http.MethodGet, "/models", "", nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var list struct{ Data []struct{ ID string } }
	if err := call.decode(response, &list); err != nil {
		return nil, err
	}
	names := make([]string, len(list.Data))
	for i, model := range list.Data {
		names[i] = model.ID
	}
	return names, nil
}

// model is the name to put in a request.
func (c *Client) model(ctx context.Context) (string, error) {
	if c.options.Name != "" {
		return c.options.Name, nil
	}
	if first := c.first.Load(); first != nil {
		return *first, nil
	}
	names, err := c.Models(ctx)
	if err != nil {
		return "", err
	}
	if len(names) == 0 {
		return "", &failure.Error{Class: failure.Permanent, Remedy: failure.OtherModel,
			Summary: "the model server has no models; get one, for example with `ollama pull llama3.2`"}
	}
	first := names[max(0, slices.IndexFunc(names, chats))]
	c.first.Store(&first)
	return first, nil
}

// chats tells chat models from embedding models, by name since the list has nothing else.
func chats(name string) bool {
	name = strings.ToLower(name)
	return !slices.ContainsFunc([]string{"embed", "minilm", "bge-", "rerank"},
		func(sign string) bool { return strings.Contains(name, sign) })
}
