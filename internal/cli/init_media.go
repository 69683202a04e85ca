package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"lull/internal/config"
)

const usualPiperURL = "http://127.0.0.1:5000"

func (s *setup) addMediaFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&s.speech.BaseURL, "speech-url", "", "the base `URL` of a server that speaks answers (default: none)")
	flags.StringVar(&s.speech.Kind, "speech-kind", "", "that server's `KIND`, openai or piper (default: openai)")
	flags.StringVar(&s.speech.Name, "speech-model", "", "the `NAME` of its model (default: the server's choice)")
	flags.StringVar(&s.speech.Voice, "speech-voice", "", "the `NAME` of its voice (default: the server's choice)")
	flags.StringVar(&s.speech.APIKey, "speech-api-key", "", "its `KEY` (default: the model's, on the same server)")
	flags.StringVar(&s.images.Name, "picture-model", "", "the `NAME` of a model that makes pictures, or auto (default: none)")
	flags.StringVar(&s.images.BaseURL, "picture-url", "", "the picture server's base `URL` (default: the model's)")
	flags.StringVar(&s.images.APIKey, "picture-api-key", "", "the picture server's `KEY` (default: the model's, on the same server)")
}

// checkMediaFlags names the missing flag, where the configuration's own error would name a key.
func (s *setup) checkMediaFlags() error {
	switch {
	case s.speech.BaseURL == "" && (s.speech.IsGiven() || s.speech.Kind != ""):
		return errors.New("spoken answers need a server's address, which --speech-url gives")
	case s.images.Name == "" && s.images.IsGiven():
		return errors.New("pictures need a model's name or auto, which --picture-model gives")
	}
	return nil
}

func (s *setup) settleSpeech(ctx context.Context) error {
	return s.settle(s.speech.IsGiven(), s.askSpeech, func() error {
		if !s.speech.IsGiven() {
			return nil
		}
		cfg, err := s.load()
		if err != nil {
			return err
		}
		if err := s.keepKey(&s.speech.Endpoint, cfg.Model.Speech.Endpoint, "spoken answers", "--speech-api-key"); err != nil || s.noCheck {
			return err
		}
		return s.show(checkSpeech(ctx, cfg.Model.Speech))
	})
}

func (s *setup) askSpeech() error {
	const off, piper = 0, 1
	s.say("\nShould lull also answer a voice note with its own voice? A speech server then gets those answers.")
	choice, err := s.choose([]string{"No", "Yes, with Piper", "Yes, with an OpenAI-compatible server, such as Kokoro"})
	s.speech = config.Speech{}
	switch {
	case err != nil || choice == off:
		return err
	case choice == piper:
		s.speech.Kind = config.PiperSpeech
		s.speech.BaseURL, err = s.askOr("Piper's URL", usualPiperURL)
		return err
	}
	if s.speech.Endpoint, err = s.askAddress(); err != nil {
		return err
	}
	if s.speech.Name, err = s.ask("Model's name (Enter leaves it to the server): "); err != nil {
		return err
	}
	s.speech.Voice, err = s.ask("Voice (Enter leaves it to the server): ")
	return err
}

func (s *setup) settlePictures(ctx context.Context) error {
	return s.settle(s.images.IsGiven(), s.askPictures, func() error {
		if !s.images.IsGiven() {
			return nil
		}
		cfg, err := s.load()
		if err != nil {
			return err
		}
		if err := s.keepKey(&s.images, cfg.Model.Images, "pictures", "--picture-api-key"); err != nil || s.noCheck {
			return err
		}
		return s.show(checkPictures(ctx, cfg.Model.Images))
	})
}

func (s *setup) askPictures() error {
	const off, openAI = 0, 1
	s.say("\nShould lull make pictures when asked? A hosted service bills each one, so all but the owners have a daily limit.")
	choice, err := s.choose([]string{"No", "Yes, with OpenAI", "Yes, with another OpenAI-compatible server"})
	s.images = config.Endpoint{}
	switch {
	case err != nil || choice == off:
		return err
	case choice == openAI:
		s.images = config.Endpoint{BaseURL: config.OpenAIURL, Name: config.AutoName}
		if !s.model.OpenAI() {
			s.images.APIKey, err = s.askOpenAIKey()
		}
		return err
	}
	if s.images, err = s.askAddress(); err != nil {
		return err
	}
	s.images.Name, err = s.askOr("Picture model's name", config.AutoName)
	return err
}
