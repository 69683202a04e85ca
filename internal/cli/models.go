package cli

import (
	"log/slog"
	"slices"

	"lull/bot"
	"lull/bot/contract"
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

func newModel(cfg *config.Config, endpoint config.Endpoint) *llm.Client {
	return llm.New(modelOptions(cfg, endpoint, llm.OpenAIChatModels, nil))
}

func newTranscriber(cfg *config.Config, endpoint config.Endpoint) *llm.Client {
	return llm.New(modelOptions(cfg, endpoint, llm.OpenAISpeechModels, nil))
}

// modelPools keep what the model servers have taught through a reload.
type modelPools struct{ chat, speech llm.Pool }

// modelSet holds the models of one configuration.
type modelSet struct {
	chain       []bot.Model // the default model, and then its fallbacks
	choices     []bot.Model
	transcriber contract.Transcriber // nil if there is none
}

func (p *modelPools) renew(cfg *config.Config, log *slog.Logger) modelSet {
	var options []llm.Options
	for _, endpoint := range slices.Concat([]config.Endpoint{cfg.Model.Endpoint}, cfg.Model.Fallback, cfg.Model.Choices) {
		options = append(options, modelOptions(cfg, endpoint, llm.OpenAIChatModels, log))
	}
	var all []bot.Model
	for _, client := range p.chat.Renew(options...) {
		all = append(all, client)
	}
	chain := 1 + len(cfg.Model.Fallback)
	models := modelSet{chain: all[:chain:chain], choices: all[chain:]}
	if cfg.Model.Transcribes() {
		models.transcriber = p.speech.Renew(modelOptions(cfg, cfg.Model.Transcription, llm.OpenAISpeechModels, nil))[0]
	}
	return models
}

// botOptions returns all but the platforms and the tools.
func botOptions(cfg *config.Config, db *store.Store, log *slog.Logger, models modelSet) bot.Options {
	options := bot.Options{
		Store: db, Log: log,
		Model: models.chain[0], Fallbacks: models.chain[1:], Choices: models.choices, Transcriber: models.transcriber,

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
	if cfg.Debounce.Crossed == "keep" {
		options.Crossed = bot.KeepCrossed
	}
	return options
}
