package config

import (
	"errors"
	"strings"
	"unicode"
)

// The kinds of speech server.
const (
	OpenAISpeech = "openai"
	PiperSpeech  = "piper"
)

// Speech is the model.speech section. It is off without a BaseURL.
type Speech struct {
	Endpoint
	Kind  string
	Voice string
}

// IsGiven reports whether anything of a server is set.
func (s Speech) IsGiven() bool { return s.Endpoint.IsGiven() || s.Voice != "" || s.Kind == PiperSpeech }

// Speaks reports whether answers can be spoken by m.Speech.
func (m Model) Speaks() bool { return m.Speech.BaseURL != "" }

// Paints reports whether pictures can be made by m.Images.
func (m Model) Paints() bool { return m.Images.Name != "" }

func (l *loader) addMedia(k keys) {
	speech, images := &l.Model.Speech, &l.Model.Images
	k["model.speech.kind"] = value(&speech.Kind, oneOf(OpenAISpeech, PiperSpeech))
	k["model.speech.base_url"] = value(&speech.BaseURL, baseURLOf("/audio/speech", "/synthesize"))
	k["model.speech.name"] = value(&speech.Name, modelName)
	k["model.speech.voice"] = value(&speech.Voice, voiceName)
	l.addSecret(k, "model.speech.api_key", &speech.APIKey, secret)

	k["model.images.base_url"] = value(&images.BaseURL, baseURLOf("/images/generations"))
	k["model.images.name"] = value(&images.Name, imageModel)
	l.addSecret(k, "model.images.api_key", &images.APIKey, secret)
}

// baseURLOf also takes the address of one of the routes, which is what a server's manual shows.
func baseURLOf(routes ...string) parser[string] {
	return func(text string) (string, error) {
		for _, route := range routes {
			text = strings.TrimSuffix(strings.TrimRight(text, "/"), route)
		}
		return baseURL(text)
	}
}

// voiceName allows spaces, which some servers have in their voices' names.
func voiceName(text string) (string, error) {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return "", errors.New("write one voice's name, on one line")
	}
	return text, nil
}

func imageModel(text string) (string, error) {
	if strings.EqualFold(text, AutoName) {
		return AutoName, nil
	}
	return modelName(text)
}

// resolveMedia refuses a section that is half filled in, which would otherwise be off in silence.
func (l *loader) resolveMedia(env Endpoint) error {
	m := &l.Model
	switch {
	case m.Speaks():
		m.Speech.complete(m.Endpoint, env)
	case m.Speech.IsGiven():
		return l.errorFor("model.speech", "add base_url, the address of your speech server, since lull has no default one")
	}
	switch {
	case m.Paints():
		m.Images.complete(m.Endpoint, env)
	case m.Images.IsGiven():
		return l.errorFor("model.images", "add name, which is a picture model or auto")
	}
	return nil
}
