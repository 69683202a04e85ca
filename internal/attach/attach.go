// Package attach makes files to send out of what a model or a tool has written.
package attach

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"strings"
	"unicode/utf8"

	"lull/bot/contract"
)

var errEmpty = errors.New("the file is empty")

// textTypes has the media types of text that is not plain.
var textTypes = map[string]string{
	"csv": "text/csv", "tsv": "text/tab-separated-values", "json": "application/json", "md": "text/markdown",
	"html": "text/html", "xml": "text/xml", "svg": "image/svg+xml", "ics": "text/calendar", "vcf": "text/vcard",
}

// Text returns text as a document with a safe name. In a CSV or TSV, no cell is left for a spreadsheet to run.
func Text(name, content string) (contract.Upload, error) {
	if strings.TrimSpace(strings.TrimPrefix(content, byteOrderMark)) == "" {
		return contract.Upload{}, errEmpty
	}
	return textFile(safeName(name, "file"), strings.ToValidUTF8(content, "\ufffd")), nil
}

func textFile(name, content string) contract.Upload {
	if extension := extensionOf(name); extension == "" || among(notText, extension) || among(runnable, extension) {
		name += ".txt"
	}
	extension := extensionOf(name)
	if among(tables, extension) {
		content = safeTable(content, extension)
	}
	return contract.Upload{Kind: contract.Document, Name: name, MediaType: cmp.Or(textTypes[extension], "text/plain"), Data: []byte(content)}
}

// Bytes returns a tool's file as a photo or a document, whichever its content is. The name may be a URI, or empty.
func Bytes(name string, data []byte) (contract.Upload, error) {
	if len(data) == 0 {
		return contract.Upload{}, errEmpty
	}
	name = nameInURI(name)
	mediaType, _, _ := strings.Cut(http.DetectContentType(data), ";")
	file := contract.Upload{Kind: contract.Document, Name: safeName(name, "file"), MediaType: mediaType, Data: data}
	switch {
	case among("image/png image/jpeg image/webp", mediaType):
		file.Kind, file.Name = contract.Photo, safeName(name, "picture")
	case mediaType == "application/pdf": // it may be all ASCII
	case bytes.IndexByte(data, 0) < 0 && (utf8.Valid(data) || strings.HasPrefix(mediaType, "text/")):
		return textFile(file.Name, string(data)), nil
	}
	file.Name = withExtension(file.Name, mediaType)
	return file, nil
}
