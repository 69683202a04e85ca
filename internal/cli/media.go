package cli

import (
	"lull/internal/config"
	"lull/internal/painter"
	"lull/internal/speech"
)

func newSpeaker(s config.Speech) *speech.Client {
	return speech.New(speech.Options{Kind: s.Kind, BaseURL: s.BaseURL, Name: s.Name, Voice: s.Voice, APIKey: s.APIKey, Headers: s.Headers})
}

func newPainter(e config.Endpoint) *painter.Client {
	return painter.New(painter.Options{BaseURL: e.BaseURL, Name: e.Name, APIKey: e.APIKey, Headers: e.Headers, OpenAI: e.OpenAI()})
}
