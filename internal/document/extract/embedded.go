package extract

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"path"
	"strings"

	"lull/internal/document/fault"
)

const (
	maxEmbedding = 3  // files within files
	lookAhead    = 16 // the bytes by which an inner text may pass the limit, so that the outer one notices a cut
)

// writeEmbedded writes a file that Word shows as a part of the document: HTML, MHT, text or another document.
func writeEmbedded(out *outline, a *archive, name string) error {
	inner := newOutline(out.limit + lookAhead)
	err := readEmbedded(inner, a, name)
	out.endParagraph()
	if inner.words > 0 {
		out.write(strings.Trim(inner.text.String(), "\n"))
		out.endParagraph()
	}
	out.assumed = out.assumed || inner.assumed
	switch {
	case inner.Full(), a.spent:
		out.cut = true
		return errFull
	case err != nil && !errors.Is(err, fault.Empty):
		out.label("[embedded file, not read]")
		out.endParagraph()
	}
	return nil
}

func readEmbedded(out *outline, a *archive, name string) error {
	const headBytes = 1024
	content, err := a.read(name)
	if err != nil {
		return err
	}
	head, strays := AsText(string(content[:min(len(content), headBytes)]), Origin{})
	extension := strings.ToLower(path.Ext(name))
	switch {
	case strings.HasPrefix(head, "PK\x03\x04"):
		return writeInnerDocument(out, a, content)
	case strings.HasPrefix(head, `{\rtf`):
		return fault.RTF
	case strays > 0:
		return fault.Unknown
	case strings.HasPrefix(extension, ".mht"), strings.Contains(strings.ToLower(head), "mime-version:"):
		message, err := mail.ReadMessage(bytes.NewReader(bytes.TrimLeft(content, "\ufeff \r\n")))
		if err != nil {
			return err
		}
		return writeSavedPage(out, textproto.MIMEHeader(message.Header), message.Body, 0)
	case strings.Contains(extension, "htm"), extension != ".txt" && strings.HasPrefix(strings.TrimSpace(head), "<"):
		return writePage(out, content, Origin{}, nil)
	}
	text, err := Plain(sectionOf(content), Origin{}, out.limit)
	out.write(text.Text)
	out.cut, out.assumed = text.Cut, text.Assumed
	return err
}

// writeInnerDocument reads within the outer file's budget.
func writeInnerDocument(out *outline, outer *archive, content []byte) error {
	if outer.depth == maxEmbedding {
		return fault.TooLarge
	}
	inner, err := openArchive(sectionOf(content))
	if err != nil {
		return err
	}
	inner.unpacked, inner.deadline, inner.depth = outer.unpacked, outer.deadline, outer.depth+1
	err = writeOffice(out, inner)
	outer.unpacked, outer.spent = inner.unpacked, inner.spent
	return err
}

// writeSavedPage writes the first HTML part of an MHT file. The others are its pictures and styles.
func writeSavedPage(out *outline, header textproto.MIMEHeader, body io.Reader, depth int) error {
	label := header.Get("Content-Type")
	kind, parameters, _ := mime.ParseMediaType(label) // a broken label is no page's
	if strings.HasPrefix(kind, "multipart/") && depth < maxEmbedding {
		for parts := multipart.NewReader(body, parameters["boundary"]); ; {
			part, err := parts.NextRawPart()
			if err != nil {
				return fault.NoText
			}
			if err := writeSavedPage(out, part.Header, part, depth+1); !errors.Is(err, fault.NoText) {
				return err
			}
		}
	}
	if kind != "text/html" {
		return fault.NoText
	}
	switch strings.ToLower(header.Get("Content-Transfer-Encoding")) {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	page, err := io.ReadAll(body)
	return errors.Join(err, writePage(out, page, Origin{ContentType: label}, nil))
}
