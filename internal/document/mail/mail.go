// Package mail reads mail (EML and mbox) and saved web pages (MHTML), which have the same form.
package mail

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	netmail "net/mail"
	"strings"

	"lull/internal/clip"
	"lull/internal/document/extract"
	"lull/internal/document/fault"
)

const (
	maxDepth  = 20 // of parts within parts
	maxParts  = 5000
	nameChars = 100
)

// Starts reports whether a file opens with a header that a mail program wrote, which a typed "From: Anna" is not.
func Starts(source *io.SectionReader) bool {
	p := partAt(source, 0, source.Size())
	has := func(name string) bool { return p.field(name) != "" }
	_, err := netmail.ParseDate(p.field("date"))
	isSent := err == nil || has("message-id") || has("return-path") || has("content-type")
	return has("mime-version") && has("content-type") || strings.Contains(p.field("from"), "@") && isSent
}

// reading gathers what a file's messages hold.
type reading struct {
	source       *io.SectionReader
	limit, parts int
	assumed, cut bool
	attachments  []Attachment

	pictures int // within the current message's text
	damaged  bool
}

// Read returns the header and the text of each message, and where the attachments are.
func Read(source *io.SectionReader, limit int) (extract.Text, []Attachment, error) {
	r := reading{source: source, limit: limit}
	out := extract.NewBuffer(limit)
	for start := int64(0); start < source.Size() && !out.Full() && !r.cut; {
		end := r.messageEnd(start)
		if err := r.writeMessage(out, partAt(source, start, end)); err != nil {
			return extract.Text{}, nil, err
		}
		start = end
	}
	text, err := out.Result()
	text.Cut, text.Assumed = text.Cut || r.cut, r.assumed
	return text, r.attachments, err
}

// messageEnd is the file's end, unless the file is a mailbox.
func (r *reading) messageEnd(start int64) int64 {
	for line := range linesOf(r.source, start, r.source.Size()) {
		isFirst, starts := line.start == start, startsMessage(line.text)
		if isFirst && !starts {
			break
		}
		if !isFirst && starts {
			return line.start
		}
	}
	return r.source.Size()
}

func (r *reading) writeMessage(out *extract.Buffer, message part) error {
	earlier := len(r.attachments)
	r.pictures, r.damaged = 0, false
	body, err := r.textOf(message, "", 0)
	if err != nil {
		return err
	}
	for _, name := range []string{"From", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject", "Snapshot-Content-Location"} {
		if value := words(message.field(strings.ToLower(name))); value != "" {
			out.Line(name + ": " + value)
		}
	}
	for _, attachment := range r.attachments[earlier:] { // here, so that a cut does not hide them
		out.Line("Attached: " + attachment.Name)
	}
	if r.damaged {
		out.Line("[The file is damaged or ends early, so a part may be missing.]")
	}
	if body != "" {
		out.Line("\n" + body)
	}
	if r.pictures > 0 {
		out.Line(fmt.Sprintf("[pictures within the text, not shown unless they are sent on their own: %d]", r.pictures))
	}
	out.Line("")
	return nil
}

// textOf returns the words that a mail program would show of a part, and notes its attachments.
func (r *reading) textOf(p part, within string, depth int) (string, error) {
	if r.parts++; r.parts > maxParts || depth > maxDepth {
		r.cut = true
		return "", nil
	}
	kind, parameters := p.typed("content-type")
	disposition, details := p.typed("content-disposition")
	name := words(cmp.Or(details["filename"], parameters["name"]))
	if kind == "" && within == "multipart/digest" {
		kind = "message/rfc822"
	}
	encoding, _ := p.typed("content-transfer-encoding")
	file := Attachment{Name: clip.Chars(cmp.Or(name, "unnamed "+words(kind)), nameChars), Encoding: encoding, Offset: p.start, Size: p.end - p.start}
	if label := parameters["charset"]; label != "" {
		file.ContentType = mime.FormatMediaType("text/plain", map[string]string{"charset": clip.End(label, nameChars)})
	}
	isShown := disposition != "attachment"
	switch {
	case kind == "multipart/encrypted", strings.HasSuffix(kind, "pkcs7-mime") && parameters["smime-type"] != "signed-data":
		return "", fault.Locked
	case strings.HasPrefix(kind, "multipart/"):
		return r.textOfChildren(p, file, depth)
	case isShown && name == "" && (kind == "" || kind == "text/plain"), isShown && kind == "text/html":
		return r.decode(p, file, kind == "text/html")
	case within == "multipart/signed" && strings.HasSuffix(kind, "-signature"), kind == "text/x-amp-html", kind == "text/watch-html":
	case within == "multipart/related" && isShown && strings.HasPrefix(kind, "image/"):
		r.pictures++
	case within == "multipart/related" && isShown && name == "": // a page's styles, scripts and fonts
	default:
		r.attachments = append(r.attachments, file)
	}
	return "", nil
}

func (r *reading) textOfChildren(p part, whole Attachment, depth int) (string, error) {
	kind, parameters := p.typed("content-type")
	var texts []string
	var closed, hasParts bool
	for child := range p.children(r.source, parameters["boundary"], &closed) {
		hasParts = true
		text, err := r.textOf(child, kind, depth+1)
		switch {
		case err != nil:
			return "", err
		case text == "":
		case kind == "multipart/alternative": // the last is the fullest, and the first may only point to it
			texts = []string{text}
		default:
			texts = append(texts, text)
		}
		if r.parts > maxParts {
			break
		}
	}
	r.damaged = r.damaged || !closed && r.parts <= maxParts
	if !hasParts {
		return r.decode(p, whole, false)
	}
	return strings.Join(texts, "\n\n"), nil
}

func (r *reading) decode(p part, file Attachment, isPage bool) (string, error) {
	body := bytes.NewBuffer(make([]byte, 0, file.Size))
	if err := file.Copy(body, r.source); err != nil {
		return "", err
	}
	source := io.NewSectionReader(bytes.NewReader(body.Bytes()), 0, int64(body.Len()))
	origin := extract.Origin{ContentType: file.ContentType}
	var text extract.Text
	var err error
	if isPage {
		origin.Address = p.field("content-location") // with one, a long page begins with its main part
		text, _, err = extract.Page(source, origin, r.limit)
	} else {
		text, err = extract.Plain(source, origin, r.limit)
	}
	if errors.Is(err, fault.Empty) || errors.Is(err, fault.NoText) {
		return "", nil
	}
	r.cut, r.assumed = r.cut || text.Cut, r.assumed || text.Assumed
	return text.Text, err
}
