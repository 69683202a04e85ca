package speech

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"lull/bot/contract"
)

const (
	maxNoteBytes = 10 << 20
	maxLength    = 24 * time.Hour // a file that claims more is damaged
)

// voiceNote judges a reply by its bytes, because servers ignore the format that is asked for, and mislabel theirs.
func voiceNote(ctx context.Context, reply *bufio.Reader) (contract.Upload, error) {
	head, err := reply.Peek(len("RIFF....WAVE"))
	if err != nil && !errors.Is(err, io.EOF) {
		return contract.Upload{}, err
	}
	var data []byte
	if at(head, 0, "RIFF") && at(head, 8, "WAVE") {
		data, err = encode(ctx, reply)
	} else {
		data, err = io.ReadAll(io.LimitReader(reply, maxNoteBytes+1))
	}
	if err != nil {
		return contract.Upload{}, err
	}
	return describe(data)
}

func describe(data []byte) (contract.Upload, error) {
	note := contract.Upload{Kind: contract.Voice, Data: data}
	switch {
	case len(data) == 0:
		return contract.Upload{}, permanent("the speech server sent nothing")
	case len(data) > maxNoteBytes:
		return contract.Upload{}, permanent("the speech is larger than 10 MiB")
	case at(data, 0, "OggS"):
		if first, _, whole := nextPage(data); whole && !at(first.body, 0, opusHead) {
			return contract.Upload{}, errors.Join(permanent("the speech server sent an Ogg that is not Opus"), errOtherFormat)
		}
		note.Name, note.MediaType = "voice.ogg", "audio/ogg"
		note.Length, note.Waveform = measureOpus(data)
		if note.Length == 0 {
			return contract.Upload{}, permanent("the speech server's audio is empty or damaged")
		}
	case at(data, 4, "ftyp"):
		note.Name, note.MediaType, note.Length = "voice.m4a", "audio/mp4", m4aLength(data)
	default:
		note.Name, note.MediaType, note.Length = "voice.mp3", "audio/mpeg", mp3Length(data)
		if note.Length == 0 {
			return contract.Upload{}, permanent("the speech server sent " + guess(data) + ", not Opus, MP3, M4A or WAV; check kind and base_url")
		}
	}
	return note, nil
}

func guess(data []byte) string {
	switch mediaType := http.DetectContentType(data); {
	case strings.HasPrefix(mediaType, "text/html"):
		return "a web page"
	case strings.HasPrefix(mediaType, "text/"):
		return "text or JSON"
	}
	return "raw samples or an unknown format"
}

func at(data []byte, offset int, mark string) bool {
	return len(data) >= offset+len(mark) && string(data[offset:offset+len(mark)]) == mark
}

// duration is the time that so many samples take, or 0 if that makes no sense.
func duration(samples, perSecond float64) time.Duration {
	if seconds := samples / perSecond; seconds > 0 && seconds < maxLength.Seconds() {
		return time.Duration(seconds * float64(time.Second))
	}
	return 0
}

// m4aLength reads the movie header in its usual, 32-bit form. It returns 0 without one.
func m4aLength(data []byte) time.Duration {
	_, header, _ := bytes.Cut(data, []byte("mvhd\x00\x00\x00\x00"))
	if len(header) < 16 {
		return 0
	}
	return duration(float64(binary.BigEndian.Uint32(header[12:])), float64(binary.BigEndian.Uint32(header[8:])))
}
