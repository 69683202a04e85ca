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
	"lull/store"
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

// modelChecks run one after the other for the models of one local server, so that none slows another down.
func modelChecks(cfg *config.Config, offer toolOffer) (checks []check) {
	servers := map[string]*sync.Mutex{}
	inTurn := func(endpoint config.Endpoint, examine check) {
		server := cmp.Or(servers[endpoint.BaseURL], new(sync.Mutex))
		if endpoint.Local() {
			servers[endpoint.BaseURL] = server
		}
		checks = append(checks, func(ctx context.Context) []bot.Finding {
			server.Lock()
			defer server.Unlock()
			return examine(ctx)
		})
	}
	add := func(key string, endpoint config.Endpoint) {
		inTurn(endpoint, func(ctx context.Context) []bot.Finding {
			m := newModelCheck(cfg, key, endpoint)
			defer m.client.Close()
			answers := m.checkAnswer(ctx)
			if answers.Failed || key == transcriptionKey {
				return []bot.Finding{answers}
			}
			return append([]bot.Finding{answers}, m.checkFitness(ctx, offer(ctx))...)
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
	if speech := cfg.Model.Speech; cfg.Model.Speaks() {
		inTurn(speech.Endpoint, func(ctx context.Context) []bot.Finding { return []bot.Finding{checkSpeech(ctx, speech)} })
	}
	if images := cfg.Model.Images; cfg.Model.Paints() {
		inTurn(images, func(ctx context.Context) []bot.Finding { return []bot.Finding{checkPictures(ctx, images)} })
	}
	return checks
}

// modelCheck examines one model.
type modelCheck struct {
	cfg      *config.Config
	key      string
	endpoint config.Endpoint
	client   *llm.Client
	patience time.Duration // with one call
}

func newModelCheck(cfg *config.Config, key string, endpoint config.Endpoint) modelCheck {
	options := modelOptions(cfg, endpoint, llm.OpenAISpeechModels, nil)
	if key != transcriptionKey {
		options = modelOptions(cfg, endpoint, llm.OpenAIChatModels, nil)
		options.Choices = choicesInFile(cfg.Database)
	}
	m := modelCheck{cfg, key, endpoint, llm.New(options), hostedPatience}
	if endpoint.Local() {
		m.patience = localPatience
	}
	return m
}

// choicesInFile is an llm.Choices that only reads, from a database that need not exist.
type choicesInFile string

func (path choicesInFile) Chosen(server string) string {
	db, err := store.OpenReadOnly(string(path))
	if err != nil {
		return ""
	}
	defer func() { _ = db.Close() }()
	return storedChoices{db}.Chosen(server)
}

func (choicesInFile) Choose(string, string) {}

// checkModel only makes sure that a model answers.
func checkModel(ctx context.Context, cfg *config.Config, key string, endpoint config.Endpoint) bot.Finding {
	m := newModelCheck(cfg, key, endpoint)
	defer m.client.Close()
	return m.checkAnswer(ctx)
}

func (m modelCheck) checkAnswer(ctx context.Context) bot.Finding {
	ctx, cancel := context.WithTimeout(ctx, m.patience)
	defer cancel()
	try := tryChat
	if m.key == transcriptionKey {
		try = tryTranscription
	}

	watched, reached := wire.Watch(ctx)
	began := time.Now()
	err := try(watched, m.client)
	took := time.Since(began)
	var listing llm.Listing
	if reached() {
		brief, cancel := context.WithTimeout(ctx, listPatience)
		defer cancel()
		listing = m.client.Listing(brief)
	}

	which := cmp.Or(listing.Name, m.client.Name()) + " at " + m.endpoint.BaseURL
	finding := bot.Finding{Subject: m.key, Detail: fmt.Sprintf("%s answered in %.1fs", which, took.Seconds())}
	if err != nil {
		fault := failure.From(err, failure.Retryable)
		if errors.Is(err, context.DeadlineExceeded) {
			fault.Summary = fmt.Sprintf("no answer within %v", m.patience)
		}
		finding = failed(m.key, which+": "+fault.Error(), modelFix(m.key, fault, reached()))
	}
	if listing.Shutdown.IsZero() {
		return finding
	}
	return warnOfShutdown(finding, listing.Shutdown, m.endpoint.Name != "")
}

func modelFix(key string, fault *failure.Error, reached bool) string {
	switch {
	case strings.Contains(fault.Summary, llm.LocalNameHint):
		return "put the machine's IP address in " + key + ".base_url, or add its name to /etc/hosts"
	case !reached && (key == speechKey || key == imagesKey):
		return "start the server, or check the network and " + key + ".base_url"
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

func tryChat(ctx context.Context, model *llm.Client) error {
	_, err := sample(ctx, model, bot.Prompt{System: "This is a test of the connection.", Turns: []contract.PromptTurn{{Text: "Reply with the word OK."}}})
	return err
}

// pace is how an answer came.
type pace struct {
	reading, writing time.Duration
	pieces           int // after the first; a local server sends one for each token
}

// sample does not wait for the end of a long or slow answer: that it is being written is proof enough.
func sample(ctx context.Context, model *llm.Client, prompt bot.Prompt) (p pace, _ error) {
	writing, stop := context.WithCancel(ctx)
	defer stop()
	began := time.Now()
	prompt.Progress = func(string) {
		if p.reading == 0 {
			p.reading = max(time.Since(began), 1)
			time.AfterFunc(enoughWriting, crash.Guarded(stop))
			return
		}
		p.writing = time.Since(began) - p.reading
		p.pieces++
	}
	_, err := model.Generate(writing, prompt)
	if writing.Err() != nil && ctx.Err() == nil {
		return p, nil
	}
	return p, err
}

func tryTranscription(ctx context.Context, model *llm.Client) error {
	_, err := model.Transcribe(ctx, "silence.wav", append([]byte(silentWAV), make([]byte, wavBytes)...))
	return err
}
