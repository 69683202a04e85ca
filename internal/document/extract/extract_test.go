package extract

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"lull/internal/document/fault"
)

const roomy = 10_000

func source(content string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))
}

func (p parts) zipped(t testing.TB) *io.SectionReader {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range p {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(part, content) // Close reports a failure
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return source(packed.String())
}

func (p parts) with(name, content string) parts {
	changed := maps.Clone(p)
	changed[name] = content
	return changed
}

func TestEachFormat(t *testing.T) {
	for _, sample := range samples() {
		if got, err := Zipped(sample.parts.zipped(t), roomy); err != nil || got != (Text{Text: sample.text}) {
			t.Errorf("%s: got %v and\n%s\nwant\n%s", sample.name, err, got.Text, sample.text)
		}
	}
	if got, _, err := Page(source(pageSample), Origin{}, roomy); err != nil || got != (Text{Text: pageText}) {
		t.Errorf("got %v and\n%s\nwant\n%s", err, got.Text, pageText)
	}
}

func TestAnyLimitGivesTheBeginningAndSaysItIsCut(t *testing.T) {
	for _, sample := range samples() {
		file := sample.parts.zipped(t)
		for limit := 2; limit < len(sample.text); limit++ {
			got, err := Zipped(file, limit)
			if err != nil || !got.Cut || len(got.Text) > limit || !strings.HasPrefix(sample.text, got.Text) {
				t.Fatalf("%s in %d bytes: got %+v, %v", sample.name, limit, got, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for name, test := range map[string]struct {
		parts parts
		want  fault.Reason
	}{
		"an archive":      {parts{"a.txt": "a"}, fault.Archive},
		"Pages":           {parts{"Index/Document.iwa": ""}, fault.AppFormat},
		"binary workbook": {parts{"_rels/.rels": relations("officeDocument", "w.bin")}, fault.AppFormat},
		"a missing part":  {parts{"_rels/.rels": relations("officeDocument", "w.xml")}, fault.Damaged},
		"cut short":       {wordSample().with("word/main.xml", "<document>"+paragraph("half")), fault.Damaged},
		"only a picture":  {parts{odfContent: "<body><image/></body>"}, fault.NoText},
		"locked":          {openTextSample().with("META-INF/manifest.xml", "<encryption-data/>"), fault.Locked},
		"protected":       {bookSample().with("META-INF/encryption.xml", `<CipherReference URI="book/a.xhtml"/>`), fault.Protected},
		"nested deeply":   {parts{odfContent: "<body>" + strings.Repeat("<p>", 2*maxDepth)}, fault.TooLarge},
	} {
		if _, err := Zipped(test.parts.zipped(t), roomy); err == nil || fault.Of(err) != test.want {
			t.Errorf("%s: got %v; want %v", name, err, test.want)
		}
	}
}

func TestAHugePartIsRefusedUnread(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: odfContent, Method: zip.Deflate, UncompressedSize64: maxUnpacked + 1})
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := Zipped(source(packed.String()), roomy); !errors.Is(err, fault.TooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestAllPartsShareOneBudget(t *testing.T) {
	book, err := openArchive(bookSample().zipped(t))
	if err != nil {
		t.Fatal(err)
	}
	book.unpacked = maxUnpacked - 10<<10
	if err := writeBook(newOutline(roomy), book); !errors.Is(err, fault.TooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestNumberFormats(t *testing.T) {
	for _, test := range []struct{ code, value, want string }{
		{"General", "0.30000000000000004", "0.3"},
		{"0.00E+00", "198356388", "198356388"},
		{"0.0%", "0.025", "2.5%"},
		{"00000", "1234", "01234"},
		{`"$"#,##0.00;[Red]\("$"#,##0.00\)`, "1599.99", "$1599.99"},
		{`_-* #,##0.00\ [$€-407]_-`, "5", "5 €"},
		{`0 "days"`, "3", "3 days"},
		{"[Red]0", "3", "3"},
		{"[$-409]d-mmm-yy;@", "40089", "2009-10-03"},
		{"mmmm", "1", "1900-01-01"},
		{"m/d/yy h:mm", "40089.85", "2009-10-03 20:24:00"},
		{"h:mm AM/PM", "0.75", "18:00:00"},
		{"mm:ss.00", "0.00071469907", "00:01:01.75"},
		{"[h]:mm", "1.5", "36:00:00"},
		{"yyyy", "1e99", "1e+99"},
	} {
		if got := parseNumberFormat(test.code).apply(test.value, false); got != test.want {
			t.Errorf("%s as %s: got %q; want %q", test.value, test.code, got, test.want)
		}
	}
	if got := parseNumberFormat("d/m/y").apply("1", true); got != "1904-01-02" {
		t.Errorf("from 1904: got %q", got)
	}
}

func checkText(t *testing.T, got Text) {
	if len(got.Text) > roomy || !utf8.ValidString(got.Text) || strings.ContainsAny(got.Text, "\r\x00") {
		t.Errorf("got %q", got.Text)
	}
}

// FuzzZipped changes one part at a time, as a change to the packed bytes would only fail the checksum.
func FuzzZipped(f *testing.F) {
	all := slices.Concat(samples(), struckSamples(), structureSamples(), embeddedSamples(f))
	for i, sample := range all {
		for j, name := range slices.Sorted(maps.Keys(sample.parts)) {
			f.Add(uint8(i), uint8(j), sample.parts[name])
		}
	}
	f.Fuzz(func(t *testing.T, i, j uint8, content string) {
		sample := all[int(i)%len(all)].parts
		name := slices.Sorted(maps.Keys(sample))[int(j)%len(sample)]
		got, _ := Zipped(sample.with(name, content).zipped(t), roomy)
		checkText(t, got)
	})
}

func FuzzPage(f *testing.F) {
	f.Add(pageSample)
	f.Fuzz(func(t *testing.T, page string) {
		got, _, _ := Page(source(page), Origin{Address: "https://example.org/"}, roomy)
		checkText(t, got)
	})
}

func FuzzNumberFormat(f *testing.F) {
	f.Add(`_-* #,##0.00\ [$€-407] "a";[h]`, "40089.85")
	f.Fuzz(func(t *testing.T, code, value string) {
		if got := parseNumberFormat(code).apply(value, false); got == "" && value != "" {
			t.Errorf("the value %q was lost", value)
		}
	})
}
