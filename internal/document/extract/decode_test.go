package extract

import (
	"strings"
	"testing"
)

const soup1251, soupMisread = "\xf1\xf3\xef", "ñóï"

func TestHowTextIsDecoded(t *testing.T) {
	late := strings.Repeat("a", 5000)
	for name, test := range map[string]struct {
		file   string
		origin Origin
		limit  int
		want   Text
	}{
		"ASCII":                    {file: "soup", want: Text{Text: "soup"}},
		"UTF-8, late":              {file: late + "суп", want: Text{Text: late + "суп"}},
		"a code page":              {file: soup1251, want: Text{Text: soupMisread, Assumed: true}},
		"a code page, late":        {file: late + "\xe9", want: Text{Text: late + "é", Assumed: true}},
		"UTF-8, then a code page":  {file: "é" + late + "\xe9", want: Text{Text: "Ã©" + late + "é", Assumed: true}},
		"a mark before the header": {file: "\ufeffсуп", origin: Origin{ContentType: "text/plain; charset=koi8-r"}, want: Text{Text: "суп"}},
		"declared Windows-1252":    {file: "\xe9", origin: Origin{ContentType: "text/plain; charset=latin1"}, want: Text{Text: "é"}},
		"UTF-8 with a stale label": {file: "5 €", origin: Origin{ContentType: "text/plain; charset=ISO-8859-1"}, want: Text{Text: "5 €"}},
		"wrongly labelled UTF-8":   {file: "caf\xe9", origin: Origin{ContentType: "text/plain; charset=utf-8"}, want: Text{Text: "café", Assumed: true}},
		"UTF-8 with a stray byte":  {file: "é \xa9", origin: Origin{ContentType: "text/plain; charset=utf-8"}, want: Text{Text: "é \ufffd"}},
		"a charset of seven bits":  {file: "\x1b$B%9\x1b(B", origin: Origin{ContentType: "text/plain; charset=iso-2022-jp"}, want: Text{Text: "ス"}},
		"an unknown charset":       {file: "\xe9", origin: Origin{ContentType: "text/plain; charset=none"}, want: Text{Text: "é", Assumed: true}},
		"XML":                      {file: "<?xml version='1.0' encoding='windows-1251'?>" + soup1251, want: Text{Text: "<?xml version='1.0' encoding='windows-1251'?>суп"}},
		"XML that is not UTF-16":   {file: `<?xml encoding="utf-16"?>é`, want: Text{Text: `<?xml encoding="utf-16"?>é`}},
		"a tag that is only text":  {file: "<meta charset=koi8-r>é", want: Text{Text: "<meta charset=koi8-r>é"}},
		"cut within a character":   {file: "ééééé", limit: 3, want: Text{Text: "é", Cut: true}},
		"a download cut so":        {file: "é\xe2\x82", origin: Origin{Cut: true}, want: Text{Text: "é\ufffd\ufffd"}},
		"cut, and in a code page":  {file: soup1251, limit: 4, want: Text{Text: "ñó", Cut: true, Assumed: true}},
		"a fault beyond the cut":   {file: "é" + late + "\xe9", limit: 3, want: Text{Text: "éa", Cut: true}},
	} {
		if test.limit == 0 {
			test.limit = roomy
		}
		if got, err := Plain(source(test.file), test.origin, test.limit); err != nil || got != test.want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAPageMayDeclareItsCharset(t *testing.T) {
	longHead := "<style>" + strings.Repeat("p{}", 2000) + "</style>"
	expectPages(t, map[string]string{
		longHead + "<meta name=a><meta charset=windows-1251>" + soup1251:                       "суп",
		`<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=Shift_JIS">` + "\x83\x58": "ス",
		"<meta charset=iso-8859-1>\xe9":                                                        "é",
		"<meta charset=windows-1252>Grüße":                                                     "Grüße",
		"<!-- <meta charset=koi8-r> -->é":                                                      "é",
	})
}

func TestABookSaysThatItsEncodingWasAssumed(t *testing.T) {
	got, err := Zipped(bookSample().with("book/a.xhtml", "<p>"+soup1251).zipped(t), roomy)
	if !got.Assumed || !strings.HasSuffix(got.Text, soupMisread) {
		t.Errorf("got %+v, %v", got, err)
	}
}
