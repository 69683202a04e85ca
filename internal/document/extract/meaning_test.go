package extract

import (
	"io"
	"slices"
	"strings"
	"testing"
)

func wordWith(body string) parts {
	return parts{
		"_rels/.rels":      relations("officeDocument", "d.xml"),
		"_rels/d.xml.rels": relations("styles", "s.xml", "numbering", "n.xml", "aFChunk", "chunk", "diagramData", "g.xml"),
		"d.xml":            "<document" + relationSpace + ">" + body + "</document>",
	}
}

func slideWith(body string) parts {
	return presentationSample().with("ppt/1.xml", "<sld/>").with("notes/n.xml", "<notes/>").with("ppt/2.xml", "<sld"+relationSpace+">"+body+"</sld>")
}

func styled(properties, text string) string {
	return "<r><rPr>" + properties + "</rPr><t>" + text + "</t></r>"
}

func struckSamples() []sample {
	const odfStyles = `<style family="text" name="T"><text-properties text-line-through-style="solid"/></style>
		<style family="text" name="Off"><text-properties text-line-through-style="none"/></style>
		<style family="paragraph" name="Base"><text-properties text-line-through-style="solid"/></style>
		<style family="paragraph" name="P" parent-style-name="Base"/>
		<style family="table-cell" name="C"><text-properties text-line-through-style="solid"/></style>`
	word := wordWith("<p>" + styled("<strike/>", "5") + styled("<dstrike/>", "9 ") + run("49") + `</p>
		<p><pPr><rPr><strike/></rPr></pPr>` + run("stands ") + styled(`<rStyle val="Old"/>`, "gone") + `</p>
		<tr><tc><p><pPr><pStyle val="Done"/></pPr>` + run("a") + styled(`<strike val="0"/>`, " b") + run(" c") + "</p></tc><tc>" + paragraph("d") + "</tc></tr>")
	sheet := workbookSample().with("xl/1.xml", "<worksheet/>").with("xl/c.xml", "<comments/>").
		with("xl/s.xml", `<styleSheet><fonts><font/><font><strike/></font></fonts><cellXfs><xf/><xf fontId="1"/></cellXfs></styleSheet>`).
		with("xl/t.xml", "<sst><si>"+run("old ")+styled("", "new")+"</si><si>"+run("a ")+styled("<strike/>", "b")+"</si></sst>").
		with("xl/2.xml", `<sheetData><row><c s="1"><v>5</v></c><c s="1"/><c s="1" t="s"><v>0</v></c><c t="s"><v>1</v></c></row></sheetData>`)
	return []sample{
		{"struck docx", word.with("s.xml", `<styles><style styleId="Old"><strike/></style><style styleId="Done"><basedOn val="Old"/></style></styles>`),
			"[struck out: 59] 49\nstands [struck out: gone]\n[struck out: a] b [struck out: c] | d"},
		{"struck xlsx", sheet, "[sheet: Costs]\n[struck out: 5] | | [struck out: old] new | a [struck out: b]"},
		{"struck pptx", slideWith(`<p><r><rPr strike="sngStrike"/><t>a</t></r>` + run(" b") + `</p>
			<txBody><lstStyle><lvl1pPr><defRPr strike="dblStrike"/></lvl1pPr></lstStyle>` + paragraph("c") + "</txBody>"),
			"[slide 1]\n[struck out: a] b\n[struck out: c]"},
		{"struck odt", parts{"styles.xml": "<styles>" + odfStyles + "</styles>",
			odfContent: `<body><p><span style-name="T">a</span> b</p><p style-name="P">c <span style-name="Off">d</span></p><p>e</p></body>`},
			"[struck out: a] b\n[struck out: c] d\ne"},
		{"struck ods", parts{odfContent: "<c>" + odfStyles + `<body><table><table-column number-columns-repeated="2"/><table-column default-cell-style-name="C"/>
			<table-row><table-cell style-name="C"><p>a</p></table-cell><table-cell><p>b</p></table-cell>
			<table-cell><p>c</p></table-cell><table-cell style-name="C" date-value="2009-10-03"><p>3 Oct</p></table-cell></table-row></table></body></c>`},
			"[struck out: a] | b | [struck out: c] | [struck out: 2009-10-03]"},
		{"struck epub", bookSample().with("book/s.css", ".x { text-decoration: line-through }").
			with("book/a.xhtml", `<title/><link rel="stylesheet" href="s.css"/><p class="x">No</p>`), "Tales\nOnce & again\n[struck out: No]"},
	}
}

func structureSamples() []sample {
	box := func(id, text string) string { return `<pt modelId="` + id + `"><t>` + text + "</t></pt>" }
	diagram := "<dataModel>" + box("0", "<p/>") + box("c", paragraph("Cook")) + box("a", paragraph("Head")+paragraph("chef")) + box("b", paragraph("Baker")) +
		`<cxn srcId="0" destId="a"/><cxn srcId="a" destId="c" srcOrd="1"/><cxn srcId="a" destId="b"/><cxn type="presOf" srcId="b" destId="0"/></dataModel>`
	step := `<p><pPr><buAutoNum type="arabicPeriod"/></pPr>` + run("step") + `</p>`
	return []sample{
		{"diagram", wordWith(`<relIds r:dm="g.xml"/>`).with("g.xml", diagram), "Head chef\n  Baker\n  Cook"},
		{"skipped docx", wordWith(item(1, 1, "a")+item(1, 0, "b")).with("n.xml", wordSample()["word/n.xml"]), "  4(i) a\n5. b"},
		{"interrupted pptx", slideWith(step + paragraph("Then") + step), "[slide 1]\n1. step\nThen\n1. step"},
		{"skipped odt", openTextSample().with(odfContent, `<body><list style-name="L"><list-item><list><list-item><p>a</p></list-item></list></list-item>
			<list-item><list><list-item><p>b</p></list-item></list></list-item><list-item><p>c</p></list-item></list></body>`), "  - a\n  - b\n2. c"},
	}
}

func embeddedSamples(t testing.TB) []sample {
	outer := wordWith(paragraph("Before") + `<altChunk r:id="chunk"/>` + paragraph("After"))
	inner, _ := io.ReadAll(wordWith(paragraph("Inner")).zipped(t)) // it is in memory
	const saved = "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=b\r\n\r\n--b\r\nContent-Type: text/html; charset=windows-1251\r\n" +
		"Content-Transfer-Encoding: quoted-printable\r\n\r\n<p>=F1=F3=\r\n=EF</p>\r\n--b--\r\n"
	return []sample{
		{"embedded HTML", outer.with("chunk", "<h1>Tea</h1><s>5</s>"), "Before\n# Tea\n[struck out: 5]\nAfter"},
		{"embedded text", outer.with("chunk", "a < b\r\nc"), "Before\na < b\nc\nAfter"},
		{"embedded MHT", outer.with("chunk", saved), "Before\nсуп\nAfter"},
		{"embedded DOCX", outer.with("chunk", string(inner)), "Before\nInner\nAfter"},
		{"embedded RTF", outer.with("chunk", `{\rtf1 a}`), "Before\n[embedded file, not read]\nAfter"},
	}
}

func TestStruckTextStructureAndEmbeddedFiles(t *testing.T) {
	for _, sample := range slices.Concat(struckSamples(), structureSamples(), embeddedSamples(t)) {
		file := sample.parts.zipped(t)
		if got, err := Zipped(file, roomy); err != nil || got != (Text{Text: sample.text}) {
			t.Errorf("%s: got %v and\n%s\nwant\n%s", sample.name, err, got.Text, sample.text)
		}
		for limit := 4; limit < len(sample.text); limit++ {
			if got, err := Zipped(file, limit); err != nil || !got.Cut || !strings.HasPrefix(sample.text, got.Text) {
				t.Errorf("%s in %d bytes: got %+v, %v", sample.name, limit, got, err)
			}
		}
	}
}

func TestStruckBlocksCellsAndClasses(t *testing.T) {
	const sheet = "<style>/* a } */ .old, li.done > b {text-decoration: line-through} a:hover {text-decoration: line-through}" +
		"@media print { p {color: red} i {text-decoration: line-through} }</style>"
	expectPages(t, map[string]string{
		"<del><p>a<p>b</p></del>c":                                          "[struck out: a]\n[struck out: b]\nc",
		"<table><tr style=text-decoration:line-through><td>a<td>b":          "[struck out: a] | [struck out: b]",
		sheet + "<span class='x old'>5</span> <a class=bold>4</a> <i>3</i>": "[struck out: 5] 4 3",
		sheet + "<ul><li class=done><b>a</b><li><b>b</b>":                   "- [struck out: a]\n- b",
	})
}

func TestACutPageListsOnlyItsOwnLinks(t *testing.T) {
	page := `<nav><a href=/home>Home</a></nav><h1>Soup</h1><p><a href=/stock>Stock</a><p>` + strings.Repeat("Stir at Home. ", 100) +
		`<p>Add <a href=/salt>salt</a><div><a href=/jobs>Jobs</a><a rel=next href=/2>More</a></div><footer>See <a href=/terms>terms</a></footer>`
	for limit, want := range map[int]string{1000: "Stock salt More", roomy: "Stock salt Jobs More terms Home"} {
		_, links, err := Page(source(page), Origin{Address: "https://example.org/"}, limit)
		var labels []string
		for _, link := range links {
			labels = append(labels, link.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("in %d bytes: got %q, %v", limit, got, err)
		}
	}
}
