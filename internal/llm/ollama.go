package llm

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// These hold for a model that sets no value of its own. The context is larger only with 23 GiB of video memory.
const (
	ollamaContext     = 4096
	ollamaTemperature = 0.8
	ollamaTopP        = 0.9
)

type ollamaRunning struct {
	Models []struct {
		Name   string
		Tokens int `json:"context_length"`
	}
}

func (c *Client) runningOnOllama(ctx context.Context) (running ollamaRunning) {
	c.native("/v1").get(ctx, "/api/ps", &running)
	return running
}

func (c *Client) isOllama(ctx context.Context) bool { return c.runningOnOllama(ctx).Models != nil }

// ollamaModel is what Ollama shows of a model. The context length in its model_info is only a ceiling, so it is not read.
type ollamaModel struct {
	Parameters   string // one name and value on each line
	Capabilities []string
	RemoteHost   string `json:"remote_host"`
}

func (c *Client) showOllama(ctx context.Context, model string) (shown ollamaModel) {
	request, _ := Marshal(map[string]string{"model": model})
	_ = c.native("/v1").fetch(ctx, http.MethodPost, "/api/show", body{"application/json", []segment{{data: request}}}, &shown) // then nothing is known
	return shown
}

func (m ollamaModel) lacks(capability string) bool {
	return len(m.Capabilities) > 0 && !slices.Contains(m.Capabilities, capability)
}

func (m ollamaModel) chatsHere() bool { return m.RemoteHost == "" && !m.lacks("completion") }

func (m ollamaModel) parameter(name string, otherwise float64) float64 {
	for line := range strings.Lines(m.Parameters) {
		key, text, _ := strings.Cut(line, " ")
		if value, err := strconv.ParseFloat(strings.TrimSpace(text), 64); key == name && err == nil {
			return value
		}
	}
	return otherwise
}

// askOllama learns the true size only while the model is loaded.
func (c *Client) askOllama(ctx context.Context, model string) (_ profile, reached bool) {
	shown := c.showOllama(ctx, model)
	p := profile{
		isOllama: true, blind: shown.lacks("vision"),
		temperature: new(shown.parameter("temperature", ollamaTemperature)), topP: new(shown.parameter("top_p", ollamaTopP)),
	}
	if shown.RemoteHost != "" { // the other machine decides
		return profile{isOllama: true}, true
	}
	for _, running := range c.runningOnOllama(ctx).Models {
		if strings.EqualFold(running.Name, model) || strings.EqualFold(running.Name, model+":latest") {
			p.Context = Context{running.Tokens, "Ollama's loaded model"}
		}
	}
	if p.Tokens > 0 {
		return p, true
	}
	p.provisional = true
	p.Context = Context{int(shown.parameter("num_ctx", 0)), "the model's num_ctx"}
	if p.Tokens <= 0 {
		p.Context = Context{ollamaContext, "Ollama's default"}
	}
	return p, ctx.Err() == nil
}
