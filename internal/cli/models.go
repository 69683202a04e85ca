package cli

import (
	"log/slog"
	"slices"

	"lull/bot"
	"lull/internal/config"
	"lull/internal/llm"
	"lull/internal/llm/completions"
	"lull/store"
)

func modelOptions(cfg *config.Config, endpoint config.Endpoint, openAINames []string, log *slog.Logger) llm.Options {
	options := llm.Options{
		BaseURL: endpoint.BaseURL, Name: endpoint.Name, APIKey: endpoint.APIKey, Format: completions.Format,
		Timeout: cfg.Model.Timeout, Deadline: cfg.Model.Deadline, MaxTokens: cfg.Model.MaxTokens,
		Temperature: cfg.Model.Temperature, ReasoningEffort: cfg.Model.ReasoningEffort, Extra: cfg.Model.Extra,
		Log: log,
	}
	if endpoint.OpenAI() {
		options.Preferred = openAINames
	}
	return options
}

// modelPools keep what the model servers have taught through a reload.
type modelPools struct{ chat, speech llm.Pool }

// chatModels returns the default model, then its fallbacks, and then the choices.
func (p *modelPools) chatModels(cfg *config.Config, log *slog.Logger) (models []bot.Model) {
	var options []llm.Options
	for _, endpoint := range slices.Concat([]config.Endpoint{cfg.Model.Endpoint}, cfg.Model.Fallback, cfg.Model.Choices) {
		options = append(options, modelOptions(cfg, endpoint, llm.OpenAIChatModels, log))
	}
	for _, client := range p.chat.Renew(options...) {
		models = append(models, client)
	}
	return models
}

// botOptions returns all but the platforms and the tools.
func botOptions(cfg *config.Config, db *store.Store, log *slog.Logger, pools *modelPools) bot.Options {
	models := pools.chatModels(cfg, log)
	firstChoice := 1 + len(cfg.Model.Fallback)
	options := bot.Options{
		Store: db, Log: log,
		Model: models[0], Fallbacks: slices.Clip(models[1:firstChoice]), Choices: models[firstChoice:],

		SystemPrompt: cfg.Model.SystemPrompt,
		PromptTokens: cfg.Model.PromptTokens(),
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
	if cfg.Debounce.Crossed == "keep" {
		options.Crossed = bot.KeepCrossed
	}
	return options
}
