package extract

import (
	"fmt"
	"strings"
)

// parts are a zip file's entries, by name.
type parts map[string]string

const relationSpace = ` xmlns:r="http://purl.oclc.org/ooxml/officeDocument/relationships"`

// relations takes pairs of a kind and a target. Each one's ID is its target.
func relations(pairs ...string) string {
	var list strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		mode := "Internal"
		if pairs[i] == "hyperlink" {
			mode = "External"
		}
		fmt.Fprintf(&list, `<Relationship Id="%[2]s" Type="http://x/%[1]s" Target="%[2]s" TargetMode="%[3]s"/>`, pairs[i], pairs[i+1], mode)
	}
	return "<Relationships>" + list.String() + "</Relationships>"
}

func run(text string) string { return "<r><t>" + text + "</t></r>" }

func paragraph(text string) string { return "<p>" + run(text) + "</p>" }

func item(list, level int, text string) string {
	return fmt.Sprintf(`<p><pPr><numPr><ilvl val="%d"/><numId val="%d"/></numPr></pPr>%s</p>`, level, list, run(text))
}

func wordSample() parts {
	box := "<txbxContent>" + paragraph("Boxed") + "</txbxContent>"
	return parts{
		"_rels/.rels": relations("officeDocument", "/word/main.xml"),
		"word/_rels/main.xml.rels": relations("styles", "s.xml", "numbering", "n.xml", "footnotes", "f.xml", "header", "h.xml",
			"hyperlink", "https://example.org/a"),
		"word/s.xml": `<styles><style styleId="berschrift2"><name val="heading 2"/></style></styles>`,
		"word/n.xml": `<numbering><abstractNum abstractNumId="0">
			<lvl ilvl="0"><start val="4"/><numFmt val="decimal"/><lvlText val="%1."/></lvl>
			<lvl ilvl="1"><start val="1"/><numFmt val="lowerRoman"/><lvlText val="%1(%2)"/></lvl></abstractNum>
			<num numId="1"><abstractNumId val="0"/></num>
			<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num></numbering>`,
		"word/f.xml": `<footnotes><footnote type="separator" id="0"/><footnote id="1">` + paragraph(" Source") + `</footnote></footnotes>`,
		"word/h.xml": "<hdr>" + paragraph("Draft") + "</hdr>",
		"word/main.xml": `<document` + relationSpace + `><body>
			<p><pPr><pStyle val="berschrift2"/><tabs><tab/></tabs></pPr>` + run("Ti") + run("tle") + `</p>
			<p>` + run("A") + `<r><footnoteReference id="1"/></r>` + run(" ") + `<del>` + run("old") + `</del><ins>` + run("new") + `</ins>
				<moveFrom>` + run("moved") + `</moveFrom><r><instrText>PAGEREF</instrText></r><r><rPr><vanish/></rPr><t>hidden</t></r>
				<hyperlink r:id="https://example.org/a">` + run(" link") + `</hyperlink></p>
			<p><AlternateContent><Choice>` + box + `</Choice><Fallback>` + box + `</Fallback></AlternateContent></p>` +
			item(1, 0, "four") + item(1, 1, "one") + item(1, 1, "two") + item(1, 0, "five") + item(2, 0, "afresh") + `
			<tbl><tr><tc><tcPr><gridSpan val="2"/></tcPr>` + paragraph("wide") + paragraph("cell") + `</tc><tc>` + paragraph("c") + `</tc></tr>
				<tr><tc><p/></tc><tc>` + paragraph("b") + `</tc><tc><p/></tc></tr></tbl>
			<p><checkBox><default val="0"/><checked/></checkBox><ddList><result val="1"/><listEntry val="no"/><listEntry val="yes"/></ddList></p>
			<p>` + run("10") + `<r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r></p>
			<p><oMath>` + run("y=") + `<f><num>` + run("x+1") + `</num><den><rad><deg/><e>` + run("2") + `</e></rad></den></f></oMath></p>
			</body></document>`,
	}
}

const wordText = `## Title
A new link [footnote 1] [link: https://example.org/a]
Boxed
4. four
  4(i) one
  4(ii) two
5. five
1. afresh
wide cell | | c
| b
☒yes
10^3
y= (x+1)/(√2)

[footnotes]
[footnote 1] Source

[header]
Draft`

func workbookSample() parts {
	return parts{
		"_rels/.rels":         relations("officeDocument", "xl/w.xml"),
		"xl/_rels/w.xml.rels": relations("worksheet", "1.xml", "worksheet", "2.xml", "styles", "s.xml", "sharedStrings", "t.xml"),
		"xl/_rels/1.xml.rels": relations("comments", "c.xml"),
		"xl/c.xml":            `<comments><comment ref="A1"><text>` + run("Check") + `</text></comment></comments>`,
		"xl/w.xml":            `<workbook` + relationSpace + `><sheet name="Costs" r:id="2.xml"/><sheet name="Old" state="hidden" r:id="1.xml"/></workbook>`,
		"xl/t.xml":            `<sst><si><t>zero</t></si><si>` + run("To") + run("kyo") + `<rPh><t>sound</t></rPh></si></sst>`,
		"xl/s.xml":            `<styleSheet><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="9"/></cellXfs></styleSheet>`,
		"xl/1.xml":            `<worksheet><sheetData><row><c t="s"><v>0</v></c><c t="e"><v>#DIV/0!</v></c></row></sheetData></worksheet>`,
		"xl/2.xml": `<worksheet><sheetData>
			<row><c r="A1" t="s"><v>1</v></c><c r="C1" s="1"><v>40089</v></c><c r="D1" s="2"><v>0.07</v></c><c r="XFD1" s="1"/></row>
			<row><c r="A2" s="1"/></row>
			<row><c r="B9" t="inlineStr"><is><t>two&#10;lines</t></is></c><c t="b"><v>1</v></c><c><f>A1</f><v>3</v></c><c><f>SUM(A:A)</f></c></row>
			</sheetData></worksheet>`,
	}
}

const workbookText = `[sheet: Costs]
Tokyo | | 2009-10-03 | 7%
| two lines | TRUE | 3 | =SUM(A:A)

[hidden sheet: Old]
zero | #DIV/0!
[comment on A1] Check`

func presentationSample() parts {
	numbered := `<p><pPr><buAutoNum type="alphaUcPeriod"/></pPr>` + run("step") + `</p>`
	return parts{
		"_rels/.rels":          relations("officeDocument", "ppt/p.xml"),
		"ppt/_rels/p.xml.rels": relations("slide", "1.xml", "slide", "2.xml"),
		"ppt/_rels/2.xml.rels": relations("notesSlide", "../notes/n.xml", "chart", "c.xml"),
		"ppt/p.xml":            `<presentation` + relationSpace + `><sldId id="7" r:id="2.xml"/><sldId id="8" r:id="1.xml"/><sldId id="7"/></presentation>`,
		"ppt/1.xml":            `<sld><txBody>` + numbered + numbered + `</txBody><nvPicPr><cNvPr descr="A cat"/></nvPicPr></sld>`,
		"ppt/2.xml":            `<sld` + relationSpace + `>` + paragraph("Opening") + `<chart r:id="c.xml"/></sld>`,
		"ppt/c.xml":            `<chart><strCache><v>May</v><v>June</v></strCache><numCache><v>2.2999999999999998</v><v>4</v></numCache></chart>`,
		"notes/n.xml":          `<notes>` + paragraph("Smile") + `<p><fld type="slidenum"><t>1</t></fld></p></notes>`,
	}
}

const presentationText = `[slide 1]
Opening
[chart]
May | June
2.3 | 4

[notes on slide 1]
Smile

[slide 2]
A. step
B. step
[picture, not shown: A cat]`

func openTextSample() parts {
	return parts{
		"styles.xml": `<styles><list-style name="L"><list-level-style-number level="1" num-format="1"/></list-style><footer><p>Draft</p></footer></styles>`,
		"content.xml": `<content><body><text><tracked-changes><p>deleted</p></tracked-changes><h outline-level="2">Title</h>
			<p>One<note><note-citation>1</note-citation><note-body><p>Source</p></note-body></note><s/>sen<span>tence</span></p>
			<list style-name="L"><list-item><p>a</p><list><list-item><p>b</p></list-item></list></list-item></list>
			<list style-name="L" continue-numbering="true"><list-item><p>c</p></list-item></list></text></body></content>`,
	}
}

const openTextText = "## Title\nOne sentence [note: Source]\n1. a\n  - b\n2. c\n\n[header and footer]\nDraft"

func openSheetSample() parts {
	return parts{"content.xml": `<content><body><spreadsheet><table name="Costs">
		<table-row number-rows-repeated="2"><table-cell number-columns-repeated="2"/><table-cell number-columns-repeated="2"><p>x</p></table-cell>
			<table-cell date-value="2009-10-03"><p>03/10/09</p></table-cell><table-cell number-columns-repeated="16000"/></table-row>
		<table-row number-rows-repeated="1048563"><table-cell number-columns-repeated="1024"/></table-row></table></spreadsheet></body></content>`}
}

const openSheetText = "[sheet: Costs]\n| | x | x | 2009-10-03\n| | x | x | 2009-10-03"

func openSlidesSample() parts {
	return parts{"content.xml": `<content><body><presentation><page><frame><text-box><p>Hello</p></text-box></frame>
		<notes><p>Smile</p></notes></page><page><p>Bye</p><notes/></page></presentation></body></content>`}
}

const openSlidesText = "[slide 1]\nHello\n\n[notes on slide 1]\nSmile\n\n[slide 2]\nBye"

func bookSample() parts {
	return parts{
		epubContainer: `<container><rootfile full-path="book/index.opf"/></container>`,
		"book/index.opf": `<package><title>Tales</title><item id="a" href="a.xhtml"/><item id="b" href="b%20b.xhtml"/>
			<itemref idref="b"/><itemref idref="a"/></package>`,
		"book/a.xhtml":   `<html><body><p>The end</p></body></html>`,
		"book/b b.xhtml": `<?xml version="1.0"?><html><head><title/></head><body><p>Once &amp; again</p></body></html>`,
	}
}

const bookText = "Tales\nOnce & again\nThe end"

const pageSample = `<html><head><title>Shop</title><style>p{}</style><script>if (a<b) x("</p>")</script></head>
	<h2>Our   <b>tea</b>s</h2><div hidden><div>secret</div>too</div><a>Home</a><a>Help</a>
	<ol start=3><li>Boil<ul><li><p>gently</ul><li>Pour</ol>
	<table><tr><th colspan=2>Tea<th>Price<tr><td><td>Green<br>leaf<td>10<sup>2</sup></table>
	<pre>a
  b</pre><input type=checkbox checked>Milk<input value=Ann><input type=hidden value=token>`

const pageText = "Shop\n## Our teas\nHome Help\n3. Boil\n  - gently\n4. Pour\nTea | | Price\n| Green leaf | 10^2\na\n  b\n☒ Milk Ann"

type sample struct {
	name  string
	parts parts
	text  string
}

func samples() []sample {
	return []sample{
		{"docx", wordSample(), wordText}, {"xlsx", workbookSample(), workbookText}, {"pptx", presentationSample(), presentationText},
		{"odt", openTextSample(), openTextText}, {"ods", openSheetSample(), openSheetText}, {"odp", openSlidesSample(), openSlidesText},
		{"epub", bookSample(), bookText},
	}
}
