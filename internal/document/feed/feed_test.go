package feed

import (
	"io"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"lull/internal/document/extract"
)

const (
	rss = `<?xml version="1.1" encoding="ISO-8859-1"?><?xml-stylesheet href="a.xsl"?>
<rss xmlns:m="urn:m"><channel><title>Caf` + "\xe9" + `</title><lastBuildDate>Fri, 01 Jan 2027 10:11:12 GMT</lastBuildDate><image><title>Logo</title></image>
<item><m:title>Other</m:title><title>Fish & chips&nbsp;in &lt;input&gt;</title><link>/a?x=1&amp;y=2</link><pubDate>Thu, 31 Dec 2026 23:30:00 GMT</pubDate>
<description><![CDATA[<p>Now <b>5</b> &euro;</p><script>x()</script>]]></description><enclosure url="/a.mp3" type="audio/mpeg"/></item>
<item><guid>https://example.org/b</guid><pubDate>Thu, 31 Dec 2026 08:00:00 EST</pubDate><description>One<br>two</description></item></channel></rss>`
	atom = `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/"><title>Blog</title><updated>2027-01-01T00:00:00Z</updated>
<entry><title type="html">A &lt;i>b&lt;/i></title><link rel="edit" href="e"/><link href="a"/><updated>2026-06-01T10:00:00+02:00</updated><summary>Use &lt;b></summary></entry>
<entry><title>C</title><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>One</p><p>two</p></div></content></entry></feed>`
	rdf = `<rdf:RDF xmlns:rdf="urn:rdf" xmlns="http://purl.org/rss/1.0/" xmlns:dc="urn:dc"><channel><title>Old</title><items><rdf:Seq/></items></channel>
<item><title>A</title><link>https://example.org/a</link><dc:date>2026-06-01</dc:date></item></rdf:RDF>`
	broken = `<rss><channel><item><title>A</title></item><item><title>1 < 2</title></item><item><title>C</title></item></channel></rss>`
)

func read(file, address string, limit int) (extract.Text, error) {
	source := io.NewSectionReader(strings.NewReader(file), 0, int64(len(file)))
	return Read(source, extract.Origin{Address: address}, time.FixedZone("Plus1", 3600), limit)
}

func TestFeedsAreLists(t *testing.T) {
	for file, want := range map[string]string{
		rss: "Café\n- Fish & chips in <input>\n  Fri 2027-01-01 00:30\n  https://example.org/a?x=1&y=2\n  https://example.org/a.mp3\n  Now 5 €\n" +
			"- (no title)\n  Thu, 31 Dec 2026 08:00:00 EST\n  https://example.org/b\n  One two",
		atom:                    "Blog\n- A b\n  Mon 2026-06-01 09:00\n  https://example.org/blog/a\n  Use <b>\n- C\n  One two",
		rdf:                     "Old\n- A\n  2026-06-01\n  https://example.org/a",
		broken:                  "- A\n- (no title)\n[The feed is damaged or ends early here, so something is missing.]\n- C",
		"<rss><channel/></rss>": "No items.",
	} {
		got, err := read(file, "https://example.org/feed", 2000)
		if got.Text != "Feed (times are in the zone Plus1)\n"+want || err != nil || !Starts(file) {
			t.Errorf("got %v and\n%s", err, got.Text)
		}
	}
}

func TestASummaryIsShortOnlyIfItsLinkCanBeFollowed(t *testing.T) {
	file := "<rss><item><link>https://example.org/a</link><description>" + strings.Repeat("word ", 200) + "end</description></item></rss>"
	for address, want := range map[string]string{"": "word end", "https://example.org/": "word …"} {
		if got, _ := read(file, address, 2000); !strings.HasSuffix(got.Text, want) {
			t.Errorf("from %q: got %s", address, got.Text)
		}
	}
}

func TestOtherXMLIsNoFeed(t *testing.T) {
	for _, text := range []string{"<feed><hay/></feed>", `<rdf:RDF><Person/></rdf:RDF>`, "<html><rss>", "About <rss>"} {
		if Starts(text) {
			t.Errorf("%q is taken for a feed", text)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range []string{rss, atom, rdf, broken} {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		Starts(file)
		if text, _ := read(file, "https://example.org/", 300); len(text.Text) > 300 || !utf8.ValidString(text.Text) {
			t.Errorf("got %q", text.Text)
		}
	})
}
