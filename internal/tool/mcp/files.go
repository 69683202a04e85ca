package mcp

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"

	"lull/bot/contract"
	"lull/internal/attach"
)

// maxFiles is for one result. Their size is bounded by maxMessageBytes.
const maxFiles = 5

// file is a picture, a recording or an embedded blob, as the server sent it.
type file struct {
	name string // or a URI
	data blob
}

// blob is a file's content in base64. It is empty if it cannot be decoded, so that the rest of the result still counts.
type blob []byte

func (b *blob) UnmarshalJSON(encoded []byte) error {
	if encoded[0] != '"' {
		return nil
	}
	digits := encoded[1 : len(encoded)-1]
	if bytes.IndexByte(digits, '\\') >= 0 { // some servers break lines or escape slashes
		var plain string
		if err := json.Unmarshal(encoded, &plain); err != nil {
			return err
		}
		digits = []byte(plain)
	}
	if bytes.HasPrefix(digits, []byte("data:")) {
		_, digits, _ = bytes.Cut(digits, []byte(","))
	}
	if data, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(digits, "=\r\n")); err == nil {
		*b = data
	}
	return nil
}

// takeFiles returns the files to send. In each file's place it writes the name, and why it is left out if it is.
func (r result) takeFiles(server *Server) (files []contract.Upload) {
	if r.Content == nil {
		return nil
	}
	for i := range r.Content {
		part := &r.Content[i]
		if part.file == nil {
			continue
		}
		upload, err := attach.Bytes(server.redact(part.file.name), part.file.data)
		var note string
		switch {
		case err != nil:
			note = "a file is left out: it is empty or damaged"
		case r.IsError:
			note = upload.Name + " is left out: the call failed"
		case len(files) == maxFiles:
			note = fmt.Sprintf("%s is left out: a result may have only %d files", upload.Name, maxFiles)
		case server.isGivenAwayBy(part.file.data):
			note = upload.Name + " is left out: it holds a secret from the server's configuration"
		default:
			note = "file: " + upload.Name
			files = append(files, upload)
		}
		part.text = longString("[" + note + "]")
	}
	return files
}

// isGivenAwayBy stands in for redact, which would damage a file.
func (s *Server) isGivenAwayBy(data []byte) bool {
	return slices.ContainsFunc(s.spellings(), func(secret string) bool { return bytes.Contains(data, []byte(secret)) })
}
