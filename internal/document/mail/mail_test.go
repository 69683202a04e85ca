package mail

import (
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"lull/internal/document/fault"
)

const (
	header = "From: a@example.org\nMessage-ID: <1>\n"
	letter = `From: =?koi8-r?B?4c7OwQ==?= <a@example.org>
Received: by relay
Subject: =?utf-8?Q?Caf=C3=A9?=
 =?utf-8?Q?_bill?=
MIME-Version: 1.0
Content-Type: multipart/alternative; boundary==_a b

--=_a b
Content-Type: text/plain

See the HTML.
--=_a b
Content-Type: multipart/mixed; boundary="in"

--in
Content-Type: text/html; charset=iso-8859-7
Content-Transfer-Encoding: Quoted-Printable

<p>=E1 is 1=3D1 =zz lo= 
ng</p>
--in
Content-Disposition: inline; filename*=utf-8''M%C3%A4rz.txt
Content-Transfer-Encoding: base64

b24=
ZQ==
--in--
--=_a b--
`
	savedPage = `From: <Saved by Blink>
Snapshot-Content-Location: https://example.org/
MIME-Version: 1.0
Content-Type: multipart/related; boundary="b"

--b
Content-Type: text/html

<p>Soup</p>
--b
Content-Type: text/css

p {}
--b
Content-Type: image/png

x
--b
Content-Type: text/html

<p>A frame</p>
--b--`
	mailbox = "From a Fri Jan  1 10:00:00 2027\n" + header + "\nFrom here on\n\nFrom - Fri Jan  1 11:00:00 2027\n" + header + "\nTwo"
)

func source(file string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(file), 0, int64(len(file)))
}

func TestMailIsDecoded(t *testing.T) {
	const from = "From: a@example.org\n"
	for file, want := range map[string]string{
		letter: "From: Анна <a@example.org>\nSubject: Café bill\nAttached: März.txt\n\nα is 1=1 =zz long|one",
		savedPage: "From: <Saved by Blink>\nSnapshot-Content-Location: https://example.org/\n\nSoup\n\nA frame\n" +
			"[pictures within the text, not shown unless they are sent on their own: 1]",
		mailbox:                       from + "\nFrom here on\n\n" + from + "\nTwo",
		"\ufeff" + header + "No gap.": from + "\nNo gap.",
		header + "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nHalf":                                                          from + "[The file is damaged or ends early, so a part may be missing.]\n\nHalf",
		header + "Content-Type: multipart/signed; boundary=b\n\n--b\n\nHi\n--b\nContent-Type: application/pgp-signature\n\nx\n--b--": from + "\nHi",
	} {
		for _, file := range []string{file, strings.ReplaceAll(file, "\n", "\r\n")} {
			text, attachments, err := Read(source(file), 2000)
			var got strings.Builder
			got.WriteString(text.Text)
			for _, attachment := range attachments {
				got.WriteString("|")
				err = errors.Join(err, attachment.Copy(&got, source(file)))
			}
			if got.String() != want || err != nil || !Starts(source(file)) {
				t.Errorf("got %q, %v\nwant %q", got.String(), err, want)
			}
		}
	}
}

func TestEncryptedMailIsRefused(t *testing.T) {
	_, _, err := Read(source(header+"Content-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nMIAG"), 2000)
	if !errors.Is(err, fault.Locked) {
		t.Errorf("got %v", err)
	}
}

func TestTextThatOnlyLooksLikeMailIsNone(t *testing.T) {
	for _, text := range []string{"From: Anna\nTo: Bo\n\nHi", "from: a@example.org\ndate: 2027-01-01\namount: 5", "Dear Bo,\n" + header} {
		if Starts(source(text)) {
			t.Errorf("%q is taken for mail", text)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range []string{letter, savedPage, mailbox} {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		text, attachments, _ := Read(source(file), 300)
		if len(text.Text) > 300 || !utf8.ValidString(text.Text) {
			t.Errorf("got %q", text.Text)
		}
		for _, a := range attachments {
			if a.Size < 0 || a.Offset+a.Size > int64(len(file)) || a.Copy(io.Discard, source(file)) != nil {
				t.Errorf("%+v does not lie in the file", a)
			}
		}
	})
}
