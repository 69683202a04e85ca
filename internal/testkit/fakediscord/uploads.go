package fakediscord

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"lull/bot/contract"
)

const voiceMessage = 1 << 13

// CutNextUpload hangs up on the next upload without reading its body.
func (s *Server) CutNextUpload() { s.change(func() { s.cutUpload = true }) }

// Uploaded returns the file of a message of the bot's, with the kind that Discord shows it as.
func (s *Server) Uploaded(id string) (file contract.Upload) {
	s.change(func() { file = s.uploads[id] })
	return file
}

func isUpload(r *http.Request) bool {
	return strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/")
}

func (s *Server) cuts(r *http.Request) (cut bool) {
	if isUpload(r) {
		s.change(func() { cut, s.cutUpload = s.cutUpload, false })
	}
	return cut
}

func readUpload(r *http.Request) (body submission, valid bool) {
	file, header, err := r.FormFile("files[0]")
	if err != nil || json.Unmarshal([]byte(r.FormValue("payload_json")), &body) != nil || len(body.Attachments) != 1 {
		return body, false
	}
	entry := body.Attachments[0]
	body.file = contract.Upload{Kind: contract.Document, Name: entry.Filename, MediaType: header.Header.Get("Content-Type")}
	body.file.Data, _ = io.ReadAll(file)
	_ = file.Close()
	if strings.HasPrefix(body.file.MediaType, "image/") {
		body.file.Kind = contract.Photo
	}
	if body.Flags&voiceMessage == 0 {
		return body, true
	}
	body.file.Kind, body.file.Waveform = contract.Voice, entry.Waveform
	body.file.Length = time.Duration(entry.Seconds * float64(time.Second))
	return body, body.Content == "" && entry.Seconds > 0 && len(entry.Waveform) > 0 && strings.HasPrefix(body.file.MediaType, "audio/")
}
