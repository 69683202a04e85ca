package cli

import (
	"log/slog"

	"lull/bot"
	"lull/internal/config"
	"lull/internal/llm"
	"lull/internal/llm/completions"
	"lull/internal/outage"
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

func newModels(cfg *config.Config, log *slog.Logger, endpoints ...config.Endpoint) (models []bot.Model) {
	for _, endpoint := range endpoints {
		models = append(models, llm.New(modelOptions(cfg, endpoint, llm.OpenAIChatModels, log)))
	}
	return models
}

// botOptions returns all but the platforms and the tools.
func botOptions(cfg *config.Config, db *store.Store, log *slog.Logger) bot.Options {
	options := bot.Options{
		Store: db, Log: log,
		Model:     newModels(cfg, log, cfg.Model.Endpoint)[0],
		Fallbacks: newModels(cfg, log, cfg.Model.Fallback...),
		Choices:   newModels(cfg, log, cfg.Model.Choices...),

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
	if cfg.Model.Transcribes() {
		options.Transcriber = newTranscriber(cfg, cfg.Model.Transcription)
	}
	return options
}

// watchModels puts the calls to each of the options' models on the record of outages.
func (s *service) watchModels(cfg *config.Config, options *bot.Options) {
	watch := func(model *bot.Model, endpoint config.Endpoint) *outage.Model {
		watched := s.outages.Watch((*model).(outage.Client), endpoint.BaseURL)
		*model = watched
		return watched
	}
	chain := []*outage.Model{watch(&options.Model, cfg.Model.Endpoint)}
	for i, endpoint := range cfg.Model.Fallback {
		chain = append(chain, watch(&options.Fallbacks[i], endpoint))
	}
	var choices []*outage.Model
	for i, endpoint := range cfg.Model.Choices {
		choices = append(choices, watch(&options.Choices[i], endpoint))
	}
	s.outages.Use(chain, choices)
}
