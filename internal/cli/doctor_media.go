package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/config"
	"lull/internal/speech"
	"lull/internal/wire"
)

const (
	speechKey = "model.speech"
	imagesKey = "model.images"
)

// checkSpeech makes a whole voice note, since only that shows whether the server's audio needs opusenc.
func checkSpeech(ctx context.Context, server config.Speech) bot.Finding {
	ctx, reached := wire.Watch(ctx)
	began := time.Now()
	note, err := newSpeaker(server).Speak(ctx, "This is a test of my voice.")
	switch {
	case err == nil:
		return bot.Finding{Subject: speechKey, Detail: fmt.Sprintf(
			"%s made a voice note of %.1fs in %.1fs", server.BaseURL, note.Length.Seconds(), time.Since(began).Seconds())}
	case errors.Is(err, speech.ErrNoEncoder):
		return failed(speechKey, server.BaseURL+" sends WAV, and opusenc is missing to make a voice note of it",
			"install opus-tools: 'sudo apt install opus-tools', or on macOS 'brew install opus-tools'")
	}
	return mediaFailure(speechKey, server.BaseURL, err, reached())
}

// checkPictures only reads the list of models, because a picture costs money.
func checkPictures(ctx context.Context, server config.Endpoint) bot.Finding {
	const try = "ask the bot for a picture; if none comes, check " + imagesKey + ".base_url and .name"
	ctx, reached := wire.Watch(ctx)
	model, err := newPainter(server).Check(ctx)
	fault, _ := errors.AsType[*failure.Error](err)
	switch {
	case fault != nil && strings.HasPrefix(fault.Summary, "HTTP 404"): // a server may paint and yet have no list
		return bot.Finding{Subject: imagesKey, Detail: server.BaseURL + " has no list of models, so it cannot be checked for free", Fix: try}
	case err != nil:
		return mediaFailure(imagesKey, server.BaseURL, err, reached())
	case model == "default":
		return bot.Finding{Subject: imagesKey, Detail: server.BaseURL + " lists no model that lull knows to make pictures", Fix: try}
	}
	return bot.Finding{Subject: imagesKey, Detail: fmt.Sprintf("%s answered, and will be asked for %s; no picture was made", server.BaseURL, model)}
}

func mediaFailure(key, address string, err error, reached bool) bot.Finding {
	fault := failure.From(err, failure.Retryable)
	return failed(key, address+": "+fault.Error(), modelFix(key, fault, reached))
}
