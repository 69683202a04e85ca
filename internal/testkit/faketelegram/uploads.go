package faketelegram

import (
	"io"
	"net/http"
	"net/url"
	"time"

	"lull/bot/contract"
)

// CutNextUpload hangs up on the next upload without reading its body.
func (s *Server) CutNextUpload() { s.change(func() { s.cutUpload = true }) }

// readUpload puts a request's file among its parameters, under its field and under "filename".
func (s *Server) readUpload(r *http.Request) {
	var cut bool
	s.change(func() { cut, s.cutUpload = s.cutUpload, false })
	if cut || r.ParseMultipartForm(1<<20) != nil {
		panic(http.ErrAbortHandler)
	}
	for field, headers := range r.MultipartForm.File {
		file, _ := headers[0].Open()
		content, _ := io.ReadAll(file)
		_ = file.Close()
		r.Form.Set(field, string(content))
		r.Form.Set("filename", headers[0].Filename)
	}
}

func (s *Server) sendFile(kind contract.FileKind, params url.Values) Outcome {
	post, _ := readPost(params) // its fault is that it has no text
	length := time.Duration(number(params, "duration")) * time.Second
	post.File = contract.Upload{Kind: kind, Name: params.Get("filename"), Data: []byte(params.Get(string(kind))), Length: length}
	if len(post.File.Data) == 0 {
		return badRequest("file must be non-empty")
	}
	return s.publish(post)
}
