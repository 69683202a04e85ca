package cli

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"lull/internal/config"
	"lull/internal/llm"
)

const (
	findPatience = 3 * time.Second
	longestList  = 20 // a hosted service may have hundreds
)

func (s *setup) settleModel(ctx context.Context) error {
	if s.model.BaseURL == "" && (!s.asking || s.model.Name != "") {
		local := s.findLocal(ctx)
		if at := slices.IndexFunc(local, s.wanted); at >= 0 {
			s.model.BaseURL = local[at].BaseURL
		} else if !s.asking && !s.noCheck {
			return errors.New("found no such model on this machine; start Ollama or llama.cpp, give --model-url or --api-key, or add --no-check")
		}
	}
	return s.settle(s.model.BaseURL != "", func() error { return s.askModel(ctx) }, func() error {
		cfg, err := s.load()
		if err != nil || s.model.BaseURL == "" && s.model.APIKey == "" {
			return err
		}
		s.model = cfg.Model.Endpoint
		if s.noCheck {
			return nil
		}
		s.say("Trying the model. One that has to be loaded first can take minutes.")
		return s.show(checkModel(ctx, cfg, "model", s.model))
	})
}

// wanted reports whether a model has the name that was given, if any. Ollama adds a tag to it.
func (s *setup) wanted(model config.Endpoint) bool {
	return slices.Contains([]string{"", model.Name, strings.TrimSuffix(model.Name, ":latest")}, s.model.Name)
}

func (s *setup) findLocal(ctx context.Context) (models []config.Endpoint) {
	for _, url := range s.findAt {
		for _, name := range listModels(ctx, config.Endpoint{BaseURL: url}) {
			models = append(models, config.Endpoint{BaseURL: url, Name: name})
		}
	}
	return models
}

func listModels(ctx context.Context, server config.Endpoint) []string {
	ctx, cancel := context.WithTimeout(ctx, findPatience)
	defer cancel()
	client := llm.New(llm.Options{BaseURL: server.BaseURL, APIKey: server.APIKey, Headers: server.Headers})
	defer client.Close()
	names, _ := client.ChatModels(ctx) // a server that is not there has none
	return names
}

func (s *setup) askModel(ctx context.Context) error {
	local := s.findLocal(ctx)
	s.say("\nWhich model should answer?")
	if len(local) == 0 {
		s.say("No Ollama or llama.cpp with a model was found on this machine.")
	}
	var options []string
	for _, model := range local {
		options = append(options, model.Name+" at "+model.BaseURL)
	}
	openAI, another := len(local), len(local)+1
	options = append(options, "OpenAI, with a key", "Another OpenAI-compatible server", "Decide later (lull then looks for Ollama)")
	choice, err := s.choose(options)
	s.model = config.Endpoint{}
	switch {
	case err != nil:
	case choice < len(local):
		s.model = local[choice]
	case choice == openAI:
		s.model.APIKey, err = s.askOpenAIKey()
	case choice == another:
		return s.askServer(ctx)
	}
	return err
}

func (s *setup) askOpenAIKey() (string, error) { return insist(s.askSecret, "OpenAI key (hidden): ") }

// askAddress asks for a server's URL and key.
func (s *setup) askAddress() (server config.Endpoint, err error) {
	server.BaseURL, err = insist(s.ask, "Base URL, which usually ends in /v1: ")
	if err != nil {
		return server, err
	}
	server.APIKey, err = s.askSecret("Key (hidden; Enter for none): ")
	return server, err
}

func (s *setup) askServer(ctx context.Context) (err error) {
	s.model, err = s.askAddress()
	if err != nil {
		return err
	}
	cfg, err := s.load()
	if err != nil {
		return nil //nolint:nilerr // the check that follows reports it, and asks again
	}
	var names []string
	if !s.noCheck {
		names = listModels(ctx, cfg.Model.Endpoint)
	}
	if len(names) > 0 && len(names) <= longestList {
		choice, err := s.choose(names)
		s.model.Name = names[choice]
		return err
	}
	s.model.Name, err = s.ask("Model name (Enter lets lull choose): ")
	return err
}

// choose returns the index of an option.
func (s *setup) choose(options []string) (int, error) {
	for n, option := range options {
		s.say("  %d. %s", n+1, s.redact(option))
	}
	for {
		answer, err := s.ask("Number [1]: ")
		if err != nil || answer == "" {
			return 0, err
		}
		if n, _ := strconv.Atoi(strings.TrimSuffix(answer, ".")); n >= 1 && n <= len(options) {
			return n - 1, nil
		}
		s.say("Type a number from 1 to %d.", len(options))
	}
}
