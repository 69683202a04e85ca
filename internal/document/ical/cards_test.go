package ical

import (
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"lull/internal/document/extract"
)

var contacts = strings.ReplaceAll(`BEGIN:VCARD
VERSION:2.1
N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:M=C3=BCller;J=C3=
=BCrgen;;;
TEL;CELL;PREF:+49 170 1
NOTE;CHARSET=windows-1251;QUOTED-PRINTABLE:=C4=E0=0D=0A=
Code: 5
PHOTO;ENCODING=BASE64;JPEG:/9j/4AAQ
SkZJRgAB==

END:VCARD
BEGIN:VCARD
VERSION:3.0
N:Ruiz;Ana;;;
FN:Ana Ruiz
item1.ADR;type=HOME:;;Calle 5\, 2\;B;Mad
 rid;;28001;
item2.TEL:555
item2.X-ABLabel:_$!<Boat>!$_
BDAY;X-APPLE-OMIT-YEAR=1604:1604-03-09
END:VCARD
BEGIN:VCARD
VERSION:4.0
FN:Plumber
N:Li;Bo
TEL;VALUE=uri;TYPE="work,voice":tel:+1-555
PHOTO:data:image/png;base64,iVBOR
END:VCARD
`, "\n", "\r\n")

func TestCardsOfEachVersionAreReadWithoutTheirPhotos(t *testing.T) {
	want := `Contact: Jürgen Müller
phone (cell): +49 170 1
note: Да / Code: 5

Contact: Ana Ruiz
address (home): Calle 5, 2;B, Madrid, 28001
phone (Boat): 555
birthday: 03-09 (month and day)

Contact: Plumber
name: Bo Li
phone (work): +1-555`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(contacts)
	for _, file := range []string{contacts, "\ufeff" + contacts, wide} {
		if got, err := Cards(strings.NewReader(file), extract.Origin{}, 2000); got != (extract.Text{Text: want}) || err != nil {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestACardSaysThatItsCharsetWasAssumedOrThatItWasCut(t *testing.T) {
	got, _ := Cards(strings.NewReader("BEGIN:VCARD\nFN:Ren\xe9\nEND:VCARD"), extract.Origin{}, 100)
	if got != (extract.Text{Text: "Contact: René", Assumed: true}) {
		t.Errorf("got %+v", got)
	}
	if got, _ := Cards(strings.NewReader(contacts), extract.Origin{}, 30); !got.Cut {
		t.Errorf("got %+v", got)
	}
}

func FuzzCards(f *testing.F) {
	f.Add(contacts)
	f.Fuzz(func(t *testing.T, file string) {
		if text, _ := Cards(strings.NewReader(file), extract.Origin{}, 200); len(text.Text) > 200 || !utf8.ValidString(text.Text) {
			t.Errorf("got %q", text.Text)
		}
	})
}
