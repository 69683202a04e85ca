package cli

import (
	"log/slog"
	"slices"

	"lull/bot"
	"lull/internal/config"
	"lull/internal/llm"
	"lull/internal/llm/completions"
	"lull/internal/llm/responses"
	"lull/store"
)

func modelOptions(cfg *config.Config, endpoint config.Endpoint, openAINames []string, log *slog.Logger) llm.Options {
	options := llm.Options{
		BaseURL: endpoint.BaseURL, Name: endpoint.Name, APIKey: endpoint.APIKey, Headers: endpoint.Headers, Format: completions.Format,
		Timeout: cfg.Model.Timeout, Deadline: cfg.Model.Deadline, MaxTokens: cfg.Model.MaxTokens,
		Temperature: cfg.Model.Temperature, ReasoningEffort: cfg.Model.ReasoningEffort, Extra: cfg.Model.Extra,
		Log: log,
	}
	if endpoint.OpenAI() {
		options.Preferred = openAINames
	}
	if cfg.Model.UsesResponses(endpoint) {
		options.Format = responses.Format
	}
	return options
}

// storedChoices is an llm.Choices. If the database fails, lull only has to choose again after a restart.
type storedChoices struct{ db *store.Store }

func (c storedChoices) Chosen(server string) (model string) {
	_ = c.db.View(func(tx *store.Tx) { model = tx.Choices.Chosen(server) })
	return model
}

func (c storedChoices) Choose(server, model string) {
	_ = c.db.Update(func(tx *store.Tx) { tx.Choices.Choose(server, model) })
}

// modelPools keep what the model servers have taught through a reload.
type modelPools struct{ chat, speech llm.Pool }

// chatModels returns the default model, then its fallbacks, and then the choices.
func (p *modelPools) chatModels(cfg *config.Config, db *store.Store, log *slog.Logger) (models []bot.Model) {
	var options []llm.Options
	for _, endpoint := range slices.Concat([]config.Endpoint{cfg.Model.Endpoint}, cfg.Model.Fallback, cfg.Model.Choices) {
		model := modelOptions(cfg, endpoint, llm.OpenAIChatModels, log)
		model.Choices = storedChoices{db}
		options = append(options, model)
	}
	for _, client := range p.chat.Renew(options...) {
		models = append(models, client)
	}
	return models
}

func promptTokens(cfg *config.Config) int {
	return cfg.Model.AssumedContext() - cfg.Model.ReplyTokens()
}

// replyTokens is 0 if the size of the context is configured, since that outranks what a server tells.
func replyTokens(cfg *config.Config) int {
	if cfg.Model.ContextTokens != 0 {
		return 0
	}
	return cfg.Model.ReplyTokens()
}

// botOptions returns all but the platforms and the tools.
func botOptions(cfg *config.Config, db *store.Store, log *slog.Logger, pools *modelPools) bot.Options {
	models := pools.chatModels(cfg, db, log)
	firstChoice := 1 + len(cfg.Model.Fallback)
	options := bot.Options{
		Store: db, Log: log,
		Model: models[0], Fallbacks: slices.Clip(models[1:firstChoice]), Choices: models[firstChoice:],

		SystemPrompt: cfg.Model.SystemPrompt,
		PromptTokens: promptTokens(cfg),
		ReplyTokens:  replyTokens(cfg),
		GroupContext: cfg.Groups.Context,
		Concurrency:  cfg.Model.Concurrency,
		Limits:       limitsOf(cfg),
		Zone:         cfg.Timezone,
		Language:     cfg.Language,

		RetrySchedule:   cfg.Retry.Schedule,
		ShutdownTimeout: cfg.Shutdown.Timeout,
		Retention:       cfg.Retention.History,
	}
	if cfg.Model.Transcribes() {
		options.Transcriber = pools.speech.Renew(modelOptions(cfg, cfg.Model.Transcription, llm.OpenAISpeechModels, nil))[0]
	}
	if cfg.Model.Speaks() {
		options.Speaker = newSpeaker(cfg.Model.Speech)
	}
	if cfg.Debounce.Crossed == "keep" {
		options.Crossed = bot.KeepCrossed
	}
	return options
}
