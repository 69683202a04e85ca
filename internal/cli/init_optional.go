package cli

import (
	"context"
	"errors"
	"strings"

	"lull/internal/config"
	"lull/internal/notice"
	"lull/internal/schedule"
	"lull/internal/tool/web"
)

// settleOptional asks what has a good default. It comes last, and an input that
// ends takes those defaults, so a script need not know of these questions.
func (s *setup) settleOptional(ctx context.Context) error {
	s.beginOptional()
	steps := []func(context.Context) error{s.settleLanguage, s.settleTimezone, s.settleVoice, s.settleOpenHosts, s.settleSpeech, s.settlePictures}
	for _, step := range steps {
		accepted := s.draft
		err := step(ctx)
		if errors.Is(err, errNoAnswer) {
			s.say("No answer came, so this keeps its default.")
			s.draft, s.asking = accepted, false
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *setup) settleLanguage(context.Context) error {
	ask := func() (err error) {
		var codes []string
		for _, language := range notice.Languages {
			codes = append(codes, language.Code)
		}
		s.say("\nlull's own notices come in these languages: %s.", strings.Join(codes, ", "))
		s.language, err = s.ask("Language [" + notice.English + "]: ")
		return err
	}
	return s.settle(s.language != "", ask, func() error {
		cfg, err := s.load()
		if err == nil {
			s.language = cfg.Language
		}
		return err
	})
}

func (s *setup) settleTimezone(context.Context) error {
	ask := func() (err error) {
		s.say("\nReminders need your time zone, such as Europe/Madrid. Enter keeps this machine's.")
		s.timezone, err = s.ask("Time zone [" + schedule.MachineZone().String() + "]: ")
		return err
	}
	return s.settle(s.timezone != "", ask, func() error {
		cfg, err := s.load()
		if err == nil && s.timezone != "" {
			s.timezone = cfg.Timezone.String()
		}
		return err
	})
}

func (s *setup) settleOpenHosts(context.Context) error {
	ask := func() error {
		offers := [][]string{nil, {web.WeatherHost, web.WikipediaHosts}, {web.WeatherHost}, {web.WikipediaHosts}}
		s.say("\nMay the model look up the weather at %s, and read Wikipedia? Those sites would learn this machine's", web.WeatherHost)
		s.say("IP address and whatever the model puts into an address, such as a town or a topic from the chat.")
		choice, err := s.choose([]string{"No", "Yes, both", "Only the weather", "Only Wikipedia"})
		if err == nil {
			s.openHosts = offers[choice]
		}
		return err
	}
	return s.settle(len(s.openHosts) > 0, ask, func() error {
		_, err := s.load()
		return err
	})
}

func (s *setup) settleVoice(ctx context.Context) error {
	return s.settle(s.voice.IsGiven(), s.askVoice, func() error {
		if !s.voice.IsGiven() {
			return nil
		}
		if s.voice.Name == "" {
			return errors.New("voice notes need a transcription model's name, which --voice-model gives")
		}
		if s.voice.Name == config.AutoName && s.voice.BaseURL == "" {
			s.voice.BaseURL = config.OpenAIURL
		}
		cfg, err := s.load()
		if err != nil {
			return err
		}
		if err := s.keepKey(&s.voice, cfg.Model.Transcription, "voice notes", "--voice-api-key"); err != nil || s.noCheck {
			return err
		}
		return s.show(checkModel(ctx, cfg, transcriptionKey, cfg.Model.Transcription))
	})
}

// keepKey puts a further server's key into the draft, since it may come from this shell's environment.
func (s *setup) keepKey(drafted *config.Endpoint, loaded config.Endpoint, purpose, flag string) error {
	if loaded.OpenAI() && loaded.APIKey == "" {
		return errors.New(purpose + " at OpenAI need a key, which " + flag + " gives")
	}
	if loaded.BaseURL != s.model.BaseURL {
		drafted.APIKey = loaded.APIKey
	}
	return nil
}

func (s *setup) askVoice() error {
	const off, openAI = 0, 1
	s.say("\nShould lull understand voice notes? A transcription model then gets each recording.")
	choice, err := s.choose([]string{"No", "Yes, with OpenAI", "Yes, with another OpenAI-compatible server"})
	s.voice = config.Endpoint{}
	switch {
	case err != nil || choice == off:
		return err
	case choice == openAI:
		s.voice.Name = config.AutoName
		if !s.model.OpenAI() {
			s.voice.APIKey, err = s.askOpenAIKey()
		}
		return err
	}
	s.voice, err = s.askAddress()
	if err != nil {
		return err
	}
	s.voice.Name, err = insist(s.ask, "Speech model's name: ")
	return err
}
