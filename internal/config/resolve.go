package config

import (
	"cmp"
	"os"
)

// OpenAIURL is the base URL of OpenAI's own server.
const OpenAIURL = "https://api.openai.com/v1"

const ollamaURL = "http://127.0.0.1:11434/v1"

// fromEnv fills an empty setting from a variable.
func fromEnv(into *string, variable string, parse parser[string]) error {
	text := trim(os.Getenv(variable))
	if *into != "" || text == "" {
		return nil
	}
	parsed, err := parse(text)
	if err != nil {
		return &Error{Key: "$" + variable, Problem: err.Error()}
	}
	*into = parsed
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
		usual = OpenAIURL
	}
	m.BaseURL = cmp.Or(m.BaseURL, env.BaseURL, usual)
	m.complete(m.Endpoint, env)
	for i := range m.Fallback {
		m.Fallback[i].complete(m.Endpoint, env)
	}
	for i := range m.Choices {
		m.Choices[i].complete(m.Endpoint, env)
		if m.Choices[i].Name == "" {
			return l.errorFor(itemKey("model.choices", i), "add a name, by which /model can choose it")
		}
	}
	if m.Transcription.Name != "" {
		m.Transcription.complete(m.Endpoint, env)
	}
	if m.Transcription.OpenAI() && m.Transcription.Name == AutoName {
		m.Transcription.Name, m.autoTranscription = "", true
	}
	return l.resolveMedia(env)
}

// complete fills the gaps in e. A key or a header goes only to the server that it was given for.
func (e *Endpoint) complete(main, env Endpoint) {
	e.BaseURL = cmp.Or(e.BaseURL, main.BaseURL)
	if e.BaseURL == main.BaseURL {
		e.APIKey, e.API = cmp.Or(e.APIKey, main.APIKey), cmp.Or(e.API, main.API)
		if e.Headers == nil {
			e.Headers = main.Headers
		}
	}
	if e.OpenAI() || sameServer(e.BaseURL, env.BaseURL) {
		e.APIKey = cmp.Or(e.APIKey, env.APIKey)
	}
}
