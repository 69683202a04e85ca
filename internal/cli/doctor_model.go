package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/config"
	"lull/internal/crash"
	"lull/internal/llm"
	"lull/internal/wire"
)

const (
	hostedPatience = 30 * time.Second
	localPatience  = 3 * time.Minute // a Pi may have to load the model from its SD card first
	listPatience   = 5 * time.Second
	enoughWriting  = 3 * time.Second

	transcriptionKey = "model.transcription"

	// silentWAV is the header of one second of 16-bit mono at 16 kHz.
	silentWAV = "RIFF\x24\x7d\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x80\x3e\x00\x00\x00\x7d\x00\x00\x02\x00\x10\x00data\x00\x7d\x00\x00"
	wavBytes  = 32000
)

func modelChecks(cfg *config.Config) (checks []check) {
	add := func(key string, endpoint config.Endpoint) {
		checks = append(checks, func(ctx context.Context) []bot.Finding {
			return []bot.Finding{checkModel(ctx, cfg, key, endpoint)}
		})
	}
	add("model", cfg.Model.Endpoint)
	for i, endpoint := range cfg.Model.Fallback {
		add(fmt.Sprintf("model.fallback[%d]", i), endpoint)
	}
	for i, endpoint := range cfg.Model.Choices {
		add(fmt.Sprintf("model.choices[%d]", i), endpoint)
	}
	if cfg.Model.Transcribes() {
		add(transcriptionKey, cfg.Model.Transcription)
	}
	return checks
}

func checkModel(ctx context.Context, cfg *config.Config, key string, endpoint config.Endpoint) bot.Finding {
	patience := hostedPatience
	if endpoint.Local() {
		patience = localPatience
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	try, openAINames := tryChat, llm.OpenAIChatModels
	if key == transcriptionKey {
		try, openAINames = tryTranscription, llm.OpenAISpeechModels
	}
	model := llm.New(modelOptions(cfg, endpoint, openAINames, nil))
	defer model.Close()

	watched, reached := wire.Watch(ctx)
	began := time.Now()
	err := try(watched, model)
	took := time.Since(began)
	var listing llm.Listing
	if reached() {
		brief, cancel := context.WithTimeout(ctx, listPatience)
		defer cancel()
		listing = model.Listing(brief)
	}

	which := cmp.Or(listing.Name, model.Name()) + " at " + endpoint.BaseURL
	finding := bot.Finding{Subject: key, Detail: fmt.Sprintf("%s answered in %.1fs", which, took.Seconds())}
	if err != nil {
		fault := failure.From(err, failure.Retryable)
		if errors.Is(err, context.DeadlineExceeded) {
			fault.Summary = fmt.Sprintf("no answer within %v", patience)
		}
		finding = failed(key, which+": "+fault.Error(), modelFix(key, fault, reached()))
	}
	if listing.Shutdown.IsZero() {
		return finding
	}
	return warnOfShutdown(finding, listing.Shutdown, endpoint.Name != "")
}

func modelFix(key string, fault *failure.Error, reached bool) string {
	switch {
	case strings.Contains(fault.Summary, llm.LocalNameHint):
		return "put the machine's IP address in " + key + ".base_url, or add its name to /etc/hosts"
	case !reached:
		return "start the server (ollama.com has one), or check the network and " + key + ".base_url"
	case fault.Class == failure.Retryable:
		return "try again; if it lasts, read the server's log or choose another model"
	}
	return fmt.Sprintf("check %s.name, .base_url and .api_key, and the account or server behind them", key)
}

// warnOfShutdown adds a model's shutdown date to a finding. A pass becomes advice, and a failure keeps its own fix.
func warnOfShutdown(finding bot.Finding, date time.Time, named bool) bot.Finding {
	fix := "lull will then choose another model; to choose it yourself, set " + finding.Subject + ".name"
	if named {
		fix = "set " + finding.Subject + ".name to another model"
	}
	finding.Detail += "; its shutdown date is " + date.Format(time.DateOnly)
	finding.Fix = cmp.Or(finding.Fix, fix)
	return finding
}

// tryChat does not wait for the end of a long or slow answer: that it is being written is proof enough.
func tryChat(ctx context.Context, model *llm.Client) error {
	writing, stop := context.WithCancel(ctx)
	defer stop()
	var first sync.Once
	_, err := model.Generate(writing, bot.Prompt{
		System:   "This is a test of the connection.",
		Turns:    []contract.PromptTurn{{Text: "Reply with the word OK."}},
		Progress: func(string) { first.Do(func() { time.AfterFunc(enoughWriting, crash.Guarded(stop)) }) },
	})
	if writing.Err() != nil && ctx.Err() == nil {
		return nil
	}
	return err
}

func tryTranscription(ctx context.Context, model *llm.Client) error {
	_, err := model.Transcribe(ctx, "silence.wav", append([]byte(silentWAV), make([]byte, wavBytes)...))
	return err
}
