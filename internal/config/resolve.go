package config

import (
	"cmp"
	"fmt"
	"os"
)

const (
	openAIURL   = "https://api.openai.com/v1"
	openAIModel = "gpt-4o-mini"
	ollamaURL   = "http://127.0.0.1:11434/v1"

	localContext  = 4096 // Ollama silently cuts a longer prompt
	hostedContext = 16384
)

// fromEnv fills an empty setting from a variable.
func fromEnv(into *string, variable string, parse parser[string]) error {
	text := trim(os.Getenv(variable))
	if *into != "" || text == "" {
		return nil
	}
	var err error
	if *into, err = parse(text); err != nil {
		return &Error{Key: "$" + variable, Problem: err.Error()}
	}
	return nil
}

func (l *loader) resolveTokens() error {
	return cmp.Or(
		fromEnv(&l.Telegram.Token, "TELEGRAM_BOT_TOKEN", telegramToken),
		fromEnv(&l.Discord.Token, "DISCORD_BOT_TOKEN", discordToken))
}

func (l *loader) resolveModels() error {
	var env Endpoint
	m := &l.Model
	if err := cmp.Or(
		fromEnv(&env.BaseURL, "OPENAI_BASE_URL", baseURL),
		fromEnv(&env.APIKey, "OPENAI_API_KEY", secret),
		fromEnv(&m.Name, "LULL_MODEL", modelName),
	); err != nil {
		return err
	}
	usual := ollamaURL
	if m.APIKey != "" || env.APIKey != "" {
		usual = openAIURL
	}
	m.BaseURL = cmp.Or(m.BaseURL, env.BaseURL, usual)
	m.complete(m.Endpoint, env)
	for i := range m.Fallback {
		m.Fallback[i].complete(m.Endpoint, env)
	}
	for i := range m.Choices {
		if m.Choices[i].Name == "" {
			return l.errorFor(itemKey("model.choices", i), "add a name, by which /model can choose it")
		}
		m.Choices[i].complete(m.Endpoint, env)
	}
	if m.Transcription.Name != "" {
		m.Transcription.complete(m.Endpoint, env)
	}
	return nil
}

// complete fills the gaps in e. A key goes only to the server that it was given for.
func (e *Endpoint) complete(main, env Endpoint) {
	e.BaseURL = cmp.Or(e.BaseURL, main.BaseURL)
	if e.BaseURL == main.BaseURL {
		e.APIKey = cmp.Or(e.APIKey, main.APIKey)
	}
	openAI := sameServer(e.BaseURL, openAIURL)
	if openAI || sameServer(e.BaseURL, env.BaseURL) {
		e.APIKey = cmp.Or(e.APIKey, env.APIKey)
	}
	if openAI {
		e.Name = cmp.Or(e.Name, openAIModel)
	}
}

// reconcile settles the keys that depend on each other.
func (l *loader) reconcile() error {
	if d := &l.Debounce; d.MaxWait < d.Quiet {
		switch {
		case !l.typed["debounce.max_wait"]:
			d.MaxWait = d.Quiet
		case !l.typed["debounce.quiet"]:
			d.Quiet = d.MaxWait
		default:
			return l.errorFor("debounce.max_wait", "is shorter than debounce.quiet; raise it, or lower that")
		}
	}

	m, blamed := &l.Model, "model.context_tokens"
	if m.ContextTokens == 0 {
		m.ContextTokens, blamed = hostedContext, "model.max_tokens"
		if m.Local() {
			m.ContextTokens = localContext
		}
	}
	if m.ContextTokens <= m.MaxTokens {
		return l.errorFor(blamed, fmt.Sprintf(
			"leaves no room for a prompt; set model.context_tokens (%d) above model.max_tokens (%d)", m.ContextTokens, m.MaxTokens))
	}

	if l.Admin.Listen != "" && l.Admin.Token == "" && !loopback(l.Admin.Listen) {
		return l.errorFor(listenKey, "other machines could reach this address; set admin.token, or listen on 127.0.0.1")
	}
	return nil
}
